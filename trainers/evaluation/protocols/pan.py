"""Style change as PAN scores it: macro-F1 over all the sentence pairs of a level."""

from collections.abc import Sequence

import numpy as np

from lusr_core.datasets.pan import PanDocument, boilerplate, by_level, first_drawn, read_pan
from lusr_core.errors import InputError
from lusr_core.records.benchmark import Figures
from lusr_core.records.metrics import Estimate, bootstrap_mean, confusion, macro_f1

from .selection import Selection
from .solvers import Solver


class Pan:
    def __init__(self, selection: Selection) -> None:
        documents = read_pan(selection.corpus)
        self.boilerplate = boilerplate(documents)
        self.documents = [
            document for own in by_level(documents).values() for document in first_drawn(own, selection.limit)
        ]
        gaps = sum(len(document.changes) for document in self.documents)
        subset = f" A seeded subset of at most {selection.limit} documents a level." if selection.limit else ""
        self.description = f"{len(self.documents):,} documents, with {gaps:,} pairs of sentences.{subset}"

    def measure(self, model: Solver) -> Figures:
        answers = dict(zip(map(id, self.documents), model.solve(self.documents), strict=True))
        figures: Figures = {"Macro-F1": {}, "Without boilerplate": {}}
        for level, documents in by_level(self.documents).items():
            found = [answers[id(document)] for document in documents]
            plain = [[self.boilerplate.isdisjoint(pair) for pair in document.pairs] for document in documents]
            figures["Macro-F1"][level] = f1_estimate(documents, found)
            figures["Without boilerplate"][level] = f1_estimate(documents, found, plain)
        return figures


def f1_estimate(
    documents: Sequence[PanDocument],
    found: Sequence[Sequence[int] | np.ndarray],
    counted: Sequence[Sequence[bool]] | None = None,
) -> Estimate:
    """Over the `counted` gaps, by default all. The bootstrap draws whole documents."""
    counts = []
    for index, (document, answer) in enumerate(zip(documents, found, strict=True)):
        if len(answer) != len(document.changes):
            raise InputError(
                f"{document.id} ({document.source}) has {len(document.changes)} gaps, and its answer {len(answer)}."
            )
        kept = np.array(counted[index], dtype=bool) if counted else slice(None)
        counts.append(confusion(np.array(document.changes)[kept], np.array(answer)[kept]))
    return bootstrap_mean([(np.array(counts),)], macro_f1)
