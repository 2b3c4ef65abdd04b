"""How far honest writers' new texts fall from their earlier ones, and how often the comparison is wrong."""

import hashlib
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from sklearn.linear_model import GammaRegressor, LinearRegression

from ..errors import WeightsError
from ..storage import StoredModel

_FITTED_RANGE = (0.02, 0.98)

Line = tuple[float, float, float]
"""An intercept, and slopes for the logarithms of the new text's words and of the known words."""


class LengthScale(BaseModel):
    """Turns a similarity into a distance. Longer texts are more alike, and their likeness varies more."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    typical: Line
    log_spread: Line
    fewest: tuple[float, float]
    most: tuple[float, float]
    """Beyond these lengths the lines rest on nothing, so they level off."""

    @classmethod
    def fit(cls, similarities: np.ndarray, words: np.ndarray) -> Self:
        """On same-author trials. A row of `words` counts the new text, and then the known ones."""
        fewest, most = np.quantile(words, _FITTED_RANGE, axis=0)
        lengths = np.log(np.clip(words, fewest, most))
        typical = LinearRegression().fit(lengths, similarities)
        spread = GammaRegressor(alpha=0).fit(lengths, np.abs(similarities - typical.predict(lengths)) + 1e-9)
        return cls(
            typical=(typical.intercept_, *typical.coef_),
            log_spread=(spread.intercept_, *spread.coef_),
            fewest=fewest,
            most=most,
        )

    def distances(self, similarities: np.ndarray, words: np.ndarray) -> np.ndarray:
        """0 for a writer's typical text, and 1 for each mean deviation further off."""
        lengths = np.c_[np.ones(len(words)), np.log(np.clip(words, self.fewest, self.most))]
        return np.asarray((lengths @ self.typical - similarities) / np.exp(lengths @ self.log_spread))


class MeasuredRates(BaseModel):
    """Percentages, on writers who took no part in fitting."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    population: str
    are_students: bool = False
    known_texts: int | None
    """None where it varies."""
    texts: int
    false_alarms: float
    false_alarms_in_a_class: float
    others_caught: float | None = None
    machines_caught: float | None = None


class WriterCalibration(StoredModel):
    FORMAT = "lusr-writer-baseline"
    ERROR = WeightsError

    style_weights_hash: str
    habits_hash: str
    style_share: float = Field(ge=0, le=1)
    """Of the similarity. Letter habits give the rest."""
    scale: LengthScale
    false_alarm_rate: float = Field(gt=0, lt=1)
    thresholds: list[float] = Field(min_length=1)
    """For one known text, for two, and so on. The last holds for any more."""
    writers: dict[str, int]
    """How many of each population the thresholds rest on."""
    measured: list[MeasuredRates] = Field(default_factory=list)

    def threshold(self, known_texts: int) -> float:
        return self.thresholds[min(known_texts, len(self.thresholds)) - 1]

    def measured_with(self, known_texts: int) -> list[MeasuredRates]:
        return [rates for rates in self.measured if rates.known_texts in (None, min(known_texts, len(self.thresholds)))]

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude={"measured"}).encode()).hexdigest()[:16]
