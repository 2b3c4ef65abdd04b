"""Which family of generators a text is nearest, from prototypes that hold no text."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel

from ..errors import WeightsError
from ..locations import ASSETS
from ..models.arrays import read_arrays, write_arrays
from ..prepared import Texts, prepare
from ..results import SCORE_DECIMALS, Result
from ..storage import StoredModel
from ..writers.baseline import SHORTEST_TEXT, WriterBaseline

ATTRIBUTION = ASSETS / "attribution"
PEOPLE = "People"
FAMILIES_FILE = "families.json"

_PROTOTYPES_FILE = "families.safetensors"


class FamilyRates(BaseModel):
    """Percentages, on texts that took no part in fitting. A generator of none of the families counts as wrong."""

    corpus: str
    texts: int
    nearest_right: float
    named: float
    named_right: float | None
    human_texts: int
    humans_named: float


class FamilyRecord(StoredModel):
    FORMAT = "lusr-generator-families"
    ERROR = WeightsError

    style_weights_hash: str
    habits_hash: str
    families: list[str]
    habits_share: float
    naming_margin: float
    """A family is named when its score leads the next by this much."""
    sources: dict[str, int]
    measured: FamilyRates | None = None


@dataclass(frozen=True, kw_only=True)
class FamilyMatch(Result):
    """`score` is the lead of the `nearest` prototype over the next."""

    nearest: str | None = None
    """A family, or `People`, which means only that no family fits. Many machine texts get it too."""
    family: str | None = None
    """`nearest`, if it is a family and leads clearly."""
    similarities: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class FamilyPrototypes:
    record: FamilyRecord
    vectors: np.ndarray
    """One row a family, as wide as `joined` gives."""
    offsets: np.ndarray

    @classmethod
    def load(cls, folder: Path = ATTRIBUTION) -> Self:
        arrays = read_arrays(folder / _PROTOTYPES_FILE)
        return cls(FamilyRecord.load(folder / FAMILIES_FILE), arrays["vectors"].astype(np.float32), arrays["offsets"])

    def save(self, folder: Path) -> None:
        self.record.save(folder / FAMILIES_FILE)
        write_arrays(folder / _PROTOTYPES_FILE, {"vectors": self.vectors.astype(np.float16), "offsets": self.offsets})

    def judge(self, result: FamilyMatch, style: np.ndarray, habits: np.ndarray) -> FamilyMatch:
        scores = self.vectors @ joined(style, habits, self.record.habits_share) + self.offsets
        ranked = sorted(zip(self.record.families, scores.tolist(), strict=True), key=lambda pair: -pair[1])
        nearest, lead = ranked[0][0], round(ranked[0][1] - ranked[1][1], SCORE_DECIMALS)
        return replace(
            result,
            score=lead,
            nearest=nearest,
            family=nearest if nearest != PEOPLE and lead >= self.record.naming_margin else None,
            similarities={name: round(score, SCORE_DECIMALS) for name, score in ranked},
        )


def joined(style: np.ndarray, habits: np.ndarray, habits_share: float) -> np.ndarray:
    """Unit vectors side by side, so that a cosine is the same mix of the two cosines."""
    return np.concatenate([(1 - habits_share) ** 0.5 * style, habits_share**0.5 * habits], axis=-1)


def nearest_families(
    texts: Texts,
    baseline: WriterBaseline,
    prototypes: FamilyPrototypes,
    *,
    prompt: str | None = None,
) -> Iterator[FamilyMatch]:
    """One result a text, in order. The `baseline` lends its encoder and letter habits."""
    record = prototypes.record
    if (record.style_weights_hash, record.habits_hash) != (baseline.encoder.weights_hash, baseline.habits.hash):
        raise WeightsError("The families' prototypes were made with other style weights or letter habits.")
    for prepared in prepare(texts, prompt):
        own = prepared.screened(SHORTEST_TEXT)
        result = FamilyMatch(id=own.id, author=own.author, reason=own.reason, text=own.text, warnings=own.warnings)
        if not own.reason:
            style = baseline.encoder.encode(own.text)
            result = prototypes.judge(result, style, baseline.habits.encode([own.text])[0])
        yield result
