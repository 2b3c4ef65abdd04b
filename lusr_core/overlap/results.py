"""What the search for shared passages returns."""

from dataclasses import dataclass, field
from typing import Any

from ..results import Result
from ..text.sentences import Span


@dataclass(frozen=True)
class SharedText:
    """What one other document shares with this one. It does not say which of the two came first."""

    id: str | int
    author: str | None
    words: int
    """Those that are the same on both sides."""
    spans: tuple[Span, ...]
    """`(start, end)` of each passage in this document's text."""
    other_spans: tuple[Span, ...]
    """The same passages in the other's."""
    other_passages: tuple[str, ...] = field(repr=False)
    index: int
    """The other document's place among those that were searched, from 0, since ids can repeat."""


@dataclass(frozen=True, kw_only=True)
class Overlap(Result):
    """The documents that share text with this one. `score` is the share of its words in shared passages."""

    words: int = 0
    matches: tuple[SharedText, ...] = ()
    """The one that shares most comes first."""

    def to_dict(self) -> dict[str, Any]:
        """With the text, which the spans refer to."""
        return super().to_dict() | {"text": self.text}
