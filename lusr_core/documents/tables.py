"""CSV and TSV: one text a row, under a header that names the text column."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from ..errors import InputError
from .document import Document
from .limits import MAX_FILE_BYTES
from .records import CHOOSE_COLUMN, field_name, record_document, text_fields

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED = 30
_LONGEST_NAME = 60


def read_table(text: str, name: str, text_column: str | None) -> Iterator[Document]:
    csv.field_size_limit(MAX_FILE_BYTES)
    separator, header_number, header = _find_header(text, text_column)
    candidates = text_fields(header, text_column)
    if len(candidates) > 1:
        raise InputError(f"Several columns could hold the text: {', '.join(candidates)}. Which is it? {CHOOSE_COLUMN}")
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
        first = min(openings, key=lambda opening: (opening[1], -len(opening[2])))[2] if openings else []
        found = ", ".join(name[:30] for name in first[:12])
        wanted = f"'{text_column}'" if text_column else "for the text"
        raise InputError(f"The table has no column {wanted}; its first row has: {found}. {CHOOSE_COLUMN}")
    # A title such as "Essay" has one name where the header has several. A line of prose is no row of names.
    return min(headers, key=lambda header: (max(map(len, header[2])) > _LONGEST_NAME, len(header[2]) == 1, header[1]))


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
