"""Thresholds at which a stated share of one-author documents get a boundary, whatever their length."""

import math
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from pydantic import Field

from ..errors import CalibrationError
from ..storage import StoredModel
from .calibration import SCORE_DECIMALS, conformal_threshold, texts_needed

DEFAULT_BOUNDARY_RATE = 0.02

_TAIL = 0.98
# A shorter document gets this many gaps' threshold: few references are that short.
_FEWEST_GAPS = 10


class ChangeCalibration(StoredModel):
    """A longer document has more gaps at which to be unlucky.

    Where high log-odds thin out exponentially, at scale `slope`, the highest of n grows by `slope * log(n)`.
    Each reference document's highest is stored less that amount, and a threshold has it added back.
    """

    FORMAT = "lusr-change-calibration"
    ERROR = CalibrationError

    weights_hash: str
    false_alarm_rate: float
    slope: float = Field(ge=0)
    peaks: list[float] = Field(min_length=1)
    sources: dict[str, int]

    @classmethod
    def fit(cls, weights_hash: str, odds: Mapping[str, Sequence[np.ndarray]], false_alarm_rate: float) -> Self:
        """From the log-odds at the gaps of one-author documents, by population."""
        documents = [document for population in odds.values() for document in population]
        _check_enough(len(documents), false_alarm_rate)
        gaps = np.concatenate(documents)
        floor = np.quantile(gaps, _TAIL)
        slope = round(float((gaps[gaps >= floor] - floor).mean()), SCORE_DECIMALS)
        peaks = [round(float(each.max()) - _allowance(slope, len(each)), SCORE_DECIMALS) for each in documents]
        return cls(
            weights_hash=weights_hash,
            false_alarm_rate=false_alarm_rate,
            slope=slope,
            peaks=sorted(peaks),
            sources={name: len(population) for name, population in odds.items()},
        )

    def threshold(self, gaps: int, rate: float) -> float:
        """As a probability."""
        _check_enough(len(self.peaks), rate)
        odds = conformal_threshold(self.peaks, rate) + _allowance(self.slope, gaps)
        return round(1 / (1 + math.exp(-odds)), SCORE_DECIMALS)


def _allowance(slope: float, gaps: int) -> float:
    return slope * math.log(max(gaps, _FEWEST_GAPS))


def _check_enough(documents: int, rate: float) -> None:
    if documents < texts_needed(rate):
        raise CalibrationError(
            f"A false-alarm rate of {100 * rate:g}% needs at least {texts_needed(rate)} one-author texts of several "
            f"sentences, and the calibration has {documents}."
        )
