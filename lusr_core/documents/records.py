"""A row with named fields, from a table or from JSON, as a document."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from . import columns
from .document import Document

_ADDRESS = re.compile(r"([^@\s]{1,64})@[^@\s]{1,200}")
_NAME_IN_ADDRESS = re.compile(r"([^\W\d_]{2,})[._]([^\W\d_]{2,}(?:-[^\W\d_]+)?)\d*")
# What forms and people write where they have no name or id. It must not make one student of several.
NO_VALUE = frozenset(("", "anonymous", "n/a", "none", "nan", "null", "-", "?"))
_OF_THE_WRITER = frozenset(
    (*columns.FULL_NAMES, *columns.FIRST_NAMES, *columns.LAST_NAMES, *columns.IDS, *columns.EMAILS)
)


def record_document(
    record: Mapping[str, Any], text_field: str, place: str, author_field: str | None = None
) -> Document:
    """`place` (the file and line) is the id of a row that has none."""
    given = record.get("id")
    identifier = given if type(given) is int else printable_cell(given) or place
    about = {
        columns.meaning(name): printable_cell(value)
        for name, value in reversed(list(record.items()))
        if name != text_field and is_of_the_writer(name) and printable_cell(value)
    }
    address = next(filter(_ADDRESS.fullmatch, (about.get(name, "").lower() for name in columns.EMAILS)), None)
    author_id = _first(about, columns.IDS) or address
    name = printable_cell(record.get(author_field)) if author_field else _name(about) or (address and _name_in(address))
    document = Document(identifier, author=name or author_id, author_id=author_id)
    text = record.get(text_field)
    if not isinstance(text, str):
        return replace(document, reason=f"The row has no text in a '{text_field}' field.")
    return replace(document, text=text, fields={key: record[key] for key in record if key != text_field})


def is_of_the_writer(field: str) -> bool:
    return columns.meaning(field) in _OF_THE_WRITER


def _name(about: Mapping[str, str]) -> str | None:
    whole = next(filter(None, map(about.get, columns.FULL_NAMES)), None)
    first, last = (
        next(filter(None, map(about.get, names)), None) for names in (columns.FIRST_NAMES, columns.LAST_NAMES)
    )
    if whole and (first or not last or last in whole):
        return whole
    # Beside "Surname", "Name" holds the first name.
    return " ".join(filter(None, (first or whole, last))) or None


def _name_in(address: str) -> str:
    found = _NAME_IN_ADDRESS.fullmatch(address.partition("@")[0])
    return " ".join(found.groups()).title() if found else address


def _first(about: Mapping[str, str], names: Iterable[str]) -> str | None:
    return next((about[name] for name in names if about.get(name, "").lower() not in NO_VALUE), None)


def printable_cell(value: object) -> str:
    is_missing = value is None or value != value  # NaN is how pandas writes an empty cell
    return "" if is_missing else str(value).strip().encode(errors="replace").decode()
