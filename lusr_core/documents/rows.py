"""The rows of a CSV or TSV file. A damaged row costs no other, and none of its lines is taken for a row."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from .limits import MAX_FILE_BYTES

_LINES_A_CELL = 200


def read_rows(text: str, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Numbered rows, None for one that is malformed."""
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.StringIO(text, newline="")
    number = 0
    while True:
        start = lines.tell()
        number += 1
        try:
            yield number, next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            lines.seek(start)
            yield number, _with_stray_marks(lines, separator)


def _with_stray_marks(lines: io.StringIO, separator: str) -> list[str] | None:
    """A row whose quoted cell holds quotation marks that were not doubled, as scripts and hand edits leave them."""
    edge = re.escape(separator)
    row = lines.readline()
    after_first = lines.tell()
    for line in islice(iter(lines.readline, None), _LINES_A_CELL):
        if row.count('"') % 2 == 0 or not line or re.search(rf'{edge}"\w', line):
            lines.seek(lines.tell() - len(line))
            break
        row += line
    found = re.fullmatch(rf'((?:[^"\r\n]*{edge})?) *"(.*)"((?:{edge}[^"\r\n]*)?)\s*', row, re.DOTALL)
    if row.count('"') % 2:
        lines.seek(after_first)
    if row.count('"') % 2 or not found or f'"{separator}"' in found[2]:
        return None
    return [*found[1].split(separator)[:-1], found[2], *found[3].split(separator)[1:]]
