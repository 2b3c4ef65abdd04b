"""Gathers a document's runs, paragraphs, cells and notes into blocks. The parsers of marked-up formats share it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import InputError
from ...text.blocks import Block, BlockKind
from ...text.screening import reads_as_sentences
from ...text.warnings import counted
from ..reading import Reading
from .look import Look
from .quoting import Paragraph, mark_indented
from .runs import Runs

# A cell with this many words in sentences is an answer's box or a page's layout.
PROSE_CELL_WORDS = 30

_LARGE_PICTURE_POINTS = 24 * 72**2
_FEWEST_WORDS_BESIDE_PICTURES = 25
_APART = (BlockKind.NOTE, BlockKind.HIDDEN)


class Flow:
    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.warnings: list[str] = []
        self.page: int | None = None
        self.runs = Runs()
        self._asides: list[Paragraph] = []
        self._deleted: list[str] = []
        self._large_pictures = 0

    def add(self, text: str, look: Look) -> None:
        self.runs.add(text, look)

    def add_deleted(self, text: str) -> None:
        self._deleted.append(text)

    def add_picture(self, width: float, height: float) -> None:
        """In points."""
        self._large_pictures += width * height >= _LARGE_PICTURE_POINTS

    def end_paragraph(self, kind: BlockKind = BlockKind.PROSE, indent: float | None = 0) -> None:
        runs, self.runs = self.runs, Runs()
        if runs.seen.strip():
            kind = BlockKind.CODE if runs.is_typewriter and kind is BlockKind.PROSE else kind
            text = runs.seen.strip("\n").rstrip() if kind is BlockKind.CODE else _tidied(runs.seen)
            self.paragraphs.append(Paragraph(text, kind, indent, self.page))
        if runs.hidden:
            self.paragraphs.append(Paragraph(runs.hidden, BlockKind.HIDDEN, page=self.page))
        self.paragraphs += self._asides
        self._asides = []

    def add_blocks(self, reading: Reading) -> None:
        """Of an embedded document."""
        self.paragraphs += [Paragraph(block.text, block.kind, page=self.page) for block in reading.blocks]
        self.warnings += reading.warnings

    @contextmanager
    def aside(self, kind: BlockKind | None = None) -> Iterator[None]:
        """A note or a text box. It follows the paragraph that it is anchored in, and so splits no sentence."""
        held = self.paragraphs, self.runs, self._asides
        self.paragraphs, self.runs, self._asides = [], Runs(), []
        yield
        self.end_paragraph()
        inside = self.paragraphs
        self.paragraphs, self.runs, self._asides = held
        for paragraph in inside:
            paragraph.indent = None
            if kind and paragraph.kind is not BlockKind.HIDDEN:
                paragraph.kind = kind
        self._asides += inside

    @contextmanager
    def cell(self) -> Iterator[None]:
        self.end_paragraph()
        start = len(self.paragraphs)
        yield
        self.end_paragraph()
        self.end_cell(start)

    @contextmanager
    def row(self) -> Iterator[None]:
        self.end_paragraph()
        start = len(self.paragraphs)
        yield
        self.end_row(start)

    def end_cell(self, start: int) -> None:
        """Of the paragraphs from the index `start` on."""
        inside = [each for each in self.paragraphs[start:] if each.kind not in (*_APART, BlockKind.TABLE)]
        text = " ".join(each.text for each in inside)
        if len(text.split()) < PROSE_CELL_WORDS or not reads_as_sentences(text):
            for paragraph in inside:
                paragraph.kind = BlockKind.TABLE

    def end_row(self, start: int) -> None:
        """Its cells become one line, unless one of them holds prose."""
        inside = self.paragraphs[start:]
        cells = [each for each in inside if each.kind not in _APART]
        if cells and all(each.kind is BlockKind.TABLE for each in cells):
            row = Paragraph("\t".join(each.text for each in cells), BlockKind.TABLE, page=self.page)
            self.paragraphs[start:] = [row, *(each for each in inside if each.kind in _APART)]

    def reading(self) -> Reading:
        self.end_paragraph()
        mark_indented(self.paragraphs)
        blocks = [Block(each.kind, each.text, each.page) for each in self.paragraphs]
        warnings = list(self.warnings)
        if self._large_pictures:
            if len(Reading(blocks).text.split()) < _FEWEST_WORDS_BESIDE_PICTURES:
                raise InputError("The document is a scan: it has pictures, and almost no text. Ask for the typed text.")
            warnings.append(f"Words in pictures are not read, and it has {counted(self._large_pictures, 'large one')}.")
        if deleted := len("".join(self._deleted).split()):
            warnings.append(f"Tracked changes were read as accepted, without {counted(deleted, 'deleted word')}.")
        return Reading(blocks, warnings)


def _tidied(text: str) -> str:
    # RTF gives a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    lines = (re.sub(r" +", " ", line).strip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def flowed(text: str | None) -> str:
    """In XML and HTML, any run of white space is one space."""
    return re.sub(r"\s+", " ", text or "")
