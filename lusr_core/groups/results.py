"""What the search for groups returns."""

from dataclasses import dataclass

from ..results import Result


@dataclass(frozen=True, kw_only=True)
class Membership(Result):
    """The group that a document belongs to. `score` is its mean likeness to the other members."""

    cluster: int | None = None
    """From 1, the largest group first. None for a document that is in no group."""
    phrases: tuple[str, ...] = ()
    """Those that many of the members have, and hardly any of the other documents."""
    habits: tuple[str, ...] = ()
    """Sentences on how the members' writing differs from the other documents'."""
