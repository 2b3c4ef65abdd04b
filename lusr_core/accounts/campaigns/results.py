"""What the search for campaigns returns."""

from dataclasses import asdict, dataclass
from typing import Any

FEWEST_ACCOUNTS, FEWEST_WORDS = 20, 100
"""Habits are compared among this many accounts or more, each with this many words."""


@dataclass(frozen=True)
class Link:
    """Why two accounts are in one campaign: they share a passage, or they write alike."""

    account: str
    other: str
    words: int = 0
    """Those that are the same in the two `passages`."""
    passages: tuple[str, ...] = ()
    """As each of the two accounts wrote it."""
    likeness: float | None = None
    """Of their habits, in standard deviations above the corpus's usual pair."""


@dataclass(frozen=True)
class Campaign:
    number: int
    """From 1, the largest first."""
    accounts: tuple[str, ...]
    links: tuple[Link, ...]
    """Enough to join every account to the others, and not every pair."""
    phrases: tuple[str, ...]
    """Those that many of its accounts have, and hardly any others."""
    habits: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Campaigns:
    campaigns: tuple[Campaign, ...]
    accounts: int
    """Those that were searched for shared passages."""
    compared: int
    """Those with enough English to be compared by their habits too."""
    unread: int = 0
    """The texts for which the search had no room."""

    @property
    def numbers(self) -> dict[str, int]:
        """The campaign of each account that is in one."""
        return {account: campaign.number for campaign in self.campaigns for account in campaign.accounts}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
