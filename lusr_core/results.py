"""What every result has."""

from dataclasses import asdict, dataclass, field
from typing import Any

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
    text: str = field(default="", repr=False)
    """The text as it was read."""

    def to_dict(self) -> dict[str, Any]:
        """The JSON row, which leaves out the whole text."""
        return {name: value for name, value in asdict(self).items() if name != "text"}
