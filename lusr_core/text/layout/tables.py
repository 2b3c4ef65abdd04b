"""Tables that are typed with bars, tabs or spaces."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

_LIST_MARKER = re.compile(r"^\s*(?:\(?\w{1,3}[.)]|\[\d+\]|[^\w\s|])\s+")
_GAP = re.compile(r"\s*\t\s*|(?<![.!?\s]) {3,}")
_NUMBER = re.compile(r"[-+\u2212(<$\u00a3\u20ac]?\.?\d[\d.,:/]*[%)*]*")
_DIGIT = re.compile(r"\d")
_LONGEST_CELL = 15
# Verse and carelessly typed prose have runs of spaces too.
_LONGEST_SPACED_CELL = 5
_LONGEST_ROW = 200


def find_tables(lines: Sequence[str]) -> Iterator[range]:
    filled = [index for index, line in enumerate(lines) if line and not line.isspace()]
    before = None
    for is_row, group in groupby(filled, lambda index: _cells(lines[index]) > 0):
        run = list(group)
        if is_row and _is_table([lines[index] for index in run]):
            has_header = before is not None and _heads(lines[before], lines[run[0]])
            yield range(before if before is not None and has_header else run[0], run[-1] + 1)
        before = run[-1]


def _cells(line: str) -> int:
    """0 for a line that is no row, and 1 for a rule between rows."""
    if "|" in line and (line.lstrip()[0] == "|" or (" | " in line and len(line) <= _LONGEST_ROW)):
        return line.strip(" |").count("|") + 1
    if len(line) > _LONGEST_ROW:
        return 0
    if ("--" in line or "==" in line) and not line.strip(" |+:-="):
        return 1
    if "\t" in line or "   " in line:
        cells = _GAP.split(_LIST_MARKER.sub("", line).strip())
        longest = _LONGEST_CELL if "\t" in line else _LONGEST_SPACED_CELL
        if len(cells) > 1 and all(len(cell.split()) <= longest for cell in cells) and not _is_a_sentence(cells):
            return len(cells)
    return _numeric_cells(line) if _DIGIT.search(line) else 0


def _is_a_sentence(cells: Sequence[str]) -> bool:
    """With stray tabs in it. Its pieces run on in lower case, and it ends as a sentence does."""
    runs_on = any(cell[:1].islower() for cell in cells[1:])
    return runs_on and cells[-1].rstrip("\"')").endswith((".", "!", "?", ":", ",", ";"))


def _numeric_cells(line: str) -> int:
    cells = line.split() if " " in line.strip() else re.split("[,;]", line)
    numbers = sum(_NUMBER.fullmatch(cell) is not None for cell in cells)
    return len(cells) if numbers >= max(2, len(cells) / 2) and not line.rstrip().endswith((".", ",")) else 0


def _is_table(rows: Sequence[str]) -> bool:
    """Two short rows of two cells are as likely a name and a date above an essay."""
    widths = [width for width in map(_cells, rows) if width > 1]
    return len(widths) >= 3 or (len(widths) == 2 and (widths[0] == widths[1] > 2 or len(rows) > 2))


def _heads(line: str, first_row: str) -> bool:
    """A row of bare numbers has its column names above it, with nothing else to show that they are."""
    if "|" in first_row or "\t" in first_row or not _numeric_cells(first_row) or line.rstrip()[-1] in '.:!?"':
        return False
    return _cells(first_row) <= len(re.split(r"[\s,;]+", line.strip())) <= 2 * _cells(first_row)
