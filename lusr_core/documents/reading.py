"""What a parser makes of one file."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..text.blocks import Block, running_text
from ..text.warnings import hidden_words
from .document import Document
from .facts import FileFacts

BLOCK_FIELDS = ("blocks", "before_changes", "with_suggestions")


@dataclass(frozen=True)
class Reading:
    blocks: Sequence[Block]
    """Of a workbook, one for each sheet, as CSV."""
    warnings: Sequence[str] = ()
    author: str | None = None
    author_id: str | None = None
    facts: FileFacts | None = None
    before_changes: Sequence[Block] = ()
    with_suggestions: Sequence[Block] = ()

    @property
    def text(self) -> str:
        return running_text(self.blocks)

    def as_document(self, name: str | int) -> Document:
        warnings = (*hidden_words(self.blocks), *self.warnings)
        return Document(
            name,
            self.text,
            self.author,
            author_id=self.author_id,
            blocks=tuple(self.blocks),
            warnings=warnings,
            facts=self.facts,
            before_changes=tuple(self.before_changes),
            with_suggestions=tuple(self.with_suggestions),
        )
