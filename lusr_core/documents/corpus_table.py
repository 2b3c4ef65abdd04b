"""A corpus as its owner saved it: every column under its own name, and a guess at what each holds."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..errors import InputError
from . import limits
from .archives import gunzip
from .columns import field_name, text_fields
from .dates import UnclearDates, read_dates
from .decoding import decode
from .document import Document, within_limit
from .formats import binary_format, text_format
from .headers import distinct_names
from .isolation import read_apart
from .json_lines import json_rows
from .tables import body_rows, table_header, without_tags

if TYPE_CHECKING:
    import pandas as pd

_ROWS_SAMPLED = 200
_MOST_CELLS = 10_000_000
_DEEPEST_FIELD = 3
_WHO = "(?:account|author|user|reviewer|commenter|poster|customer|member|writer|sender|profile|channel)"
# The likeliest first. People can share a display name, but not a handle.
_ACCOUNT_NAMES = (
    rf"{_WHO}|(?:.*\W)?(?:user ?name|screen ?name|handle)",
    rf"{_WHO}\W?id",
    rf"{_WHO}\W?(?:display ?)?name|(?:posted )?by|from|e-?mail|(?:display |nick)?name",
)
_DATE_NAME = r".*(?:date|time|created|posted|published|when|day|month).*"
_NUMBERED = re.compile(r" \(column \d+\)$")


@dataclass(frozen=True)
class Columns:
    """The names of those that hold each row's text, account and date."""

    text: str
    account: str | None = None
    date: str | None = None
    day_first: bool | None = None
    """For dates that do not show whether the day or the month is first."""


