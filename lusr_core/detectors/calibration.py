"""Thresholds for a stated false-alarm rate, from the scores of known human texts."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from ..errors import CalibrationError
from ..storage import StoredModel
from .results import Passage

CALIBRATION_FILE = "calibration.json"
DEFAULT_FALSE_ALARM_RATE = 0.01
INCONCLUSIVE_RATE = 0.05
SCORE_DECIMALS = 6

# Short texts score more erratically, so each range of lengths has its own threshold.
_BAND_MIN_WORDS = (0, 150, 300)
_SMALLEST_POPULATION = 50


def texts_needed(rate: float) -> int:
    """The fewest human texts that can support a false-alarm rate."""
    if not 0 < rate <= 0.5:
        raise CalibrationError(f"The false-alarm rate is a share above 0 and at most 0.5 (0.01 is 1%), not {rate}.")
    return math.ceil(1 / Fraction(str(rate))) - 1


def conformal_threshold(scores: Sequence[float], rate: float) -> float:
    """A new text like these exceeds this with probability at most `rate`. If they are too few, their highest."""
    rank = math.ceil((len(scores) + 1) * (1 - Fraction(str(rate))))
    return sorted(scores)[min(rank, len(scores)) - 1]


def document_score(passages: Sequence[Passage]) -> float:
    mean = sum(passage.score * passage.words for passage in passages) / sum(passage.words for passage in passages)
    return round(mean, SCORE_DECIMALS)


class Band(BaseModel):
    """Reference scores for texts of `min_words` and up."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    min_words: int
    populations: dict[str, list[float]]
    machine: list[float]

    @property
    def human(self) -> list[float]:
        return [score for scores in self.populations.values() for score in scores]

    def threshold(self, rate: float) -> float:
        """The highest threshold that any population needs, so that an easy one cannot lower it for the others."""
        sizeable = [scores for scores in self.populations.values() if len(scores) >= _SMALLEST_POPULATION]
        return max(conformal_threshold(scores, rate) for scores in [self.human, *sizeable])

    @property
    def unusual(self) -> float:
        """The score above 95% of the reference humans."""
        return conformal_threshold(self.human, INCONCLUSIVE_RATE)


class Calibration(StoredModel):
    """Reference scores, bound to the weights that gave them. It holds no text."""

    FORMAT = "lusr-calibration"
    ERROR = CalibrationError

    weights_hash: str
    false_alarm_rate: float
    bands: list[Band] = Field(min_length=1)

    @classmethod
    def fit(
        cls,
        weights_hash: str,
        human: Mapping[str, Sequence[Sequence[Passage]]],
        machine: Sequence[Sequence[Passage]] = (),
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
    ) -> Self:
        """From each text's scored passages; human texts come by population."""
        bands = [
            Band(
                min_words=low,
                populations={name: _band_scores(texts, low, high) for name, texts in human.items()},
                machine=_band_scores(machine, low, high),
            )
            for low, high in zip(_BAND_MIN_WORDS, (*_BAND_MIN_WORDS[1:], math.inf), strict=True)
        ]
        calibration = cls(weights_hash=weights_hash, false_alarm_rate=false_alarm_rate, bands=bands)
        calibration.band(0)
        return calibration

    def with_machine_scores_of(self, earlier: "Calibration") -> Self:
        """A school has only human texts; the chart can keep the machine scores of the same weights."""
        if self.bands[0].machine or earlier.weights_hash != self.weights_hash:
            return self
        machine = {band.min_words: band.machine for band in earlier.bands}
        bands = [band.model_copy(update={"machine": machine.get(band.min_words, [])}) for band in self.bands]
        return self.model_copy(update={"bands": bands})

    @property
    def hash(self) -> str:
        """Identifies the weights and their thresholds, for the error rates that were measured with them."""
        content = [self.weights_hash, self.false_alarm_rate, [(band.min_words, band.human) for band in self.bands]]
        return hashlib.sha256(repr(content).encode()).hexdigest()[:16]

    def rate(self, requested: float | None) -> float:
        return self.false_alarm_rate if requested is None else requested

    def supports(self, rate: float) -> bool:
        return len(self.bands[0].human) >= texts_needed(rate)

    def band(self, words: int, rate: float | None = None) -> Band:
        """The references for a text of this length, or for shorter texts if those are too few for the rate."""
        rate = self.rate(rate)
        if not self.supports(rate):
            raise CalibrationError(
                f"A false-alarm rate of {100 * rate:g}% needs at least {texts_needed(rate)} human texts, "
                f"and the calibration has {len(self.bands[0].human)}."
            )
        return [band for band in self.bands if band.min_words <= words and len(band.human) >= texts_needed(rate)][-1]


def _band_scores(texts: Iterable[Sequence[Passage]], low: int, high: float) -> list[float]:
    """One score a text: its own if its length is in the band, and its opening's if it is longer."""
    scores = []
    for passages in texts:
        words = sum(passage.words for passage in passages)
        if words >= low:
            scores.append(document_score(passages if words < high else _opening(passages, low)))
    return sorted(scores)


def _opening(passages: Sequence[Passage], words: int) -> Sequence[Passage]:
    count = 1
    while sum(passage.words for passage in passages[:count]) < words:
        count += 1
    return passages[:count]
