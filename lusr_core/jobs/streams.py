"""JSON Lines, Parquet and large CSV files, read a row at a time. The limits on size and rows do not apply."""

import codecs
import csv
import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..documents import Document, limits
from ..documents.columns import chosen_columns, field_name, text_fields
from ..documents.decoding import decode
from ..documents.headers import Header, find_header
from ..documents.json_lines import looks_like_json_lines
from ..documents.reader import STANDARD_INPUT
from ..documents.records import is_of_the_writer, record_document
from ..documents.tables import without_tags
from ..errors import InputError
from ..extras import require

# Room for the longest text with every character escaped.
MAX_LINE_BYTES = 12 * limits.MAX_CHARACTERS

_JSON_NAME = re.compile(r"(?:^[^.]*|\.jsonl?|\.ndjson)(?:\.gz)?$", re.IGNORECASE)
_TABLE_NAME = re.compile(r"\.[ct]sv(?:\.gz)?$", re.IGNORECASE)
_OPEN_OBJECT = re.compile(r'\{ *"[^"\r\n]*" *:[^\r\n]*')
_HEAD_BYTES = 2**16
_PARQUET_ROWS = 64
_DAMAGE = (OSError, EOFError, zlib.error)


class Columns(NamedTuple):
    text: str | None = None
    author: str | None = None
    others: Sequence[str] = ()


def stream_file(path: str, columns: Columns, with_text: bool = True) -> Iterator[Document] | None:
    """The file's rows, or None if it is for the ordinary readers."""
    name = path.encode(errors="replace").decode()
    try:
        head = _head(path)
    except _DAMAGE:
        return None
    suffix = Path(path).suffix.lower()
    if path != STANDARD_INPUT and (suffix == ".parquet" or head.startswith(b"PAR1\x15")):
        rows = _or_no_rows(_parquet(path, name, columns), name)
    elif with_text and _JSON_NAME.search(Path(path).name) and _has_an_object_a_line(head):
        rows = _json_lines(path, name, columns)
    elif with_text and _TABLE_NAME.search(path) and (header := _header_of_a_large_table(path, head, columns)):
        rows = _table(path, name, header, columns)
    else:
        return None
    return rows if path == STANDARD_INPUT else (replace(row, file=name) for row in rows)


def _head(path: str) -> bytes:
    """Looking must use nothing up: a pipe can be read only once."""
    if path == STANDARD_INPUT:
        return sys.stdin.buffer.peek(_HEAD_BYTES) if isinstance(sys.stdin.buffer, io.BufferedReader) else b""
    if not Path(path).is_file():
        return b""
    with _unpacked(path) as file:
        return file.read(_HEAD_BYTES)


@contextmanager
def _unpacked(path: str) -> Iterator[Any]:
    if path == STANDARD_INPUT:
        yield sys.stdin.buffer
        return
    with open(path, "rb") as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def _has_an_object_a_line(head: bytes) -> bool:
    """Not so in a JSON array, in an indented object, or in UTF-16."""
    text = head.removeprefix(codecs.BOM_UTF8).decode("latin-1").strip()
    if text.startswith(("[", "{\n", "{\r")):
        return False
    return looks_like_json_lines(text.replace("\r", "\n")) or bool(_OPEN_OBJECT.fullmatch(text))


def _json_lines(path: str, name: str, columns: Columns) -> Iterator[Document]:
    number = 0
    try:
        for number, line in enumerate(_lines(path), start=1):
            if line is None:
                reason = f"Line {number} holds more than {MAX_LINE_BYTES // limits.MEGABYTE} MB. Split its text."
                yield Document(f"{name}:{number}", reason=reason)
            elif line.strip():
                yield _line_document(line, name, number, columns)
    except _DAMAGE as error:
        yield Document(name, reason=f"The file cannot be read past line {number}: {error}.")


def _lines(path: str) -> Iterator[bytes | None]:
    """None for a line that is too long to hold."""
    with _unpacked(path) as file:
        # Latin-1 keeps every byte, and text mode knows all three line endings.
        text = io.TextIOWrapper(file, encoding="latin-1")
        try:
            while line := text.readline(MAX_LINE_BYTES):
                is_whole = len(line) < MAX_LINE_BYTES or line.endswith("\n")
                yield line.encode("latin-1") if is_whole else None
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_LINE_BYTES)
        finally:
            text.detach()  # or it would close standard input


def _line_document(line: bytes, name: str, number: int, columns: Columns) -> Document:
    try:
        row = json.loads(decode(line), strict=False)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        return Document(f"{name}:{number}", reason=f"Line {number} is not a valid JSON object.")
    return _row_document(row, f"{name}:{number}", columns)


