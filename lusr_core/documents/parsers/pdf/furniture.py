"""Running headers, footers and page numbers."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ....text.screening import reads_as_sentences
from .lines import Line, usual_points
from .pages import Page
from .spans import BROKEN

_MARGIN_LINES = 3
_MARGIN_SHARE = 0.125
_NARROW_MARGIN_POINTS = 60
_INCH = 72
_FULL_LINE = 0.75
_PAGE_NUMBER = re.compile(r"\W*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?\W*", re.IGNORECASE)
_ENDS_SENTENCE = re.compile(r"[.!?:\u2026][\"'\u201d\u2019)\]]*$")
_NOTE = re.compile(r"(?:\d{1,3}\.?|[*\u2020]) ?\D.*[.)\d]$")


def drop_furniture(pages: Sequence[Page]) -> None:
    # A printer's job line is white, and stands in the margin of every page.
    is_stamped = len(pages) > 1 and all(page.hidden_in_margins for page in pages)
    for page in pages:
        if not is_stamped or reads_as_sentences(page.hidden_in_margins):
            page.hidden = f"{page.hidden} {page.hidden_in_margins}".strip()
    lines = [line for page in pages for line in page.lines if not line.is_field]
    if not lines:
        return
    body = _Body(pages, lines)
    recurring = Counter(shape for page in pages for shape in {_shape(line) for row in _edges(page) for line in row})
    for page in pages:
        dropped: set[int] = set()
        for edge in _edges(page):
            for count in range(len(edge), 0, -1):
                is_set_off = body.is_set_off(edge[:count], page)
                if all(body.is_furniture(line, page, is_set_off, recurring[_shape(line)]) for line in edge[:count]):
                    dropped.update(map(id, edge[:count]))
                    break
        page.lines = [line for line in page.lines if id(line) not in dropped]


def usual_leading(pages: Sequence[Page]) -> float:
    """The distance between two lines of one paragraph."""
    pairs = [pair for page in pages for pair in pairwise(page.lines) if pair[1].depth > pair[0].depth]
    within = [pair for pair in pairs if pair[1].text[:1].islower()] or pairs
    return statistics.median(below.depth - above.depth for above, below in within) if within else 14


class _Body:
    """Where the document's own lines stand, and what they look like."""

    def __init__(self, pages: Sequence[Page], lines: Sequence[Line]) -> None:
        self._points, self._leading, self._pages = usual_points(lines), usual_leading(pages), len(pages)
        widths = sorted(line.right - line.left for line in lines)
        self._width = widths[int(0.8 * (len(widths) - 1))]
        full = [line for line in lines if self._is_full(line)]
        self._left = min((line.left for line in full), default=0)
        flowing = [above for page in pages for above, below in pairwise(page.lines) if self._runs_on(above, below)]
        self._top = min((line.depth for line in flowing), default=0)

    def is_set_off(self, outer: Sequence[Line], page: Page) -> bool:
        """Whether there is more than a line's usual room between these and the rest of the page."""
        rest = [line.depth for line in page.lines if all(line is not each for each in outer)]
        gap = min((abs(depth - outer[-1].depth) for depth in rest), default=page.height)
        return gap > min(1.3 * self._leading, 2.6 * self._points)

    def is_furniture(self, line: Line, page: Page, is_set_off: bool, pages_with_it: int) -> bool:
        from_edge = min(line.depth, page.height - line.depth)
        in_margin = from_edge < _MARGIN_SHARE * page.height
        recurs = pages_with_it >= max(2, self._pages // 3)
        if _PAGE_NUMBER.fullmatch(line.text):
            return in_margin or is_set_off or recurs or line.text.isdecimal()
        if line.is_artifact and in_margin and (is_set_off or not self._is_full(line)):
            return True
        if line.opening_mark or (
            line.points < self._points and line.depth > page.height / 2 and _NOTE.match(line.text)
        ):
            return recurs and not line.opening_mark and not _ENDS_SENTENCE.search(line.text)
        is_outermost = from_edge < _NARROW_MARGIN_POINTS and is_set_off
        if not self._is_prose(line):
            is_running = recurs and (in_margin or is_set_off or any(map(str.isdecimal, line.text)))
            return is_running or (in_margin and self._is_lone_furniture(line, page, is_set_off, is_outermost))
        is_open = not _ENDS_SENTENCE.search(line.text)
        is_numbered = is_open and _has_page_number(line, page)
        has_a_number = is_open and page.number > 1 and re.search(r"^\d{1,3}\s+[A-Z]|\s\d{1,3}$", line.text) is not None
        is_running = is_outermost and (recurs or is_numbered or has_a_number)
        return (is_running or (in_margin and is_set_off and has_a_number and recurs)) and not line.text[0].islower()

    def _is_lone_furniture(self, line: Line, page: Page, is_set_off: bool, is_outermost: bool) -> bool:
        """Of a short line in a margin that no other page repeats."""
        is_numbered, is_smaller = _has_page_number(line, page), line.points < self._points - 0.6
        if line.depth > page.height / 2:
            return is_set_off and (is_numbered or is_outermost or is_smaller)
        stands_right = line.left > self._left + self._width / 2
        if line.depth >= self._top - self._points or line.points > self._points + 0.6:
            return is_numbered and stands_right
        if page.number > 1:
            return is_set_off or is_numbered
        # On the first page a title stands above the body too, but seldom in a margin of an inch.
        return stands_right or is_smaller or (is_outermost and (is_numbered or self._top > _INCH))

    def _is_full(self, line: Line) -> bool:
        return line.right - line.left >= _FULL_LINE * self._width and "\t" not in line.text

    def _runs_on(self, above: Line, below: Line) -> bool:
        return self._is_full(above) and 0 < below.depth - above.depth < 1.2 * self._leading

    def _is_prose(self, line: Line) -> bool:
        if abs(line.points - self._points) > 0.6:
            return False
        return self._is_full(line) or line.text.endswith(BROKEN) or _ENDS_SENTENCE.search(line.text) is not None


def _edges(page: Page) -> tuple[list[Line], list[Line]]:
    """The highest lines and the lowest, each from the outside in."""
    ordered = sorted((line for line in page.lines if not line.is_field), key=lambda line: line.depth)
    return ordered[:_MARGIN_LINES], ordered[::-1][:_MARGIN_LINES]


def _shape(line: Line) -> str:
    return re.sub(r"[\d\s]+", "", line.text)


def _has_page_number(line: Line, page: Page) -> bool:
    """A title page may not be counted."""
    number = f"(?:{page.number}|{page.number - 1})"
    return re.search(rf"(?:^|\s){number}(?: of \d+)?$|^{number}\s*[|\t]", line.text) is not None
