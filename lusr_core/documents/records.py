"""A row with named fields, from a table or from JSON, as a document."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from .document import Document

_TEXT_NAMES = ("essay", "essay text", "full text", "content", "body", "answer", "response", "submission")
_AUTHOR_NAMES = ("author", "student", "student name", "name")
_AUTHOR_ID_NAMES = ("author id", "student id")
CHOOSE_COLUMN = "Name it 'text', or choose it: with --text-column, or under Text column in the app."


def field_name(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())


def text_fields(names: Iterable[str], chosen: str | None) -> list[str]:
    """The fields that could hold the text. More than one is ambiguous."""
    names = list(names)
    if chosen:
        return [name for name in names if name == field_name(chosen)]
    return [name for name in names if name == "text"] or [name for name in names if name in _TEXT_NAMES]


def record_document(record: Mapping[str, Any], text_field: str, place: str) -> Document:
    """`place` (the file and line) is the id of a row that has none."""
    given = record.get("id")
    identifier = given if type(given) is int else _printable(given) or place
    author, author_id = _first(record, _AUTHOR_NAMES), _first(record, _AUTHOR_ID_NAMES)
    document = Document(identifier, author=author or author_id, author_id=author_id)
    text = record.get(text_field)
    if not isinstance(text, str):
        return replace(document, reason=f"The row has no text in a '{text_field}' field.")
    return replace(document, text=text, fields={key: record[key] for key in record if key != text_field})


def _first(record: Mapping[str, Any], names: Iterable[str]) -> str | None:
    return next(filter(None, (_printable(record.get(name)) for name in names)), None)


def _printable(value: object) -> str:
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
