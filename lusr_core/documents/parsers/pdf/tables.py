"""Tables that their gaps alone do not show: those with close columns, and those whose cells wrap."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from ....text.blocks import BlockKind
from ....text.lead_ins import ITEM
from ....text.screening import is_an_answer
from .lines import Line

_FEWEST_ROWS = 3
_LONGEST_ROW_WORDS = 12
_MARKER_WIDTH = 1.4
_LEAST_GAP = 0.7


def aligned_rows(lines: Sequence[Line]) -> Iterator[Line]:
    """Short lines in a run, which each start a piece of text at one place."""
    run: list[Line] = []
    shared: set[int] = set()
    for line in [*lines, None]:
        own = _stops(line) if line else set()
        if line and shared & own:
            run.append(line)
            shared &= own
            continue
        gaps = (gap / row.points for row in run for start, gap in row.stops if round(start) in shared)
        if len(run) >= _FEWEST_ROWS and max(gaps) > _LEAST_GAP:
            yield from run
        run, shared = [line] if line else [], own


def with_labels_apart(lines: Sequence[Line]) -> Iterator[Line]:
    """Where a row's last cell goes on below, its first line is parted from the cells before it."""
    for line, below in zip_longest(lines, lines[1:]):
        label, _, cell = line.text.rpartition("\t")
        wraps = below and "\t" not in below.text and any(abs(start - below.left) < 2 for start, _ in line.stops)
        if label and wraps and not ITEM.fullmatch(f"{label} ") and is_an_answer(f"{cell} {below.text}"):
            yield replace(line, text=label, right=below.left, kind=BlockKind.TABLE, stops=())
            yield replace(line, text=cell, left=below.left, stops=())
        else:
            yield line


def _stops(line: Line) -> set[int]:
    """A list's text starts at one place too, but close to its marker."""
    if len(line.text.split()) > _LONGEST_ROW_WORDS:
        return set()
    after_marker = line.left + _MARKER_WIDTH * line.points
    return {round(start) for start, gap in line.stops if start - gap > after_marker and gap > line.points / 5}
