"""What the analysis of a corpus returns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from ..detect.results import Verdict
from .posts import Post

__all__ = ["Account", "Accounts", "Post", "Share"]


@dataclass(frozen=True, slots=True)
class Account:
    """The verdict on one author, from all of their texts. It is a flag where `score` is above `threshold`."""

    author: str
    texts: int
    """Those that were scored, with repeats counted once."""
    words: int
    verdict: Verdict = Verdict.NOT_SCORED
    score: float | None = None
    """About how many standard deviations it lies above human accounts with as many texts and words."""
    threshold: float | None = None
    campaign: int | None = None
    p_value: float | None = None
    """The share of such human accounts that score as high. Under 0.01 it is extrapolated."""
    repeats: int = 0
    unscored: int = 0
    marked: tuple[str | int, ...] = ()
    """For `mixed`, the ids of the texts that read as generated."""
    reason: str | None = None
    places: tuple[int, ...] = field(default=(), repr=False)
    """Of all its texts, among the posts that were judged."""
    marked_places: tuple[int, ...] = field(default=(), repr=False)
    repeat_places: tuple[int, ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON row."""
        return {name: value for name, value in asdict(self).items() if not name.endswith("places")}


@dataclass(frozen=True)
class Accounts:
    """Every account of a corpus, the most suspect first."""

    accounts: tuple[Account, ...]
    false_alarm_rate: float
    """That was applied. A `false_discovery_rate` can make it stricter than was asked for."""
    false_discovery_rate: float | None = None
    without_author: int = 0
    """The texts that belong to no account."""

    @property
    def judged(self) -> int:
        """How many accounts have a score."""
        return sum(account.score is not None for account in self.accounts)

    @property
    def flagged(self) -> int:
        """How many accounts are `likely_machine` or `mixed`."""
        return sum(account.verdict.is_flag for account in self.accounts)

    @property
    def expected_by_chance(self) -> float:
        """The flags to expect if every account were a person's."""
        return self.false_alarm_rate * self.judged

    def with_campaigns(self, numbers: Mapping[str, int]) -> Self:
        """With each account's `campaign`, from the `numbers` by author."""
        return replace(self, accounts=tuple(replace(each, campaign=numbers.get(each.author)) for each in self.accounts))

    def to_dict(self) -> dict[str, Any]:
        """The counts and rates, without the accounts."""
        rates = ("false_alarm_rate", "false_discovery_rate")
        return {
            name: getattr(self, name) for name in ("judged", "flagged", "expected_by_chance", *rates, "without_author")
        }


@dataclass(frozen=True)
class Share:
    """The share of some texts that is generated, from 0 to 1, with a 95% interval."""

    value: str | None
    """Of the column that the corpus was split by. It is empty for the texts that have none."""
    texts: int
    """Those that were scored, which the share is of."""
    share: float | None = None
    low: float | None = None
    high: float | None = None
    unscored: int = 0
    reference_texts: int = 0
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The JSON row."""
        return asdict(self)
