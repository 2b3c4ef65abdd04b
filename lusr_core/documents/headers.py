"""A table's separator and header, which may stand below a title or empty rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from .columns import count_known, field_name, text_fields
from .rows import read_rows

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED = 30
_LONGEST_NAME_WORDS = 12


@dataclass(frozen=True)
class Header:
    separator: str
    number: int
    cells: Sequence[str]
    below: Sequence[Sequence[str]]
    """The next few rows that are not empty."""

    @cached_property
    def written(self) -> list[str]:
        return written_names(self.cells)

    @cached_property
    def names(self) -> list[str]:
        return distinct_names(self.written)

    @cached_property
    def known(self) -> int:
        return count_known(self.written)

    @cached_property
    def filled(self) -> int:
        return sum(map(bool, self.written))

    @property
    def fit(self) -> float:
        """The share of the rows below that have several cells, and none beyond its own."""
        widths = [len(written_names(row)) for row in self.below]
        return sum(1 < width <= len(self.written) for width in widths) / max(1, len(widths))

    @property
    def has_a_long_cell(self) -> bool:
        return any(len(name.split()) > _LONGEST_NAME_WORDS for name in self.written)


def distinct_names(names: Sequence[str]) -> list[str]:
    """Where two columns have one name, or a column has none, its number tells which it is."""
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} (column {number})".strip()
        for number, name in enumerate(names, start=1)
    ]


def written_names(cells: Sequence[str]) -> list[str]:
    names = [field_name(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def find_header(text: str, text_column: str | None = None) -> Header | None:
    candidates = []
    for separator in _SEPARATORS:
        rows = [row for row in islice(read_rows(text, separator), _ROWS_SEARCHED) if row[1] and "".join(row[1]).strip()]
        filled = [cells or [] for _, cells in rows]
        own = [Header(separator, rows[at][0], cells, filled[at + 1 :]) for at, cells in enumerate(filled)]
        candidates += [row for at, row in enumerate(own) if not any(_is_under(row, above) for above in own[:at])]

    def likelihood(row: Header) -> tuple[object, ...]:
        is_named = bool(text_fields(row.written, text_column))
        # A title such as "Essay" has one name where the header has several, and "Name: 9B" has no table under it.
        is_wide = row.filled > 1 and (row.fit >= 0.5 or not row.below)
        is_known = is_named or (row.known > 0 and is_wide)
        return is_known, is_wide, row.known, row.filled > 1 and is_named, -row.number, row.filled

    return max(candidates, key=likelihood, default=None)


def _is_under(row: Header, above: Header) -> bool:
    """Whether it is a student's row, although it may hold "Essay" or "Name" as an answer."""
    if above.filled < max(2, row.filled):
        return False
    return above.known >= row.known or (row.has_a_long_cell and row.known < 2)
