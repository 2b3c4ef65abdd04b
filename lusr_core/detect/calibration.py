"""Thresholds for a stated false-alarm rate, from the scores of known human texts."""

import hashlib
import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..calibration.conformal import (
    Populations,
    check_enough,
    conformal_threshold,
    pooled,
    population_threshold,
    texts_needed,
)
from ..errors import CalibrationError
from ..storage import StoredModel
from ..text.screening import MIN_WORDS
from ..text.windows import WINDOW_WORDS, count_words
from .reference_texts import ReferenceText, Scored, cut_excerpt, texts_of_length
from .sentence_runs import SentenceScale
from .statistics import LONGEST_RUN, RunScale, document_score

DEFAULT_FALSE_ALARM_RATE = 0.01
INCONCLUSIVE_RATE = 0.05

# Short texts score more erratically, so each range of lengths has its own thresholds. From the third, which starts
# where a text gets its second window, they also hold runs.
_BAND_MIN_WORDS = (0, 80, 135, 225, 315, 500, 800, 1500, 3000)
RUNS_FROM_WORDS = _BAND_MIN_WORDS[2]
# The shortest bands get excerpts of their least length, since windows are too coarse for them.
_EXCERPTED_BANDS = 3

_MACHINE_SCORES_CHARTED = 400


def texts_needed_for_runs(rate: float) -> int:
    """The fewest that support half of the rate for each statistic, so that a passage can raise a flag by itself."""
    texts_needed(rate)
    return texts_needed(rate / 2)


def excerpts_for_short_bands(text: str) -> list[str]:
    """One for each of those that the text is too long for."""
    limits = pairwise(_BAND_MIN_WORDS[: _EXCERPTED_BANDS + 1])
    return [cut_excerpt(text, max(low, MIN_WORDS)) for low, high in limits if count_words(text) >= high]


class Band(BaseModel):
    """Reference scores for texts of `min_words` and up."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    min_words: int
    populations: Populations
    machine: list[float]
    runs: Populations = Field(default_factory=dict)
    """The same texts' best runs, less the allowance for length."""
    longest_run: int = Field(default=1, ge=1)

    @property
    def human(self) -> list[float]:
        return pooled(self.populations)

    @property
    def size(self) -> int:
        return sum(map(len, self.populations.values()))

    def threshold(self, rate: float) -> float:
        """For the mean alone, from this band alone. `Calibration.thresholds` gives those that verdicts use."""
        return population_threshold(self.populations, rate)

    @property
    def unusual(self) -> float:
        """The score above 95% of the reference humans."""
        return conformal_threshold(self.human, INCONCLUSIVE_RATE)


@dataclass(frozen=True)
class Thresholds:
    """For one band and one rate. The references are sorted."""

    band: Band
    score: float
    unusual: float
    references: Sequence[float]
    run: float | None = None
    """Before the allowance for length. None where the mean has the whole rate."""
    reference_runs: Sequence[float] = ()

    def humans_as_high(self, score: float) -> int:
        return len(self.references) - bisect_left(self.references, score)

    def runs_as_high(self, peak: float) -> int:
        return len(self.reference_runs) - bisect_left(self.reference_runs, peak)


