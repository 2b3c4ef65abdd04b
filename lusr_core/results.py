"""What every result has."""

from dataclasses import asdict, dataclass, field
from typing import Any

from .text.blocks import Block

SCORE_DECIMALS = 6
NO_VALID_SCORE = "The model gave no valid score for this text."


@dataclass(frozen=True, kw_only=True)
class Result:
    """The fields that every result has."""

    id: str | int
    author: str | None = None
    reason: str | None = None
    """Why the document was not scored."""
    score: float | None = None
    warnings: tuple[str, ...] = ()
    """Where the words that were judged differ from those in the file. They never quote hidden text."""
    text: str = field(default="", repr=False)
    """The text as it was read."""
    set_apart: tuple[Block, ...] = field(default=(), repr=False)
    """The document's footnotes and hidden words, which are no part of `text`."""

    def to_dict(self) -> dict[str, Any]:
        """The JSON row, which leaves out the whole text and what was set apart from it."""
        return {name: value for name, value in asdict(self).items() if name not in ("text", "set_apart")}
