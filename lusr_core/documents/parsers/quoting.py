"""Block quotations that no style marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from ...text.blocks import APART, BlockKind
from ...text.lead_ins import ITEM, is_quoted
from ...text.quotations import SHORTEST_QUOTATION

_LEAST_INDENT_POINTS = 17


@dataclass
class Paragraph:
    text: str
    kind: BlockKind = BlockKind.PROSE
    indent: float | None = 0
    """Of all its lines, in points. None for a list's item, a hanging paragraph, and one in a cell or a box."""
    page: int | None = None
    right_indent: float = 0


def mark_indented(paragraphs: Sequence[Paragraph]) -> None:
    running = [each for each in paragraphs if each.kind not in APART]
    body = [each for each in running if each.kind is BlockKind.PROSE and len(each.text.split()) >= SHORTEST_QUOTATION]
    margin = min((each.indent for each in body if each.indent is not None), default=0)
    right_margin = min((each.right_indent for each in body), default=0)

    def stands_in(paragraph: Paragraph) -> bool:
        is_plain = paragraph.kind is BlockKind.PROSE and not ITEM.match(paragraph.text)
        return is_plain and paragraph.indent is not None and paragraph.indent >= margin + _LEAST_INDENT_POINTS

    def is_narrowed(paragraph: Paragraph) -> bool:
        """On both sides about equally, unlike a table's column."""
        return paragraph.right_indent - right_margin >= max(
            _LEAST_INDENT_POINTS, ((paragraph.indent or 0) - margin) / 2
        )

    runs = [list(run) for _, run in groupby(running, stands_in)]
    for above, run in pairwise([[Paragraph("")], *runs]):
        # What stands in under a heading or a list's item goes on from it.
        lead = above[-1].text if above[-1].kind is not BlockKind.HEADING and above[-1].indent is not None else ""
        for part, is_narrow in ((run, False), (list(filter(is_narrowed, run)), True)) if stands_in(run[0]) else ():
            if is_quoted(" ".join(each.text for each in part), lead, is_narrow):
                for paragraph in part:
                    paragraph.kind = BlockKind.QUOTATION
