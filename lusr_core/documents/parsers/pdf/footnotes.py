"""Footnotes: numbered lines in smaller type, below the last line of the body."""

import re
from collections.abc import Sequence

from ....text.blocks import BlockKind
from .lines import Line, usual_points
from .pages import Page

_NUMBERED = re.compile(r"(?:\d{1,3}[.)]?|\[\d{1,3}\]|[*\u2020\u2021]+|[\u00b9\u00b2\u00b3\u2070-\u2079]+)\s?[^\d\s.,%]")
_SMALLER = 0.94


def mark_footnotes(pages: Sequence[Page]) -> None:
    body = usual_points(line for page in pages for line in page.lines if line.depth < page.height / 2)
    runs_on = False
    for page in pages:
        marks = {mark for line in page.lines for mark in line.marks}
        notes: list[Line] = []
        for index, line in enumerate(page.lines):
            is_small = line.points < _SMALLER * body and not line.is_field
            starts = line.opening_mark in marks or (is_small and (runs_on or bool(_NUMBERED.match(line.text))))
            if starts and line.kind is not BlockKind.NOTE and (below := _notes_from(page, index)):
                notes += below
                for note in below:
                    note.kind = BlockKind.NOTE
        _drop_typed_marks(page, notes)
        runs_on = bool(notes) and not notes[-1].text.endswith((".", ")", '"', "\u201d"))


def _drop_typed_marks(page: Page, notes: Sequence[Line]) -> None:
    """A note's number that is not raised would join two sentences into one."""
    if numbers := [found[0] for note in notes if (found := re.match(r"\d{1,3}", note.text))]:
        mark = re.compile(rf"(?<=[a-z][.,;!?\"\u201d])(?:{'|'.join(numbers)})(?!\S)")
        for line in page.lines:
            line.text = mark.sub("", line.text)


def _notes_from(page: Page, start: int) -> list[Line]:
    """The lines from there to the foot of the column, if none of them is larger and something stands above them."""
    first = page.lines[start]
    column = [line for line in page.lines if line.left < max(first.right, first.left + 100) and line.right > first.left]
    below = [line for line in column if line.depth >= first.depth]
    if len(below) == len(column) or any(line.points > first.points / _SMALLER or line.is_field for line in below):
        return []
    return below
