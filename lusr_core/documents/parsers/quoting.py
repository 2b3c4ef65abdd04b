"""Block quotations that only an indent marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ...text.blocks import BlockKind
from ...text.quotations import SHORTEST_QUOTATION

_LEAST_INDENT_POINTS = 17
_ITEM = re.compile(r"(?:[-*\u2022\u25e6\u25aa\uf0b7]|\(?\w{1,3}[.)])\s")


@dataclass
class Paragraph:
    text: str
    kind: BlockKind = BlockKind.PROSE
    indent: float | None = 0
    """Of all its lines, in points. None for a list's item, a hanging paragraph, and one in a cell or a box."""
    page: int | None = None


def mark_indented(paragraphs: Sequence[Paragraph]) -> None:
    """Prose that stands in from the prose before it is quoted, unless it answers a question or goes on from an item."""
    running = [each for each in paragraphs if each.kind not in (BlockKind.NOTE, BlockKind.HIDDEN)]
    margins = (each.indent for each in running if each.kind is BlockKind.PROSE and _is_long([each]))
    margin = min((indent for indent in margins if indent is not None), default=0)

    def stands_in(paragraph: Paragraph) -> bool:
        is_plain = paragraph.kind is BlockKind.PROSE and not _ITEM.match(paragraph.text)
        return is_plain and paragraph.indent is not None and paragraph.indent >= margin + _LEAST_INDENT_POINTS

    before: Paragraph | None = None
    for is_indented, group in groupby(running, stands_in):
        run = list(group)
        if is_indented and _is_long(run) and (before is None or not _asks_or_lists(before)):
            for paragraph in run:
                paragraph.kind = BlockKind.QUOTATION
        before = run[-1]


def _is_long(paragraphs: Sequence[Paragraph]) -> bool:
    return sum(len(paragraph.text.split()) for paragraph in paragraphs) >= SHORTEST_QUOTATION


def _asks_or_lists(paragraph: Paragraph) -> bool:
    if paragraph.kind not in (BlockKind.PROSE, BlockKind.HEADING):
        return False
    return paragraph.indent is None or paragraph.text.endswith("?") or bool(_ITEM.match(paragraph.text))
