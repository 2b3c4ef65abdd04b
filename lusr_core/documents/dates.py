"""A column of dates, as spreadsheets, databases and platforms write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil import parser

from ..errors import InputError

_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?)(?!\d)|$)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_MONTH_NAME = re.compile("(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)
_YEARS = range(1970, 2100)
_LONGEST = 60


class UnclearDates(InputError):
    """Only their owner knows whether the day or the month is first."""


def read_dates(cells: Sequence[object], day_first: bool | None = None) -> list[date | None]:
    """The day that each cell names, in its own time zone, or None.

    Without `day_first`, the column must show whether 01/02/2024 is in January or February.
    """
    written = ["" if cell is None else str(cell).strip().lstrip("'")[:_LONGEST] for cell in cells]
    distinct = list(dict.fromkeys(written))
    order = _shows_day_first(distinct) if day_first is None else day_first
    days = {text: _day(text, order) for text in distinct}
    return [days[text] for text in written]


def _shows_day_first(written: Sequence[str]) -> bool:
    found = [each for each in map(_YEAR_LAST.match, written) if each]
    day_first, month_first = (
        next((each[0] for each in found if int(each[month]) <= 12 < int(each[day]) <= 31), None)
        for day, month in ((1, 3), (3, 1))
    )
    if day_first and month_first:
        raise InputError(f"The dates are in two orders, as in {day_first} and {month_first}. Write all as 2024-01-31.")
    # Dates with points have the day first everywhere.
    unclear = next((each[0] for each in found if int(each[1]) != int(each[3]) and each[2] != "."), None)
    if unclear and not (day_first or month_first):
        raise UnclearDates(
            f"The dates do not show whether {unclear} has the day or the month first. "
            "Write them as 2024-01-31, or choose the order in the app."
        )
    return not month_first


def _day(text: str, day_first: bool) -> date | None:
    with suppress(ValueError, OverflowError):
        if (day := _parsed(text, day_first)) and day.year in _YEARS:
            return day
    return None


def _parsed(text: str, day_first: bool) -> date | None:
    if found := _YEAR_FIRST.match(text):
        return date(int(found[1]), int(found[2]), int(found[3] or 1))
    if found := _YEAR_LAST.match(text):
        day, month = (found[1], found[3]) if day_first else (found[3], found[1])
        year = int(found[4]) if len(found[4]) == 4 else datetime.strptime(found[4], "%y").year
        return date(year, int(month), int(day))
    if found := _NUMBER.fullmatch(text):
        return _of_number(found[1])
    if not _MONTH_NAME.search(text):
        return parser.isoparse(text).date()
    # The parser fills in what is missing, so a year that the cell lacks must be one that is refused.
    return parser.parse(text, default=datetime(1904, 1, 1), ignoretz=True).date()


def _of_number(digits: str) -> date | None:
    """Excel's count of days, 20240131, or Unix time in seconds or milliseconds."""
    match len(digits):
        case 5:
            return (_EXCEL_EPOCH + timedelta(days=int(digits))).date()
        case 8:
            return date.fromisoformat(digits)
        case 10 | 13:
            return (_UNIX_EPOCH + timedelta(seconds=int(digits[:10]))).date()
    return None
