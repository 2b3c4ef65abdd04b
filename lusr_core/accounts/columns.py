"""The columns that posts are ordered or split by."""

import re
from collections.abc import Sequence
from datetime import date

from ..documents.columns import field_name
from ..documents.dates import read_dates
from ..errors import InputError
from .posts import Post

_NAMES_A_DATE = re.compile(r"date|time|created|posted|published|day|month|when")
_MOSTLY = 0.8
_MOST_VALUES = 2000


def cells_of(posts: Sequence[Post], column: str) -> list[str]:
    name = field_name(column)
    if not any(name in post.fields for post in posts):
        raise InputError(f"No text has a column '{column}'. Give the whole name of a column of the corpus itself.")
    return [post.fields.get(name, "") for post in posts]


def dates_of(posts: Sequence[Post], column: str) -> list[date | None]:
    dates = read_dates(cells_of(posts, column))
    if not any(dates):
        raise InputError(f"The column '{column}' holds no dates. Write them as 2024-01-31.")
    return dates


def labels_of(posts: Sequence[Post], column: str) -> list[str]:
    labels = _cells_or_months(posts, column)
    if (values := len(set(labels))) > _MOST_VALUES:
        raise InputError(f"The column '{column}' has {values:,} values. Split by one with {_MOST_VALUES:,} at most.")
    return labels


def _cells_or_months(posts: Sequence[Post], column: str) -> list[str]:
    """Bare numbers may be postcodes or ids, so they are dates only if the column's name says so."""
    cells = cells_of(posts, column)
    filled = list(filter(None, cells))
    if not _NAMES_A_DATE.search(field_name(column)) and all(re.fullmatch(r"[\d.,]+", cell) for cell in filled):
        return cells
    dates = read_dates(cells)
    if sum(map(bool, dates)) < _MOSTLY * len(filled):
        return cells
    return [f"{day:%Y-%m}" if day else "" for day in dates]
