"""What style change detection returns."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ..results import Result


@dataclass(frozen=True, kw_only=True)
class StyleChanges(Result):
    """Where a text's style changes. `score` is the highest of the probabilities."""

    sentences: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    """`(start, end)` in `text`."""
    probabilities: tuple[float, ...] = field(default=(), repr=False)
    changes: tuple[int, ...] = field(default=(), repr=False)
    """For each gap between two sentences, 1 where a boundary is marked."""
    hands: tuple[int, ...] = field(default=(), repr=False)
    """For each of the `segments`, a number from 1 that it shares with those that read alike. Empty where the segments
    are not grouped: for PAN's lines, and for a model without a second stage."""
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

    @property
    def alike(self) -> list[list[int]]:
        """Each group of two or more segments that read alike. Segments are counted from 1."""
        groups = ([at + 1 for at, own in enumerate(self.hands) if own == hand] for hand in sorted(set(self.hands)))
        return [group for group in groups if len(group) > 1]

    def text_of(self, sentences: range) -> str:
        """The text that a range of `sentences` covers, such as one of `segments`."""
        return self.text[self.sentences[sentences[0]][0] : self.sentences[sentences[-1]][1]]

    def to_dict(self) -> dict[str, Any]:
        """With the text, which the sentences' offsets refer to."""
        return super().to_dict() | {"text": self.text}
