"""Lines rejoined into paragraphs, across columns and pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ....text.blocks import BlockKind
from ....text.layout import typed_kinds
from ..quoting import Paragraph, mark_indented
from .furniture import usual_leading
from .lines import Line, usual_points
from .pages import Page
from .spans import BROKEN
from .tables import aligned_rows, with_labels_apart

_DEEPEST_INDENT = 110
_LEAST_SHIFT = 12
_LONG_LINE_WORDS = 5
_ITEM = re.compile(r"(?:[\u2022\u25e6\u25aa\uf0b7\u25cf]|\d{1,2}[.)]|\[\d{1,3}\])\s")
_ENDS_SENTENCE = re.compile(r"[.!?:\u2026][\"'\u201d\u2019)\]]*$")


@dataclass(frozen=True)
class _Placed:
    line: Line
    page: int
    indent: float
    room: float
    """Between its end and the column's."""
    right_indent: float


def paragraphs_of(pages: Sequence[Page]) -> list[Paragraph]:
    for page in pages:
        page.lines = list(with_labels_apart(page.lines))
    lines = [line for page in pages for line in page.lines]
    body, leading = usual_points(lines), usual_leading(pages)
    _mark_code_and_tables([line for line in lines if line.kind is BlockKind.PROSE and not line.is_field])
    groups: list[list[_Placed]] = []
    for placed in _placed(pages):
        if groups and _goes_on(groups[-1], placed, leading):
            groups[-1].append(placed)
        else:
            groups.append([placed])
    paragraphs = [_paragraph(group, body) for group in groups]
    mark_indented(paragraphs)
    for page in pages:
        if notes := [line for line in page.lines if line.kind is BlockKind.NOTE]:
            paragraphs.append(Paragraph(_joined(notes), BlockKind.NOTE, page=page.number))
    return paragraphs


def _mark_code_and_tables(lines: Sequence[Line]) -> None:
    """Before the lines are joined, which would hide them."""
    typed = sum(len(line.text) for line in lines if line.is_typewriter)
    is_typescript = typed > 0.8 * sum(len(line.text) for line in lines)
    kinds = typed_kinds([line.text for line in lines])
    for index, line in enumerate(lines):
        line.kind = BlockKind.CODE if line.is_typewriter and not is_typescript else kinds.get(index, line.kind)
        if line.kind is BlockKind.NOTE:  # endnotes stay where they are, and are found again with their heading
            line.kind = BlockKind.PROSE
    for line in aligned_rows([line for line in lines if line.kind is not BlockKind.CODE]):
        line.kind = BlockKind.TABLE


def _placed(pages: Sequence[Page]) -> Iterator[_Placed]:
    earlier: list[Line] = []
    for page in pages:
        lines = [line for line in page.lines if line.kind is not BlockKind.NOTE]
        long = [line for line in lines if len(line.text.split()) >= _LONG_LINE_WORDS and not line.is_field]
        # A page can hold nothing but indented text. A facing page's other margins move both its edges.
        shift = max((line.right for line in long), default=0) - max((line.right for line in earlier), default=0)
        known = [*long, *earlier] if shift < _LEAST_SHIFT else long
        lefts = sorted({round(line.left) for line in known})
        for line in lines:
            margin = next((left for left in lefts if line.left - _DEEPEST_INDENT < left < line.left + 1), line.left)
            ends = [other.right for other in long if abs(other.left - line.left) < _DEEPEST_INDENT] or [line.right]
            widest = max(other.right for other in (line, *known) if abs(other.left - line.left) < _DEEPEST_INDENT)
            same = [other.right for other in long if abs(other.left - line.left) < 2]
            right = max(same) if len(same) > 1 and line.left - margin > 2 else sorted(ends)[int(0.9 * (len(ends) - 1))]
            yield _Placed(
                line,
                page.number,
                line.left - margin,
                (right - line.right) / max(1, right - margin),
                widest - line.right,
            )
        earlier = long


def _goes_on(group: Sequence[_Placed], placed: _Placed, leading: float) -> bool:
    last, above, line = group[-1], group[-1].line, placed.line
    if line.kind is not above.kind or line.is_field or above.is_field or line.kind is BlockKind.TABLE:
        return False
    if line.kind is BlockKind.CODE or above.text.endswith(BROKEN):
        return True
    ends_sentence = _ENDS_SENTENCE.search(above.text) is not None
    moves = abs(placed.indent - last.indent) > line.points
    if line.text[0].islower() and not (ends_sentence and moves and len(group) > 1):
        return True
    is_spaced = placed.page == last.page and line.depth - above.depth > 1.25 * max(leading, line.points)
    if (
        is_spaced
        or abs(line.points - above.points) > 1
        or (_ITEM.match(line.text) and (ends_sentence or "\t" in line.text))
    ):
        return False
    if moves and (len(group) > 1 or (ends_sentence and placed.indent > last.indent)):
        return False
    # A line that had room for the next word ends its paragraph.
    next_word = (len(line.text.split()[0]) + 1) / max(len(above.text), len(line.text))
    return last.room < (next_word + 0.05 if ends_sentence else max(0.25, next_word))


def _paragraph(group: Sequence[_Placed], body: float) -> Paragraph:
    first, lines = group[0], [placed.line for placed in group]
    if first.line.kind is not BlockKind.PROSE:
        return Paragraph("\n".join(line.text for line in lines).replace(BROKEN, "-"), first.line.kind, page=first.page)
    kind = BlockKind.HEADING if first.line.points > body + 1 and len(group) < 4 else BlockKind.PROSE
    indents = [placed.indent for placed in group]
    # One line's indent may be a first line's, and centred lines have no one indent.
    is_block = len(group) > 1 and max(indents[1:]) - min(indents[1:]) < 3
    hangs = is_block and indents[1] > indents[0] + 3
    # Any ragged line falls short of the margin, but only in a narrower block would the next word have fitted.
    short = (one.right_indent - _first_word_points(below.line) for one, below in pairwise(group))
    right = max(0, min(max(short, default=0), *(placed.right_indent for placed in group)))
    return Paragraph(_joined(lines), kind, None if hangs else min(indents) if is_block else 0, first.page, right)


def _first_word_points(line: Line) -> float:
    return (line.right - line.left) * (len(line.text.partition(" ")[0]) + 1) / len(line.text)


def _joined(lines: Sequence[Line]) -> str:
    pieces = []
    for line in lines[:-1]:
        text = line.text
        is_broken = re.search(rf"(?:{BROKEN}|[^\W\d][-\u00ad\u2010])$", text)
        pieces.append(
            text[:-1] + BROKEN if is_broken else text if re.search(r"\w[\u2013\u2014]$", text) else f"{text} "
        )
    return "".join([*pieces, lines[-1].text]).replace("\t", " ")
