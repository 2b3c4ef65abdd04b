"""Can a linear model read a punctuation marker from a sentence's vector? (Punctuation paper, section 9.)"""

import random
import warnings
from collections.abc import Iterable
from itertools import islice, product
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..progress import part, report
from ..records.benchmark import BenchmarkEntry, Figures
from ..records.metrics import Estimate, bootstrap_mean
from ..text.markers import MARKERS, Marker, has_marker
from ..text.normalise import normalise
from ..text.windows import count_words

if TYPE_CHECKING:
    from ..models.pool import Encoder

FEWEST_EXAMPLES = 6
DEFAULT_SENTENCES = 700

_FOLDS = 3
_LONGEST_SENTENCE = 80
_ENCODING_SHARE = 0.5


class Probes:
    """The same sentences for every encoder, with enough of each marker, since most markers are rare."""

    def __init__(self, sentences: Iterable[str], limit: int) -> None:
        cleaned = (" ".join(normalise(sentence).split()) for sentence in sentences)
        pool = [sentence for sentence in dict.fromkeys(cleaned) if 0 < count_words(sentence) <= _LONGEST_SENTENCE]
        random.Random(0).shuffle(pool)
        quota = limit // (len(MARKERS) + 2)
        marked = [
            sentence for marker in MARKERS for sentence in islice((s for s in pool if has_marker(s, marker)), quota)
        ]
        self.sentences = list(dict.fromkeys([*marked, *pool]))[:limit]
        labels = {marker: np.array([has_marker(sentence, marker) for sentence in self.sentences]) for marker in MARKERS}
        self.labels: dict[Marker, np.ndarray] = {
            marker: own for marker, own in labels.items() if FEWEST_EXAMPLES <= own.sum() <= len(own) - FEWEST_EXAMPLES
        }
        if not self.labels:
            raise InputError(
                f"A probe needs {FEWEST_EXAMPLES} sentences with a marker and {FEWEST_EXAMPLES} without it, and none "
                f"of the markers ({', '.join(MARKERS)}) has that among these {len(self.sentences)}. Add more text."
            )

    @property
    def description(self) -> str:
        counts = ", ".join(f"{marker} {own.sum()}" for marker, own in self.labels.items())
        left_out = ", ".join(marker for marker in MARKERS if marker not in self.labels)
        return f"{len(self.sentences):,} sentences, of which so many have each marker: {counts}." + (
            f" Too few have or lack: {left_out}." if left_out else ""
        )

    def measure(self, name: str, encoder: "Encoder") -> list[BenchmarkEntry]:
        """The encoder's positive-class F1 by marker and layer, and the same for its control with shuffled labels."""
        with part(0, _ENCODING_SHARE):
            layers = encoder.layer_means(self.sentences)
        order = np.random.default_rng(0).permutation(len(self.sentences))
        true: Figures = {marker: {} for marker in self.labels}
        control: Figures = {marker: {} for marker in self.labels}
        cells = list(product(self.labels.items(), enumerate(layers)))
        for done, ((marker, labels), (layer, vectors)) in enumerate(cells, start=1):
            true[marker][f"Layer {layer}"] = probe_f1(vectors, labels)
            control[marker][f"Layer {layer}"] = probe_f1(vectors, labels[order])
            report(_ENCODING_SHARE + (1 - _ENCODING_SHARE) * done / len(cells))
        return [
            BenchmarkEntry(name=label, model=name, weights_hash=encoder.weights_hash, figures=figures)
            for label, figures in ((name, true), (f"{name}, shuffled labels", control))
        ]


def probe_f1(vectors: np.ndarray, labels: np.ndarray) -> Estimate:
    """The paper's logistic regression, cross-validated: each sentence is judged by a probe that never saw it."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=42)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        found = cross_val_predict(LogisticRegression(max_iter=1000, random_state=42), vectors, labels, cv=folds)
    rows = np.stack([labels & found, labels, found], axis=1)
    return bootstrap_mean([(rows,)], lambda drawn: 200 * drawn[:, 0].sum() / max(drawn[:, 1:].sum(), 1))
