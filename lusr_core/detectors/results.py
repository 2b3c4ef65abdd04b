"""What the detectors return."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import Any

from ..text.own_words import LeftOut


class Verdict(StrEnum):
    LIKELY_MACHINE = "likely_machine"
    MIXED = "mixed"
    INCONCLUSIVE = "inconclusive"
    NO_EVIDENCE = "no_evidence"
    NOT_SCORED = "not_scored"

    @property
    def is_flag(self) -> bool:
        return self in (Verdict.LIKELY_MACHINE, Verdict.MIXED)


@dataclass(frozen=True, kw_only=True)
class Result:
    id: str | int
    author: str | None = None
    reason: str | None = None
    """Why the document was not scored."""
    score: float | None = None
    text: str = field(default="", repr=False)
    """The text as it was read."""

    def to_dict(self) -> dict[str, Any]:
        """The JSON row, which leaves out the whole text."""
        return {name: value for name, value in asdict(self).items() if name != "text"}


@dataclass(frozen=True)
class Passage:
    """A window of the writer's own words. Its span can enclose words that were left out, which `words` omits."""

    start: int
    end: int
    text: str = field(repr=False)
    words: int
    score: float
    machine_like: bool = False
    """Above 95% of short human reference texts. It is no verdict: about 1 human passage in 20 is."""


@dataclass(frozen=True)
class MarkedPassage:
    """Consecutive windows that a `mixed` verdict rests on."""

    start: int
    end: int
    words: int


@dataclass(frozen=True, kw_only=True)
class Detection(Result):
    verdict: Verdict = Verdict.NOT_SCORED
    words: int = 0
    """The writer's own, without those left out."""
    threshold: float | None = None
    false_alarm_rate: float | None = None
    reference_humans: int | None = None
    """How many human reference texts of this length the score was compared with."""
    reference_humans_as_high: int | None = None
    passages: tuple[Passage, ...] = field(default=(), repr=False)
    run_score: float | None = None
    """Of the most machine-like run of consecutive windows. None if the text or the calibration is too small for it."""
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


@dataclass(frozen=True)
class Neighbour:
    set: str
    id: str | int
    similarity: float
    excerpt: str


@dataclass(frozen=True, kw_only=True)
class Match(Result):
    nearest: str | None = None
    similarities: dict[str, float] = field(default_factory=dict)
    reference_humans: int | None = None
    """How many human reference texts the weights carry, if any."""
    reference_humans_as_similar: dict[str, int] = field(default_factory=dict)
    """For each set, how many of them are at least as similar to it as this text is."""
    closest: tuple[Neighbour, ...] = field(default=(), repr=False)


@dataclass(frozen=True, kw_only=True)
class StyleChanges(Result):
    """`score` is the highest of the probabilities."""

    sentences: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    """`(start, end)` in `text`."""
    probabilities: tuple[float, ...] = field(default=(), repr=False)
    changes: tuple[int, ...] = field(default=(), repr=False)
    """For each gap between two sentences, 1 where a boundary is marked."""
    threshold: float | None = None
    false_alarm_rate: float | None = None
    """The share of one-author documents that get a boundary at this threshold. None at PAN's operating point."""

    @property
    def boundaries(self) -> list[int]:
        """How many sentences come before each boundary."""
        return [gap + 1 for gap, change in enumerate(self.changes) if change]

    @property
    def segments(self) -> list[range]:
        """The indices of each segment's sentences."""
        cuts = [0, *self.boundaries, len(self.sentences)] if self.sentences else []
        return [range(first, stop) for first, stop in pairwise(cuts)]

    def text_of(self, sentences: range) -> str:
        return self.text[self.sentences[sentences[0]][0] : self.sentences[sentences[-1]][1]]

    def to_dict(self) -> dict[str, Any]:
        """With the text, which the sentences' offsets refer to."""
        return asdict(self)
