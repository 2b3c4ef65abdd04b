"""The parts of a document, as its reader tells them apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class BlockKind(StrEnum):
    PROSE = "prose"
    HEADING = "heading"
    QUOTATION = "quotation"
    TABLE = "table"
    CODE = "code"
    NOTE = "note"
    REFERENCE = "reference"
    HIDDEN = "hidden"
    COMMENT = "comment"


# No part of the running text, so they can never split a sentence.
APART = (BlockKind.NOTE, BlockKind.HIDDEN, BlockKind.COMMENT)


@dataclass(frozen=True)
class Block:
    """A paragraph, a table's row, or another piece of one kind."""

    kind: BlockKind
    text: str
    page: int | None = None
    """The page or slide that it starts on, in a format that has them."""

    @property
    def stands_apart(self) -> bool:
        return self.kind in APART


def running_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block.text for block in blocks if not block.stands_apart)
