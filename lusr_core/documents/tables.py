"""CSV and TSV: one text a row, under a header that names the text column."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from ..errors import InputError
from .document import Document
from .limits import MAX_FILE_BYTES, check_table_size
from .records import CHOOSE_COLUMN, field_name, record_document, text_fields

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED = 30
_LONGEST_NAME = 60
_COLUMNS_OFFERED = 200


class ColumnNeeded(InputError):
    def __init__(self, problem: str, columns: Sequence[str]) -> None:
        super().__init__(f"{problem} {CHOOSE_COLUMN}")
        self.columns = tuple(dict.fromkeys(filter(None, columns[:_COLUMNS_OFFERED])))


def read_table(text: str, name: str, text_column: str | None) -> Iterator[Document]:
    check_table_size(text)
    csv.field_size_limit(MAX_FILE_BYTES)
    separator, header_number, header = _find_header(text, text_column)
    candidates = text_fields(header, text_column)
    if len(candidates) > 1:
        raise ColumnNeeded(f"Several columns could hold the text: {', '.join(candidates)}. Which is it?", candidates)
    for number, cells in islice(_rows(text, separator), header_number, None):
        place = f"{name}:{number}"
        if cells is None:
            yield Document(place, reason=f"Row {number} has a quotation mark that is stray or never closed.")
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield Document(place, reason=f"Row {number} has more cells than the header. Put its text in quotes.")
        elif any(cell.strip() for cell in cells) and _names(cells) != header:
            yield record_document(dict(zip(header, cells, strict=False)), candidates[0], place)


def _find_header(text: str, text_column: str | None) -> tuple[str, int, list[str]]:
    """The separator, row number and names of the header, which may stand below a title or empty rows."""
    openings = [
        (separator, number, _names(cells))
        for separator in _SEPARATORS
        for number, cells in islice(_rows(text, separator), _ROWS_SEARCHED)
        if cells
    ]
    headers = [opening for opening in openings if text_fields(opening[2], text_column)]
    if not headers:
        first = _likely_header(openings)
        found = ", ".join(name[:30] for name in first[:12])
        wanted = f"'{text_column}'" if text_column else "for the text"
        raise ColumnNeeded(f"The table has no column {wanted}; its first row has: {found}.", first)
    # A title such as "Essay" has one name where the header has several. A line of prose is no row of names.
    return min(headers, key=lambda header: (max(map(len, header[2])) > _LONGEST_NAME, len(header[2]) == 1, header[1]))


def _likely_header(openings: list[tuple[str, int, list[str]]]) -> list[str]:
    """The first row of several names that the next row fits under, which a title is not."""
    filled = [opening for opening in openings if opening[2]]
    fitting = [row for row, below in pairwise(filled) if row[0] == below[0] and len(row[2]) >= len(below[2]) > 1]
    return min(fitting or filled, key=lambda opening: (opening[1], -len(opening[2])))[2] if filled else []


def _names(cells: list[str]) -> list[str]:
    names = [field_name(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Numbered rows, None for a malformed one. Reading goes on from its next line, so no later row is swallowed."""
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
            lines.readline()
            yield number, None
