"""Fit the network that recognises rewordings, or measure the comparison with drafts on held-out pairs.

Usage: python -m trainers.evaluation.drafts DATA [--fit]

The network reads a fixed model of meaning, so a new detector does not call for a new fit.
"""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import typer
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from lusr_core.cli.output import print_table
from lusr_core.datasets.rows import grouped
from lusr_core.drafts.kept import kept_from
from lusr_core.drafts.meaning import Meaning, MeaningReader
from lusr_core.drafts.results import Kind
from lusr_core.drafts.reworded import REWORDING_FILE, RewordingModel, evidence
from lusr_core.drafts.tracing import DraftTracer
from lusr_core.models.hub import MEANING_MODEL
from lusr_core.prepared import PreparedDocument
from lusr_core.text.windows import count_words

from ..data.draft_pairs import OWN_ESSAY, PLANTED, DraftPair, draft_pairs

# How many human texts each corpus gives. No text that is measured took part in fitting or in choosing settings.
FITTED_ON = {
    "recent/train/argrewrite_edits": 36,
    "recent/train/narrative_rewrites": 35,
    "detect/validation/imbd": 30,
    "detect/validation/l2d": 10,
    "detect/validation/l2r": 50,
    "detect/validation/outfox": 50,
    "detect/validation/shijaku": 19,
    "detect/train/shijaku": 50,
    "detect/validation/rewrites2026": 40,
}
MEASURED_ON = {
    "recent/validation/argrewrite_edits": 12,
    "recent/validation/narrative_rewrites": 31,
    "detect/unseen/apt_eval": 100,
    "detect/unseen/mixset": 40,
    "detect/unseen/herbold": 50,
    "detect/test/imbd": 20,
    "detect/test/l2d": 10,
    "detect/test/l2r": 30,
    "detect/test/rewrites2026": 30,
    "detect/test/outfox": 50,
    "detect/test/shijaku": 14,
}


class _RememberingReader(MeaningReader):
    """The pairs share most of their sentences."""

    @cache  # noqa: B019
    def meaning(self, sentence: str) -> Meaning:
        return super().meaning(sentence)


def fit(pairs: Sequence[DraftPair], reader: MeaningReader) -> RewordingModel:
    """On the sentences that were not kept. A long one counts for more, as it does in the shares."""
    rows, labels, words = [], [], []
    for pair in pairs:
        kept, meanings = kept_from(pair.draft, pair.final), reader.read([*pair.draft, *pair.final])
        _, features = evidence([meanings[each] for each in pair.draft], [meanings[each] for each in pair.final], kept)
        for row, sentence, own, kind in zip(
            np.column_stack(list(features.values())), pair.final, kept, pair.truth, strict=True
        ):
            if not own and kind is not Kind.KEPT:
                rows.append(row)
                labels.append(kind is Kind.REWORDED)
                words.append(count_words(sentence))
    scaler = StandardScaler().fit(rows)
    network = MLPClassifier((16,), "tanh", solver="lbfgs", alpha=20, max_iter=100, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is stopped early on purpose
        network.fit(scaler.transform(rows), labels, sample_weight=np.sqrt(np.array(words) / 20))
    weights = network.coefs_[0] / scaler.scale_[:, None]
    return RewordingModel(
        meaning_model=MEANING_MODEL,
        weights=dict(zip(features, weights.round(5).tolist(), strict=True)),
        biases=(network.intercepts_[0] - scaler.mean_ @ weights).round(5).tolist(),
        votes=network.coefs_[1][:, 0].round(5).tolist(),
        threshold=round(-network.intercepts_[1].item(), 5),
    )


def measure(pairs: Sequence[DraftPair], tracer: DraftTracer) -> Iterator[dict[str, object]]:
    """A row for each kind of pair, and one for each of its sources."""
    traced = [(pair, _words(pair, tracer)) for pair in pairs]
    for kind, own in sorted(grouped(traced, lambda each: each[0].kind).items()):
        for source, rows in {"all": own, **grouped(own, lambda each: each[0].source)}.items():
            counts = [words for _, words in rows]
            total = sum(counts, Counter[tuple[Kind, Kind]]())
            added = np.array([sum(words[truth, Kind.ADDED] for truth in Kind) / words.total() for words in counts])
            if kind.startswith(PLANTED):
                figure, share = "words right", sum(total[each, each] for each in Kind) / total.total()
            elif kind.startswith(OWN_ESSAY):
                figure, share = "pairs at least 80% added", float((added >= 0.8).mean())
            else:
                figure, share = "pairs at most 20% added", float((added <= 0.2).mean())
            recalls = {
                f"Of {truth}": f"{total[truth, truth] / words:.1%}" if words and kind.startswith(PLANTED) else ""
                for truth in Kind
                for words in [sum(total[truth, found] for found in Kind)]
            }
            yield {
                "Pairs": kind,
                "Source": source,
                "Count": len(rows),
                "Share": f"{share:.1%}",
                "Of": figure,
                **recalls,
            }


def _words(pair: DraftPair, tracer: DraftTracer) -> Counter[tuple[Kind, Kind]]:
    """By their true and their found kind. The texts are joined, so that sentences are found as in a user's text."""
    draft, final = (PreparedDocument.verbatim(" ".join(text)) for text in (pair.draft, pair.final))
    found = [span.kind for span in tracer.trace([draft], final) for _ in range(span.words)]
    truth = [kind for sentence, kind in zip(pair.final, pair.truth, strict=True) for _ in sentence.split()]
    return Counter(zip(truth, found, strict=True))


def _pairs(data: Path, corpora: Mapping[str, int]) -> list[DraftPair]:
    return [pair for name, groups in corpora.items() for pair in draft_pairs(data / name, groups)]


def main(data: Path, fits: bool = typer.Option(False, "--fit")) -> None:
    reader = _RememberingReader(MEANING_MODEL)
    if fits:
        fit(_pairs(data, FITTED_ON), reader).save(REWORDING_FILE)
    else:
        print_table(list(measure(_pairs(data, MEASURED_ON), DraftTracer(reader))))


if __name__ == "__main__":
    typer.run(main)