@dataclass(frozen=True, eq=False)
class CorpusTable:
    name: str
    frame: "pd.DataFrame"
    """Each cell as it was written, by the number of its row in the file."""
    damaged: Mapping[int, str] = field(default_factory=dict)
    """By its number, why a row cannot be trusted."""
    note: str = ""

    @classmethod
    def read(cls, path: Path) -> Self:
        """From CSV, TSV, xlsx or JSON Lines. Raises `InputError` with the cause."""
        limits.check_file_size(path.stat().st_size)
        data = path.read_bytes()
        data = gunzip(data, limits.UnpackBudget()) if data.startswith(b"\x1f\x8b") else data
        kind = binary_format(data)
        text = "" if kind else decode(data) if data else ""
        if not kind and not text.strip():
            raise InputError(f"{path.name} is empty.")
        match kind or text_format(text, path.name):
            case "xlsx":
                sheets = [block.text for block in read_apart("xlsx", data).blocks if block.text.strip('",\r\n')]
                table = cls._of_csv(path.name, max(sheets, key=len, default=""))
                note = f"The workbook has {len(sheets)} sheets, and only the largest was read."
                return replace(table, note=note * (len(sheets) > 1))
            case "json":
                return cls._of_json(path.name, text)
            case "table":
                return cls._of_csv(path.name, text)
            case "text" if table_header(text).fit > 0.9 and table_header(text).separator == "\t":
                return cls._of_csv(path.name, text)
        raise InputError(f"{path.name} is not a table. Give a CSV, xlsx or JSON Lines file with one text a row.")

    @classmethod
    def _of_csv(cls, name: str, text: str) -> Self:
        header = table_header(text)
        written = [cell.strip() for cell in header.cells[: len(header.names)]]
        has_no_header = not header.known and (header.has_a_long_cell or any(read_dates(written, day_first=True)))
        names = distinct_names([""] * len(written) if has_no_header else written)
        rows, damaged, last = {}, {}, len(names) - 1
        for number, cells, reason in body_rows(text, header, has_no_header):
            if reason:
                damaged[number], cells = reason, [*cells[:last], header.separator.join(cells[last:])]
            rows[number] = dict(zip(names, cells, strict=False))
        return cls._of_rows(name, names, rows, damaged)

    @classmethod
    def _of_json(cls, name: str, text: str) -> Self:
        values = json_rows(text)
        rows = {number: dict(_flat(row)) if isinstance(row, dict) else {} for number, row in values}
        damaged = {n: f"Line {n} is not a valid JSON object." for n, row in values if not isinstance(row, dict)}
        return cls._of_rows(name, list(dict.fromkeys(key for row in rows.values() for key in row)), rows, damaged)

    @classmethod
    def _of_rows(cls, name: str, names: list[str], rows: dict[int, dict[str, str]], damaged: dict[int, str]) -> Self:
        import pandas as pd

        if len(rows) == len(damaged) or not names:
            raise InputError(f"{name} has no rows that can be read. {next(iter(damaged.values()), '')}".strip())
        if len(rows) > limits.MAX_ROWS or len(rows) * len(names) > _MOST_CELLS:
            raise InputError(f"{name} has {len(rows):,} rows of {len(names):,} columns. Use `lusr accounts` for it.")
        return cls(name, pd.DataFrame(list(rows.values()), list(rows), names, object).fillna(""), damaged)

    def guess(self) -> Columns:
        """By the columns' names, and by what they hold where the names do not tell."""
        sample = self.frame.iloc[:: len(self.frame) // _ROWS_SAMPLED + 1]
        words = sample.map(lambda cell: len(cell.split())).sum()
        names = {column: field_name(_NUMBERED.sub("", column)) for column in sample if words[column]}
        named = [column for column in names if names[column] in text_fields(names.values(), None)]
        text = words[named or slice(None)].idxmax()
        names.pop(text, None)
        accounts = (column for pattern in _ACCOUNT_NAMES for column in names if re.fullmatch(pattern, names[column]))
        dates = (column for column in names if _holds_dates(names[column], sample[column].tolist()))
        return Columns(text, next(accounts, None), next(dates, None))

    def documents(self, columns: Columns) -> list[Document]:
        """One a row, with the row's number as its id."""
        accounts = self.frame[columns.account].str.strip() if columns.account else [""] * len(self.frame)
        return [
            Document(number, reason=self.damaged[number])
            if number in self.damaged
            else without_tags(within_limit(Document(number, text, account or None)))
            for (number, text), account in zip(self.frame[columns.text].items(), accounts, strict=True)
        ]

    def has_unclear_dates(self, columns: Columns) -> bool:
        try:
            self.dates(replace(columns, day_first=None))
        except InputError as error:
            return isinstance(error, UnclearDates)
        return False

    def dates(self, columns: Columns) -> "pd.Series":
        import pandas as pd

        cells = self.frame[columns.date].drop(list(self.damaged)) if columns.date else pd.Series()
        days = pd.Series(read_dates(cells.tolist(), columns.day_first), cells.index, object)
        if columns.date and days.isna().all():
            example = next((f"has \u201c{cell[:40]}\u201d" for cell in cells if cell.strip()), "is empty")
            raise InputError(f"The column of dates {example}, and no date such as 2024-01-31. Choose another, or none.")
        return pd.to_datetime(days).reindex(self.frame.index)


def _flat(record: Mapping[str, object], within: str = "") -> Iterator[tuple[str, str]]:
    """As text, since pandas would round a long id in a column that has gaps."""
    for key, value in record.items():
        if isinstance(value, dict) and within.count(".") < _DEEPEST_FIELD:
            yield from _flat(value, f"{within}{key}.")
        elif value is None or value != value:  # NaN
            yield within + key, ""
        else:
            yield within + key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _holds_dates(name: str, cells: Sequence[str]) -> bool:
    """A bare number is as likely an id or a price, unless its column says otherwise."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not re.fullmatch(_DATE_NAME, name) and re.fullmatch(r"\d+[.,]?\d*", filled[0]):
        return False
    return any(sum(map(bool, read_dates(filled, order))) > len(filled) / 2 for order in (True, False))