def _row_document(row: Mapping[str, Any], place: str, columns: Columns) -> Document:
    record = {field_name(key): value for key, value in row.items()}
    fields = text_fields(record, columns.text)
    text_field = fields[0] if len(fields) == 1 else field_name(columns.text or "text")
    found = record_document(record, text_field, place, columns.author and field_name(columns.author))
    if len(found.text) > limits.MAX_CHARACTERS:
        reason = f"The text has more than {limits.MAX_CHARACTERS:,} characters. Split it."
        return Document(found.id, author=found.author, reason=reason)
    kept = {name: record[name] for name in map(field_name, columns.others) if name in record}
    return Document(found.id, found.text, found.author, found.reason, kept, found.author_id)


def _header_of_a_large_table(path: str, head: bytes, columns: Columns) -> Header | None:
    """None for a table that the ordinary reader takes, since that mends more kinds of damage, and for UTF-16."""
    header = None if b"\0" in head else find_header(head.decode("utf-8-sig", "replace"), columns.text)
    if not header or Path(path).stat().st_size > limits.MAX_FILE_BYTES:
        return header
    with suppress(*_DAMAGE):
        return header if any(islice(_cells(path, header), limits.MAX_ROWS, None)) else None
    return None


def _cells(path: str, header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """The numbered rows under the header, in Latin-1. None for one that is malformed."""
    lines = ((line or b'"" ').decode("latin-1") for line in _lines(path))
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    for number in count(1):
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if number > header.number and (cells is None or any(cells)):
            yield number, cells


def _table(path: str, name: str, header: Header, columns: Columns) -> Iterator[Document]:
    try:
        columns = _named(header.names, columns)
        _wanted_columns(header.names, columns)
        for number, cells in _cells(path, header):
            if cells is None or any(cells[len(header.names) :]):
                yield Document(
                    f"{name}:{number}", reason=f"Row {number} has a stray quotation mark, or too many cells."
                )
            else:
                row = dict(zip(header.names, map(_decoded, cells), strict=False))
                yield without_tags(_row_document(row, f"{name}:{number}", columns))
    except (InputError, *_DAMAGE) as error:
        yield Document(name, reason=str(error))


def _decoded(cell: str) -> str:
    """What is not UTF-8 is most often what Excel saves on Windows."""
    try:
        return cell.encode("latin-1").decode()
    except UnicodeDecodeError:
        return cell.encode("latin-1").decode("cp1252", "replace")


def _parquet(path: str, name: str, columns: Columns) -> Iterator[Document]:
    require("pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Without these two options, Arrow holds a whole row group, which can be the whole file.
        with open(path, "rb") as raw, pq.ParquetFile(raw, buffer_size=limits.MEGABYTE, pre_buffer=False) as file:
            names = file.schema_arrow.names
            columns = _named(names, columns)
            wanted = _wanted_columns(names, columns)
            number = 0
            for group in range(file.num_row_groups):
                rows = _undamaged(file.iter_batches(_PARQUET_ROWS, [group], wanted, use_threads=False))
                for _ in range(file.metadata.row_group(group).num_rows):
                    number += 1
                    if (row := next(rows, None)) is None:
                        yield Document(f"{name}:{number}", reason=f"The file is damaged at row {number}.")
                    else:
                        yield _row_document(row, f"{name}:{number}", columns)
    except InputError as error:
        yield Document(name, reason=str(error))
    except (OSError, pa.ArrowException) as error:
        yield Document(name, reason=f"The file cannot be read as Parquet: {getattr(error, 'strerror', None) or error}")


def _undamaged(batches: Iterator[Any]) -> Iterator[dict[str, Any]]:
    """The rows of a row group, up to any damage. The next group does not depend on it."""
    import pyarrow as pa

    try:
        for batch in batches:
            for index, column in enumerate(batch.columns):  # as bytes, so that one row's bad UTF-8 raises nothing
                if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
                    batch = batch.set_column(index, batch.schema.names[index], column.cast(pa.large_binary()))
            for row in batch.to_pylist():
                yield {key: cell.decode(errors="replace") if type(cell) is bytes else cell for key, cell in row.items()}
    except (OSError, ValueError, pa.ArrowException):
        return


def _wanted_columns(names: list[str], columns: Columns) -> list[str]:
    texts = text_fields(map(field_name, names), columns.text)
    if len(texts) != 1:
        wanted = f"column '{columns.text}'" if columns.text else "one column for the text"
        raise InputError(f"The table has no {wanted}; it has: {', '.join(names[:12])}. Choose with --text-column.")
    # Other columns, such as a page's HTML, can be far larger than the text.
    chosen = ("id", *texts, columns.author, *map(field_name, columns.others))
    return [name for name in names if field_name(name) in chosen or is_of_the_writer(field_name(name))]


def _named(names: list[str], columns: Columns) -> Columns:
    """With the whole names of columns that were chosen by their number or their start."""

    def whole(chosen: str | None) -> str | None:
        found = chosen_columns(list(map(field_name, names)), chosen) if chosen else []
        return found[0] if len(found) == 1 else chosen

    return Columns(whole(columns.text), whole(columns.author), columns.others)


def _or_no_rows(documents: Iterator[Document], name: str) -> Iterator[Document]:
    yield next(documents, Document(name, reason="The file has no rows."))
    yield from documents
