"""What matching returns."""

from dataclasses import dataclass, field
from enum import StrEnum

from ..results import Result


class Likeness(StrEnum):
    """How far a text's similarity to its nearest set stands out from that of unrelated people's texts."""

    ORDINARY = "ordinary"
    WEAK = "weak"
    CLEAR = "clear"


@dataclass(frozen=True)
class Neighbour:
    """A known text that is close to the matched one, with the name of its set and its cosine."""

    set: str
    id: str | int
    similarity: float
    excerpt: str


@dataclass(frozen=True, kw_only=True)
class Match(Result):
    """How similar a text is to each support set. `score` is the cosine to the `nearest`."""

    nearest: str | None = None
    similarities: dict[str, float] = field(default_factory=dict)
    reference_humans: int | None = None
    """How many human reference texts the weights carry, if any."""
    reference_humans_as_similar: dict[str, int] = field(default_factory=dict)
    """For each set, how many of them are at least as similar to it as this text is."""
    declined: bool | None = None
    """True if no set is near enough: "none of these". None if the weights have no threshold for that."""
    decline_rate: float | None = None
    """The share of texts that are declined although one of the sets is by their own writer or generator."""
    likeness: Likeness | None = None
    """To the `nearest`. None if the weights carry no reference texts."""
    closest: tuple[Neighbour, ...] = field(default=(), repr=False)

    @property
    def resembled(self) -> str | None:
        """The `nearest` set, unless it is declined or the likeness is ordinary."""
        return None if self.declined or self.likeness is Likeness.ORDINARY else self.nearest
