"""What zero-shot detection returns."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from ..results import Result
from ..signals.interface import Passage
from ..text.own_words import LeftOut


class Verdict(StrEnum):
    """What zero-shot detection concludes about a text."""

    LIKELY_MACHINE = "likely_machine"
    MIXED = "mixed"
    INCONCLUSIVE = "inconclusive"
    NO_EVIDENCE = "no_evidence"
    NOT_SCORED = "not_scored"

    @property
    def is_flag(self) -> bool:
        """Whether it says that the text, or a part of it, is probably machine-written."""
        return self in (Verdict.LIKELY_MACHINE, Verdict.MIXED)


@dataclass(frozen=True)
class MarkedPassage:
    """Consecutive sentences, or windows for a model that scores those, that a `mixed` verdict rests on."""

    start: int
    end: int
    words: int


@dataclass(frozen=True)
class ScoredSentence:
    """A sentence of the writer's own words. Its score alone is erratic, and no verdict."""

    start: int
    end: int
    score: float


@dataclass(frozen=True)
class TellingPhrase:
    """Words that raised a passage's score. People use them too."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Detection(Result):
    """Whether a text reads as machine-written, with the scores and thresholds that the verdict rests on."""

    verdict: Verdict = Verdict.NOT_SCORED
    words: int = 0
    """The writer's own, without those left out."""
    threshold: float | None = None
    false_alarm_rate: float | None = None
    reference_humans: int | None = None
    """How many human reference texts the score was compared with."""
    reference_humans_as_high: int | None = None
    passages: tuple[Passage, ...] = field(default=(), repr=False)
    run_score: float | None = None
    """Of the most machine-like run of sentences or windows. None if the text or the calibration is too small for it."""
    run_threshold: float | None = None
    reference_runs_as_high: int | None = None
    """How many of the human reference texts hold such a run, allowing for their length."""
    marked: tuple[MarkedPassage, ...] = ()
    marked_share: float | None = None
    """For `mixed`, the share of `words` in the marked passages."""
    left_out: tuple[LeftOut, ...] = field(default=(), repr=False)
    wholly_quoted: bool = False
    """Nearly the whole text is in quotation marks, so they were ignored."""
    hidden_characters: int = 0
    look_alike_letters: int = 0
    sentences: tuple[ScoredSentence, ...] = field(default=(), repr=False)
    """Empty for a model that scores whole windows."""
    phrases: tuple[TellingPhrase, ...] = field(default=(), repr=False)
    model: str | None = None
    """The hash of the weights that judged."""
    reference_min_words: int | None = None
    reference_max_words: int | None = None
    """The lengths of the `reference_humans`. A strict rate can fall back on shorter texts. None is no upper limit."""
    left_out_verdict: Verdict | None = None
    """A second verdict, where most of the text was left out as quotations, tables or references that read as prose."""
    left_out_score: float | None = None
    extent: Literal["edited", "generated"] | None = None
    """Whether a model edited a flagged text or generated it. Always None: no detector can tell reliably."""
