"""How far honest writers' new texts fall from their earlier ones, and how often the comparison is wrong."""

import hashlib

from pydantic import BaseModel, ConfigDict, Field

from ..calibration.length_scale import LengthScale as LengthScale
from ..calibration.length_scale import Line as Line
from ..errors import WeightsError
from ..storage import StoredModel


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
    VERSION = 2
    ERROR = WeightsError

    style_weights_hash: str
    habits_hash: str
    cohort_hash: str | None = None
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
        return hashlib.sha256(self.model_dump_json(exclude={"measured"}, exclude_none=True).encode()).hexdigest()[:16]
