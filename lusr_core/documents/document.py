from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..text.blocks import Block, running_text
from . import limits
from .facts import FileFacts


@dataclass(frozen=True)
class Document:
    """A text to judge, or the reason why it could not be read."""

    id: str | int
    text: str = ""
    author: str | None = None
    reason: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The other columns of a table's row, by lower-case name."""
    author_id: str | None = field(default=None, compare=False, repr=False)
    """From a class download. It tells namesakes apart."""
    sha256: str | None = field(default=None, compare=False, repr=False)
    """Of the file that it was read from."""
    columns: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """For a table that was not read: the columns that could hold its text."""
    blocks: tuple[Block, ...] = field(default=(), compare=False, repr=False)
    """The parts that its format marks. `text` is these, without notes and hidden words."""
    warnings: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """What the user should know of how it was read."""
    facts: FileFacts | None = field(default=None, compare=False, repr=False)
    """What a Word, OpenDocument or PDF file says of itself."""
    file: str | None = field(default=None, compare=False, repr=False)
    """The path of the file that it was read from. A table's rows share it."""
    before_changes: tuple[Block, ...] = field(default=(), compare=False, repr=False)
    """A Word file's text with all its tracked changes rejected, if that differs from `text`."""
    with_suggestions: tuple[Block, ...] = field(default=(), compare=False, repr=False)
    """The same with all of them accepted, if that differs: `text` leaves out a reviewer's."""

    def __post_init__(self) -> None:
        # A copy that is given another text must not be judged by the blocks of the first.
        if self.blocks and running_text(self.blocks) != self.text:
            for name in ("blocks", "before_changes", "with_suggestions"):
                object.__setattr__(self, name, ())


def within_limit(document: Document) -> Document:
    """The document, or the reason why it is too long to be read."""
    if len(document.text) <= limits.MAX_CHARACTERS:
        return document
    return replace(document, text="", reason=f"The text has more than {limits.MAX_CHARACTERS:,} characters. Split it.")


def as_documents(texts: Iterable[str | Document] | str | Document) -> Iterator[Document]:
    """Bare strings are numbered from 1."""
    if isinstance(texts, str | Document):
        texts = [texts]
    for number, text in enumerate(texts, start=1):
        if isinstance(text, Document):
            yield text
        elif isinstance(text, str):
            yield Document(str(number), text)
        else:
            yield Document(str(number), reason=f"Expected text, but got {type(text).__name__}.")
