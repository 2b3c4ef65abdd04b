"""Does a change in a punctuation marker go with a change of author? (Punctuation paper, section 3.)"""

from collections.abc import Sequence
from typing import Self

import scipy
from pydantic import BaseModel, ConfigDict

from ..datasets.pan import PanDocument, by_level
from ..storage import StoredModel
from ..text.markers import MARKERS, Marker, has_marker
from .metrics import confusion


class MarkerTest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    level: str
    marker: Marker
    counts: tuple[tuple[int, int], tuple[int, int]]
    """Pairs that agree in the marker and pairs that differ, each with the same author and with a new one."""
    chi_squared: float | None
    """With Yates's correction. None where a row or a column is empty."""
    p_value: float | None


class Association(StoredModel):
    FORMAT = "lusr-marker-association"

    corpus: str
    tests: list[MarkerTest]

    @classmethod
    def measure(cls, corpus: str, documents: Sequence[PanDocument]) -> Self:
        levels = by_level(documents)
        return cls(
            corpus=corpus, tests=[_test(name, own, marker) for name, own in levels.items() for marker in MARKERS]
        )


def _test(level: str, documents: Sequence[PanDocument], marker: Marker) -> MarkerTest:
    differs = [
        has_marker(one, marker) != has_marker(other, marker) for document in documents for one, other in document.pairs
    ]
    counts = confusion(differs, [change for document in documents for change in document.changes]).reshape(2, 2)
    testable = counts.sum(axis=0).all() and counts.sum(axis=1).all()
    statistic, p_value = scipy.stats.chi2_contingency(counts)[:2] if testable else (None, None)
    return MarkerTest(level=level, marker=marker, counts=counts.tolist(), chi_squared=statistic, p_value=p_value)
