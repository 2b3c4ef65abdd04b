"""Thresholds at which a stated share of one-author documents get a boundary, whatever their length."""

import math
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from ..calibration.conformal import Populations, check_enough, conformal_threshold, pooled, population_threshold
from ..errors import CalibrationError
from ..results import SCORE_DECIMALS
from ..storage import StoredModel

DEFAULT_BOUNDARY_RATE = 0.02

_TAIL = 0.98
# A shorter document gets this many gaps' threshold: few references are that short.
_FEWEST_GAPS = 10
LONG_GAPS = 60
"""About 1,200 words. From this length, the long references count too."""
_REFERENCES = "one-author texts of several sentences"


class ChangeCalibration(StoredModel):
    """A longer document has more gaps at which to be unlucky.

    Where high log-odds thin out exponentially, at scale `slope`, the highest of n grows by `slope * log(n)`.
    Each reference document's highest is stored less that amount, and a threshold has it added back.
    """

    FORMAT = "lusr-change-calibration"
    VERSION = 3
    ERROR = CalibrationError

    weights_hash: str
    false_alarm_rate: float
    slope: float = Field(ge=0)
    peaks: list[float] = Field(min_length=1)
    sources: dict[str, int]
    populations: Populations = Field(default_factory=dict)
    """The same peaks by population. Version 1 has none: there all the documents are one population."""
    long_peaks: list[float] = Field(default_factory=list)
    """Those of long documents, if any were measured. They can only raise a long document's threshold."""

    @model_validator(mode="after")
    def _check_populations(self) -> Self:
        if self.populations and sorted(pooled(self.populations)) != sorted(self.peaks):
            raise ValueError("the populations do not match the peaks")
        return self

    @classmethod
    def fit(
        cls,
        weights_hash: str,
        odds: Mapping[str, Sequence[np.ndarray]],
        false_alarm_rate: float,
        long: Sequence[np.ndarray] = (),
    ) -> Self:
        """Fit to one-author documents.

        Args:
            weights_hash: Of the model that read them.
            odds: For each population, the log-odds at the gaps of each of its documents.
            false_alarm_rate: The rate to use when no other is asked for.
            long: The log-odds of long documents, for the thresholds from `LONG_GAPS` on.
        """
        documents = [document for population in odds.values() for document in population]
        check_enough(len(documents), false_alarm_rate, _REFERENCES)
        gaps = np.concatenate(documents)
        floor = np.quantile(gaps, _TAIL)
        slope = round(float((gaps[gaps >= floor] - floor).mean()), SCORE_DECIMALS)

        def peaks(population: Sequence[np.ndarray]) -> list[float]:
            return sorted(round(float(own.max()) - _allowance(slope, len(own)), SCORE_DECIMALS) for own in population)

        populations = {name: peaks(population) for name, population in odds.items()}
        return cls(
            weights_hash=weights_hash,
            false_alarm_rate=false_alarm_rate,
            slope=slope,
            peaks=sorted(pooled(populations)),
            sources={name: len(population) for name, population in odds.items()},
            populations=populations,
            long_peaks=peaks(long),
        )

    def threshold(self, gaps: int, rate: float) -> float:
        """The probability above which to mark a boundary, for a text with this many `gaps` and a false-alarm `rate`."""
        check_enough(len(self.peaks), rate, _REFERENCES)
        peak = population_threshold(self.populations or {"human": self.peaks}, rate)
        if self.long_peaks and gaps >= LONG_GAPS:
            peak = max(peak, conformal_threshold(self.long_peaks, rate))
        return round(1 / (1 + math.exp(-peak - _allowance(self.slope, gaps))), SCORE_DECIMALS)


def _allowance(slope: float, gaps: int) -> float:
    return slope * math.log(max(gaps, _FEWEST_GAPS))
