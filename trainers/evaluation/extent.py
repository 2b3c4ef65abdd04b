"""Can a head on the detector's frozen network tell a model's edit of a person's text from a generated text?"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.errors import InputError
from lusr_core.prepared import prepare
from lusr_core.signals.evidence_head import EvidenceHead
from lusr_core.signals.fusion import FusedSignal
from lusr_core.text.windows import group_sentences

from ..data.edits import MachineText, distance

WANTED_EDITS, WANTED_GENERATED = 0.7, 0.85
"""How often the answer must be right for each kind, where one is given."""

# It is wanted for a third of the flagged texts. The rest is room for sources that differ.
_ANSWERED = 0.4
# A flagged edit lies about 0.7 from its original. With generated texts at 1, the head hardly parts the two.
_GENERATED_DISTANCE = 2.0
_PENALTY = 1.0
_FOLDS = 6
# These share their human texts, their prompts or their model, so they are held out together.
_KIN = {"l2d": "imbd", "l2d_gemma": "imbd", "gede_paraphrased": "gede", "edits": "mirrors"}


@dataclass(frozen=True)
class Flagged:
    text: MachineText
    features: np.ndarray
    """The means, over the flagged words, of the network's states and of both models' evidence."""


def read_flagged(detector: ZeroShotDetector, texts: Iterable[MachineText]) -> Iterator[Flagged]:
    """The network reads each window once, for the verdict and the features alike."""
    if not isinstance(signal := detector.signal, FusedSignal):
        raise InputError("Only a detector with a sentence tagger has states to read.")
    tagger, back_end, width = signal.tagger, signal.tagger.back_end, len(signal.tagger.head.weight)
    read = lru_cache(256)(lambda ids: back_end.read([ids])[0])
    signal.tagger = replace(tagger, back_end=replace(back_end, read=lambda rows: [read(tuple(row)) for row in rows]))
    pooling = replace(signal.tagger, head=EvidenceHead(np.eye(width, dtype="f"), np.zeros(width, "f"), None))
    for text in texts:
        [document] = prepare([text.text])
        if not (result := detector.score(document)).verdict.is_flag:
            continue
        own = document.own_sentences
        sentences, words = [each.text for each in own], np.array([each.words for each in own])
        windows = [sentences[window.start : window.stop] for window in group_sentences(words.tolist())]
        states = np.concatenate(pooling.evidence(windows))
        features = np.hstack([states, tagger.head.evidence(states), signal.experts.evidence(sentences)])
        if result.marked:
            words *= [any(mark.start <= each.start < mark.end for mark in result.marked) for each in own]
        yield Flagged(text, np.average(features, 0, words))


def are_edits(flagged: Sequence[Flagged]) -> np.ndarray:
    return np.array([each.text.is_edit for each in flagged])


def fit_head(flagged: Sequence[Flagged]) -> Pipeline:
    """Ridge regression on the distance. The two kinds weigh the same, and a source by the root of its size."""
    texts, is_edit = [each.text for each in flagged], are_edits(flagged)
    targets = [distance(each.original or "", each.text) if each.is_edit else _GENERATED_DISTANCE for each in texts]
    sizes = Counter((each.source, each.is_edit) for each in texts)
    weights = np.array([sizes[each.source, each.is_edit] ** -0.5 for each in texts])
    weights /= 2 * np.where(is_edit, weights[is_edit].sum(), weights[~is_edit].sum())
    head = make_pipeline(StandardScaler(), Ridge(_PENALTY))
    return head.fit([each.features for each in flagged], targets, ridge__sample_weight=weights)


def estimates(head: Pipeline, flagged: Sequence[Flagged]) -> np.ndarray:
    return np.asarray(head.predict([each.features for each in flagged]))


def cross_validated(flagged: Sequence[Flagged], by_source: bool) -> np.ndarray:
    """Each text's estimate by a head that has not seen it, nor, `by_source`, its source."""
    sources = [_KIN.get(each.text.source, each.text.source) for each in flagged]
    found, shuffled = np.zeros(len(flagged)), np.random.default_rng(0).permutation(len(flagged))
    for kept, held in GroupKFold(_FOLDS).split(found, groups=sources if by_source else shuffled):
        found[held] = estimates(fit_head([flagged[n] for n in kept]), [flagged[n] for n in held])
    return found


@dataclass(frozen=True)
class Cuts:
    """A text is called edited below `low`, and generated from `high` up."""

    low: float
    high: float

    def answers(self, found: np.ndarray) -> tuple[int, int]:
        """How many of the estimates are called edited, and how many generated."""
        return int((found < self.low).sum()), int((found >= self.high).sum())

    @classmethod
    def best(cls, edits: np.ndarray, generated: np.ndarray) -> "Cuts":
        """Of those that answer often enough, the cuts under which the worse kind does best against what is wanted."""

        def merit(cuts: Cuts) -> tuple[bool, float]:
            of_edits, of_generated = cuts.answers(edits), cuts.answers(generated)
            answered = (sum(of_edits) / len(edits) + sum(of_generated) / len(generated)) / 2
            right = of_edits[0] / max(1, sum(of_edits)), of_generated[1] / max(1, sum(of_generated))
            return answered >= _ANSWERED, min(right[0] - WANTED_EDITS, right[1] - WANTED_GENERATED)

        places = np.percentile([*edits, *generated], range(101)).tolist()
        return max((cls(*pair) for pair in combinations_with_replacement(places, 2)), key=merit)
