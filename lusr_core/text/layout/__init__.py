"""Structure that is typed, and not marked by a style: it can be in pasted text, and in the prose of any format."""

from collections.abc import Sequence

from ..blocks import BlockKind
from .code import find_fenced_code, find_unfenced_code
from .notes import find_note_lists
from .quoted_lines import find_indented_quotations, find_marked_quotations
from .tables import find_tables

_FINDERS = (
    (BlockKind.CODE, find_fenced_code),
    (BlockKind.QUOTATION, find_marked_quotations),
    (BlockKind.NOTE, find_note_lists),
    (BlockKind.CODE, find_unfenced_code),
    (BlockKind.TABLE, find_tables),
    (BlockKind.QUOTATION, find_indented_quotations),
)


def typed_kinds(lines: Sequence[str]) -> dict[int, BlockKind]:
    """The kind of each line that is not prose, by its index."""
    kinds: dict[int, BlockKind] = {}
    for kind, find in _FINDERS:
        for found in find(lines):
            for index in found:
                kinds.setdefault(index, kind)
    return kinds