class Calibration(StoredModel):
    """Reference scores, bound to the weights that gave them. It holds no text."""

    FORMAT = "lusr-calibration"
    VERSION = 3
    ERROR = CalibrationError
    COMPACT = True

    weights_hash: str
    false_alarm_rate: float = Field(gt=0, le=0.5)
    bands: list[Band] = Field(min_length=1)
    run_scale: RunScale | None = None
    """Version 1 has none: there the mean has the whole rate, and each band stands alone."""
    sentence_scale: SentenceScale | None = None
    """From version 3, in place of `run_scale` for a signal that scores sentences."""

    @model_validator(mode="after")
    def _check_bands(self) -> Self:
        starts = [band.min_words for band in self.bands]
        if starts[0] != 0 or starts != sorted(set(starts)):
            raise ValueError("the bands must start at 0 words, and rise")
        if self.run_scale and self.sentence_scale:
            raise ValueError("runs are of windows or of sentences, not both")
        if any(band.runs and (not self._scale or len(pooled(band.runs)) != band.size) for band in self.bands):
            raise ValueError("a band's runs do not match its texts")
        return self

    @classmethod
    def fit(
        cls,
        weights_hash: str,
        human: Mapping[str, Sequence[ReferenceText | Scored]],
        machine: Sequence[ReferenceText | Scored] = (),
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
        *,
        by_sentence: bool = False,
    ) -> Self:
        """Fit a calibration to scores that are already known.

        Args:
            weights_hash: The fingerprint of the signal that gave the scores.
            human: Each population's texts, as their scored passages.
            machine: Machine texts in the same form. They only feed the app's chart.
            false_alarm_rate: The rate to judge at when no other is asked for.
            by_sentence: Whether the passages are sentences, and not windows.
        """
        populations = {name: _as_references(texts) for name, texts in human.items()}
        whole = [text.passages for texts in populations.values() for text in texts]
        check_enough(len(whole), false_alarm_rate)
        scale = SentenceScale.fit(whole) if by_sentence else RunScale.fit(whole)
        limits = zip(_BAND_MIN_WORDS, (*_BAND_MIN_WORDS[1:], math.inf), strict=True)
        bands = [_fit_band(populations, _as_references(machine), low, high, scale) for low, high in limits]
        return cls(
            weights_hash=weights_hash,
            false_alarm_rate=false_alarm_rate,
            bands=[band for band in bands if band.size],
            run_scale=scale if isinstance(scale, RunScale) else None,
            sentence_scale=scale if isinstance(scale, SentenceScale) else None,
        )

    def with_machine_scores_of(self, earlier: "Calibration") -> Self:
        """With the machine scores of an `earlier` calibration of these weights, since a school has only human texts."""
        if self.bands[0].machine or earlier.weights_hash != self.weights_hash:
            return self
        bands = [band.model_copy(update={"machine": earlier._up_to(band.min_words)[-1].machine}) for band in self.bands]
        return self.model_copy(update={"bands": bands})

    @property
    def hash(self) -> str:
        """Identifies the weights and their thresholds, for the error rates that were measured with them."""
        content = [self.weights_hash, self.false_alarm_rate, [(band.min_words, band.human) for band in self.bands]]
        if self.run_scale:
            content += [self.run_scale.typical, self.run_scale.slope, [band.runs for band in self.bands]]
        if self.sentence_scale:
            content += [self.sentence_scale.model_dump(), [band.runs for band in self.bands]]
        return hashlib.sha256(repr(content).encode()).hexdigest()[:16]

    def rate(self, requested: float | None) -> float:
        """The `requested` false-alarm rate, or else this calibration's own."""
        return self.false_alarm_rate if requested is None else requested

    def supports(self, rate: float) -> bool:
        """Whether there are enough reference texts for this false-alarm `rate`."""
        return self.bands[0].size >= texts_needed(rate)

    def band(self, words: int, rate: float | None = None) -> Band:
        """The references for a text of this many `words`, or for shorter texts if those are too few for the `rate`."""
        rate = self.rate(rate)
        check_enough(self.bands[0].size, rate)
        bands = [band for band in self._up_to(words) if band.size >= texts_needed(rate)]
        return ([band for band in bands if self.run_scale and _tests_runs(band, rate)] or bands)[-1]

    def thresholds(self, words: int, rate: float | None = None) -> Thresholds:
        """For a text of this many `words`. Runs of windows and the mean get half of the `rate` each.

        Runs of sentences share the mean's threshold.
        """
        rate = self.rate(rate)
        band = self.band(words, rate)
        shorter = self._up_to(band.min_words - 1) if self._scale else []
        if self.sentence_scale:
            return _shared_threshold(band, shorter, rate)
        tests_runs = _tests_runs(band, rate)
        share = rate / 2 if tests_runs else rate
        return Thresholds(
            band=band,
            score=population_threshold(band.populations, share, [other.populations for other in shorter]),
            unusual=band.unusual,
            references=sorted(band.human),
            run=population_threshold(band.runs, share, [other.runs for other in shorter]) if tests_runs else None,
            reference_runs=sorted(pooled(band.runs)),
        )

    @property
    def _scale(self) -> RunScale | SentenceScale | None:
        return self.run_scale or self.sentence_scale

    def _up_to(self, words: int) -> list[Band]:
        return [band for band in self.bands if band.min_words <= words]


def _shared_threshold(band: Band, shorter: Sequence[Band], rate: float) -> Thresholds:
    """A text's best run is never below its mean, so a threshold that keeps the rate for runs keeps it for both."""
    stand_ins = [other.runs or other.populations for other in shorter]
    threshold = population_threshold(band.runs or band.populations, rate, stand_ins)
    run = threshold if band.runs else None
    return Thresholds(band, threshold, band.unusual, sorted(band.human), run, sorted(pooled(band.runs)))


def _tests_runs(band: Band, rate: float) -> bool:
    return bool(band.runs) and band.size >= texts_needed_for_runs(rate)


def _as_references(texts: Sequence[ReferenceText | Scored]) -> list[ReferenceText]:
    return [text if isinstance(text, ReferenceText) else ReferenceText(text) for text in texts]


def _fit_band(
    human: Mapping[str, Sequence[ReferenceText]],
    machine: Sequence[ReferenceText],
    low: int,
    high: float,
    scale: RunScale | SentenceScale,
) -> Band:
    texts = {name: found for name, own in human.items() if (found := texts_of_length(own, low, high))}
    # About half of the band's shortest texts: a run that filled one would only repeat its mean.
    longest = min(LONGEST_RUN, max(1, math.ceil(low / WINDOW_WORDS / 2)))
    with_runs = texts if low >= RUNS_FROM_WORDS else {}

    def peak(text: Scored) -> float:
        return scale.peak(text, longest) if isinstance(scale, RunScale) else scale.best_run(text)[0]

    charted = sorted(map(document_score, texts_of_length(machine, low, high)))
    return Band(
        min_words=low,
        populations={name: sorted(map(document_score, own)) for name, own in texts.items()},
        machine=charted[:: len(charted) // _MACHINE_SCORES_CHARTED + 1],
        runs={name: sorted(map(peak, own)) for name, own in with_runs.items()},
        longest_run=longest,
    )
