"""Block quotations in plain text: lines that start with `>`, and indented blocks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..lead_ins import ITEM, is_quoted
from ..normalise import continues

# "> 0.05" is a wrapped comparison, and ">>>" a program's prompt.
_MARKED = re.compile(r" {0,3}>(?!>> |=| ?[\d.]+\d\b)")
_INDENTS = ("  ", "\t")


def find_marked_quotations(lines: Sequence[str]) -> Iterator[range]:
    """A quoted line that was wrapped goes on without its mark. Wrapping never starts a quotation."""
    start = None
    for index, line in enumerate([*lines, ""]):
        if start is None:
            if ">" in line[:4] and _MARKED.match(line) and not (index and _runs_into(lines[index - 1], line)):
                start = index
        elif not line.lstrip().startswith(">") and not _runs_into(lines[index - 1], line):
            yield range(start, index)
            start = None


def find_indented_quotations(lines: Sequence[str]) -> Iterator[range]:
    """A first line's indent looks the same, so a block needs a colon before it or several indented lines."""
    if not any(line.startswith(_INDENTS) for line in lines):
        return
    filled = [index for index, line in enumerate(lines) if line.strip()]
    runs = [list(run) for _, run in groupby(filled, lambda index: lines[index].startswith(_INDENTS))]
    for before, run, after in zip(runs, runs[1:], [*runs[2:], None], strict=False):
        block, lead = [lines[index] for index in run], lines[before[-1]]
        if not block[0].startswith(_INDENTS) or ITEM.match(lead) or any(map(ITEM.match, block)):
            continue
        if after and after[0] == run[-1] + 1 and _runs_into(block[-1], lines[after[0]]):
            continue
        is_wrapped = len(run) > 1 and run[1] == run[0] + 1 and block[1].lstrip()[0].islower()
        is_set_off = is_wrapped and run[0] > before[-1] + 1
        is_introduced = lead.rstrip().endswith(":") and (is_wrapped or (after and len(runs) <= len(filled) / 2 + 2))
        if (is_set_off or is_introduced) and is_quoted(" ".join(block), _last_paragraph(lines, before)):
            yield range(run[0], run[-1] + 1)


def _last_paragraph(lines: Sequence[str], filled: Sequence[int]) -> str:
    start = filled[-1]
    while start > filled[0] and _runs_into(lines[start - 1], lines[start]):
        start -= 1
    return " ".join(lines[start : filled[-1] + 1])


def _runs_into(previous: str, line: str) -> bool:
    return bool(line.strip()) and continues(previous.strip(), line.strip())
