"""How strongly the style of two texts, or of two sets, supports one author or two."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from ..documents import Document
from ..errors import WeightsError
from ..prepared import Text, Texts, prepare
from ..progress import steps
from ..storage import StoredModel
from ..writers.baseline import SHORTEST_TEXT, WriterBaseline, comparable, distinct_from
from ..writers.cohort import discount
from .families import ATTRIBUTION
from .habits import Habit, compare_habits

SAME_AUTHOR_FILE = ATTRIBUTION / "same-author.json"

HIGHEST_RATIO = 100
"""The validation writers are too few to vouch for more."""

_WEAK, _MODERATE, _MOST = np.log10([2, 10, HIGHEST_RATIO]).tolist()


class Evidence(StrEnum):
    """Weak is from 2 to 10 times as likely, and moderate from 10 to 100."""

    MODERATE_DIFFERENT = "moderate_different"
    WEAK_DIFFERENT = "weak_different"
    NEITHER = "neither"
    WEAK_SAME = "weak_same"
    MODERATE_SAME = "moderate_same"

    @classmethod
    def of(cls, log_ratio: float) -> "Evidence":
        steps = int(abs(log_ratio) >= _WEAK) + int(abs(log_ratio) >= _MODERATE)
        return list(cls)[2 + (steps if log_ratio > 0 else -steps)]


class EvidenceRates(BaseModel):
    """The percentage of trials that got each `Evidence`, among writers who took no part in fitting."""

    population: str
    writers: int
    same: dict[Evidence, float]
    different: dict[Evidence, float]
    cost: float
    """Cllr: 0 is perfect, and 1 is no better than never answering."""


class SameAuthorCalibration(StoredModel):
    FORMAT = "lusr-same-author"
    ERROR = WeightsError

    baseline_hash: str
    weights: list[float]
    """For `terms`. They give the likelihood ratio's logarithm to base 10."""
    most_words: float
    writers: dict[str, int]
    measured: list[EvidenceRates] = Field(default_factory=list)

    def log_ratios(self, similarities: np.ndarray, words: np.ndarray) -> np.ndarray:
        """A row of `words` counts the two sides."""
        return np.clip(terms(similarities, words, self.most_words) @ self.weights, -_MOST, _MOST)


def terms(similarities: np.ndarray, words: np.ndarray, most_words: float) -> np.ndarray:
    """Longer texts are more alike, whoever wrote them. The two sides can change places."""
    shorter, longer = np.log(np.sort(words, axis=1).clip(max=most_words) / 500).T
    lengths = np.c_[np.ones(len(words)), shorter, longer]
    return np.c_[lengths, similarities[:, None] * lengths]


@dataclass(frozen=True, kw_only=True)
class SameAuthor:
    """What `Examiner.same_author` returns."""

    evidence: Evidence | None = None
    reason: str | None = None
    """Why the two were not compared."""
    likelihood_ratio: float | None = None
    """How many times as likely this likeness is from one author as from two. It is no probability."""
    first: tuple[str, ...] = ()
    second: tuple[str, ...] = ()
    """The ids of the texts that were used."""
    words: tuple[int, int] = (0, 0)
    habits: tuple[Habit, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def same_author(
    first: Text | Texts,
    second: Text | Texts,
    baseline: WriterBaseline,
    calibration: SameAuthorCalibration,
) -> SameAuthor:
    if calibration.baseline_hash != baseline.calibration.hash:
        raise WeightsError("The strengths of evidence were calibrated for another writer baseline.")
    given = [list(map(comparable, prepare(side))) for side in (first, second)]
    one = distinct_from(Document(""), given[0])
    sides = [one, distinct_from(Document("", "\n".join(each.text for each in one)), given[1])]
    texts = [[each.text for each in side] for side in sides]
    counts = [np.array([len(text.split()) for text in side]) for side in texts]
    result = SameAuthor(
        first=tuple(str(each.id) for each in sides[0]),
        second=tuple(str(each.id) for each in sides[1]),
        words=(int(counts[0].sum()), int(counts[1].sum())),
        warnings=tuple(note for own, kept in zip(given, sides, strict=True) for note in _notes(own, kept)),
    )
    if not all(sides):
        return replace(result, reason=f"Each side needs a text of its own, with {SHORTEST_TEXT} words or more.")
    styles = list(steps(map(baseline.encoder.encode, texts), len(texts)))
    habits = [baseline.without_genre(baseline.habits.encode(side)) for side in texts]
    share = baseline.calibration.style_share
    similarity = share * _cosine(list(map(baseline.project, styles)), counts) + (1 - share) * _cosine(habits, counts)
    similarity -= discount(*map(baseline.commonness, styles))
    (log_ratio,) = calibration.log_ratios(np.array([similarity]), np.array([result.words])).tolist()
    return replace(
        result,
        evidence=Evidence.of(log_ratio),
        likelihood_ratio=float(f"{10**log_ratio:.3g}"),
        habits=compare_habits(*map("\n".join, texts)),
    )


def _cosine(vectors: Sequence[np.ndarray], words: Sequence[np.ndarray]) -> float:
    first, second = (np.sqrt(own) @ rows for rows, own in zip(vectors, words, strict=True))
    return float(first @ second / np.linalg.norm(first) / np.linalg.norm(second))


def _notes(given: Sequence[Document], kept: Sequence[Document]) -> list[str]:
    copied = "It is mostly a copy of another of the texts."
    left_out = [each for each in given if not any(each is own for own in kept)]
    return [f"Left out {each.id}. {each.reason or copied}" for each in left_out] + [
        f"{each.id}: {warning}" for each in kept for warning in each.warnings
    ]
