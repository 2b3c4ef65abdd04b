"""What a file says of itself. Anyone can change it, so it never moves a verdict."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class FileFacts:
    """A file's own properties. One that the file lacks is None."""

    author: str | None = None
    last_editor: str | None = None
    created: str | None = None
    """In ISO 8601, as `modified` is."""
    modified: str | None = None
    editing_minutes: int | None = None
    revisions: int | None = None
    program: str | None = None
    tracked_insertions: int | None = None
    tracked_deletions: int | None = None
