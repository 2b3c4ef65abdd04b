"""A page's spans as lines, placed as they are read: from the top left, however the page is turned."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ....text.blocks import BlockKind
from ..look import Look
from ..runs import Runs
from .spans import CELL_GAP, Box, Span

_SAME_LINE = 0.7
_SMALLER = 0.88
_NOTE_NUMBER = re.compile(r"\d{1,3}|[*\u2020\u2021]+")


@dataclass
class Line:
    text: str
    left: float
    right: float
    depth: float
    """Of its baseline, from the top of the page."""
    points: float
    kind: BlockKind = BlockKind.PROSE
    is_typewriter: bool = False
    is_artifact: bool = False
    is_field: bool = False
    opening_mark: str = ""
    """A raised number that it starts with."""
    marks: frozenset[str] = frozenset()
    """The raised numbers within it."""
    stops: tuple[tuple[float, float], ...] = ()
    """Where each later piece of it starts, and the gap before that."""


@dataclass(frozen=True)
class Frame:
    """Turns a page's own coordinates into those of its reader."""

    page: Box
    degrees: int

    def across(self, box: Box) -> tuple[float, float]:
        edges = sorted(self._turned(*corner)[0] for corner in (box[:2], box[2:]))
        return edges[0], edges[1]

    def depth(self, point: tuple[float, float]) -> float:
        return max(self._turned(*corner)[1] for corner in (self.page[:2], self.page[2:])) - self._turned(*point)[1]

    @property
    def height(self) -> float:
        return max(self.depth(self.page[:2]), self.depth(self.page[2:]))

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        cosine, sine = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        return x * cosine + y * sine, y * cosine - x * sine


def usual_points(pieces: Iterable[Span | Line]) -> float:
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes[round(piece.points * 2) / 2] += len(piece.text)
    return sizes.most_common(1)[0][0] if sizes else 12


def lines_of(spans: Sequence[Span], frame: Frame) -> list[Line]:
    """Of spans that show, in the order in which they are drawn."""
    rows: list[list[Span]] = []
    tallest = None
    for span in spans:
        if tallest and _is_beside(span, tallest, rows[-1][0], frame):
            rows[-1].append(span)
            tallest = max(tallest, span, key=lambda each: each.points)
        else:
            rows.append([span])
            tallest = span
    # Letters from a second font can be drawn after the rest of their line.
    ordered = [sorted(row, key=lambda span: frame.across(span.box)[0]) for row in rows]
    return [_line(row, frame) for row in _with_drop_caps(ordered)]


def _is_beside(span: Span, tallest: Span, first: Span, frame: Frame) -> bool:
    rise = abs(frame.depth(span.origin) - frame.depth(tallest.origin))
    size = min(max(span.points, tallest.points), 1.6 * min(span.points, tallest.points))
    return rise < _SAME_LINE * size and frame.across(span.box)[1] > frame.across(first.box)[0] - size


def _with_drop_caps(rows: list[list[Span]]) -> list[list[Span]]:
    joined: list[list[Span]] = []
    for row in rows:
        cap = joined[-1][0] if joined and len(joined[-1]) == 1 else None
        if cap and re.fullmatch(r"\W?[A-Z]\s*", cap.text) and cap.points > 1.8 * row[0].points:
            row[0].text = cap.text.strip() + row[0].text
            row[0].box = (cap.box[0], *row[0].box[1:])
            joined.pop()
        joined.append(row)
    return joined


def _line(row: Sequence[Span], frame: Frame) -> Line:
    points = usual_points(row) if len(row) > 1 else row[0].points
    depth = frame.depth(min(row, key=lambda span: abs(span.points - points)).origin)
    edges = [frame.across(span.box) for span in row]
    runs, raised = Runs(), []
    for index, span in enumerate(row):
        is_raised = span.points < _SMALLER * points and frame.depth(span.origin) < depth - 0.15 * points
        raised.append(span.text.strip() if is_raised and _NOTE_NUMBER.fullmatch(span.text.strip()) else "")
        gap = edges[index + 1][0] - edges[index][1] if index + 1 < len(row) else 0
        is_drop_cap = index == 0 and span.points > 1.8 * points and len(span.text.strip()) == 1
        runs.add(span.text.strip() if is_drop_cap else span.text, Look(is_raised=is_raised))
        if gap > CELL_GAP * points:
            runs.close_up()
            runs.add("\t", Look())
        elif (gap > 0.25 * points and not is_drop_cap) or (index == 0 and raised[0]):
            runs.add(" ", Look())
    return Line(
        re.sub(" +", " ", runs.seen).strip(),
        min(left for left, _ in edges),
        max(right for _, right in edges),
        depth,
        points,
        is_typewriter=all(span.is_typewriter for span in row),
        is_artifact=all(span.is_artifact for span in row),
        opening_mark=raised[0],
        marks=frozenset(filter(None, raised[1:])),
        stops=tuple((after[0], after[0] - before[1]) for before, after in pairwise(edges)),
    )
