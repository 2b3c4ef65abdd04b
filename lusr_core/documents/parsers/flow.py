"""Gathers a document's runs, paragraphs, cells and notes into blocks. The parsers of marked-up formats share it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from ...errors import InputError
from ...text.blocks import APART, Block, BlockKind
from ...text.screening import is_an_answer
from ...text.warnings import counted
from ..reading import Reading
from .look import Look
from .quoting import Paragraph, mark_indented
from .runs import Runs

_LARGE_PICTURE_POINTS = 24 * 72**2
_FEWEST_WORDS_BESIDE_PICTURES = 25
_NO_ONE = re.compile(r"|.*\b(?:user|docx|unknown|un-?named|author|owner|admin\w*)", re.IGNORECASE)
_TEACHER = re.compile(
    r"\b(?:mrs?|ms|mx|miss|dr|prof|professor|teacher|tutor|instructor|marker|reviewer)\b", re.IGNORECASE
)


def reviewed(walk: Callable[["Flow"], None], creator: str | None = None, all_are_suggestions: bool = False) -> Reading:
    """What `walk` adds to a flow, with the writer's own tracked changes accepted and a reviewer's rejected.

    Students track their own changes too, often in a teacher's file, so it takes two signs to make a reviewer.
    """
    walk(flow := Flow())
    total = sum(len(paragraph.text) for paragraph in flow.paragraphs if paragraph.kind not in APART)

    def signs(name: str) -> int:
        is_a_stranger = all_are_suggestions if _NO_ONE.fullmatch(creator or "") else 1 if name != creator else -1
        is_a_helper = flow.inserted[name] < total / 2
        return is_a_stranger + is_a_helper + (name in flow.commenters) + bool(_TEACHER.search(name))

    if reviewers := {name for name in flow.inserted if name and signs(name) > 1}:
        walk(flow := Flow(reviewers))
    return flow.reading()


class Flow:
    def __init__(self, reviewers: Collection[str] = ()) -> None:
        self.paragraphs: list[Paragraph] = []
        self.warnings: list[str] = []
        self.page: int | None = None
        self.runs = Runs()
        self.commenters: set[str | None] = set()
        self.inserted: Counter[str] = Counter()
        """The characters that each author of tracked changes added."""
        self.inserted_by: str | None = None
        self.deleted_by: str | None = None
        self._reviewers = reviewers
        self._asides: list[Paragraph] = []
        self._deleted: list[str] = []
        self._large_pictures = 0

    def add(self, text: str, look: Look) -> None:
        if self.deleted_by is not None:
            self.inserted[self.deleted_by] += 0
        elif self.inserted_by is not None:
            self.inserted[self.inserted_by] += len(text)
        if self.is_deleted:
            self._deleted.append(text)
        elif self.inserted_by in self._reviewers:
            self.runs.suggest(text)
        else:
            self.runs.add(text, look)

    @property
    def is_deleted(self) -> bool:
        return self.deleted_by is not None and self.deleted_by not in self._reviewers

    @contextmanager
    def change(self, author: str, is_deletion: bool) -> Iterator[None]:
        held = self.inserted_by, self.deleted_by
        self.inserted_by, self.deleted_by = (held[0], author) if is_deletion else (author, held[1])
        yield
        self.inserted_by, self.deleted_by = held
        self._deleted.append(" ")

    def add_picture(self, width: float, height: float) -> None:
        """In points."""
        self._large_pictures += width * height >= _LARGE_PICTURE_POINTS

    def end_paragraph(self, kind: BlockKind = BlockKind.PROSE, indent: float | None = 0, right: float = 0) -> None:
        runs, self.runs = self.runs, Runs()
        if runs.seen.strip():
            kind = BlockKind.CODE if runs.is_typewriter and kind is BlockKind.PROSE else kind
            text = runs.seen.strip("\n").rstrip() if kind is BlockKind.CODE else _tidied(runs.seen)
            self.paragraphs.append(Paragraph(text, kind, indent, self.page, right))
        if runs.hidden:
            self.paragraphs.append(Paragraph(runs.hidden, BlockKind.HIDDEN, page=self.page))
        if runs.suggested:
            self.paragraphs.append(Paragraph(runs.suggested, BlockKind.COMMENT, page=self.page))
        self.paragraphs += self._asides
        self._asides = []

    def add_blocks(self, reading: Reading) -> None:
        """Of an embedded document."""
        self.paragraphs += [Paragraph(block.text, block.kind, page=self.page) for block in reading.blocks]
        self.warnings += reading.warnings

    @contextmanager
    def aside(self, kind: BlockKind | None = None) -> Iterator[None]:
        """A note, a comment or a text box. It follows the paragraph that holds it, and so splits no sentence."""
        held = self.paragraphs, self.runs, self._asides
        self.paragraphs, self.runs, self._asides = [], Runs(), []
        yield
        self.end_paragraph()
        inside = self.paragraphs
        self.paragraphs, self.runs, self._asides = held
        for paragraph in inside:
            paragraph.indent = None
            if kind and paragraph.kind not in (BlockKind.HIDDEN, BlockKind.COMMENT):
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
        inside = [each for each in self.paragraphs[start:] if each.kind not in (*APART, BlockKind.TABLE)]
        is_prose = is_an_answer(" ".join(each.text for each in inside))
        for paragraph in inside:
            paragraph.kind = paragraph.kind if is_prose else BlockKind.TABLE

    def end_row(self, start: int) -> None:
        """Its cells become one line, unless one of them holds prose."""
        inside = self.paragraphs[start:]
        cells = [each for each in inside if each.kind not in APART]
        if cells and all(each.kind is BlockKind.TABLE for each in cells):
            row = Paragraph("\t".join(each.text for each in cells), BlockKind.TABLE, page=self.page)
            self.paragraphs[start:] = [row, *(each for each in inside if each.kind in APART)]

    def blocks(self) -> list[Block]:
        self.end_paragraph()
        mark_indented(self.paragraphs)
        return [Block(each.kind, each.text, each.page) for each in self.paragraphs]

    def reading(self) -> Reading:
        blocks, warnings = self.blocks(), list(self.warnings)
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
