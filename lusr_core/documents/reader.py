"""Walk the inputs, and hand each file to the reader of its format."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from ..errors import InputError
from ..progress import pause
from . import archives, limits
from .columns import ColumnNeeded
from .decoding import decode
from .document import Document, within_limit
from .formats import APPLE_FILE, binary_format, text_format
from .isolation import read_apart
from .json_lines import read_json_lines
from .roster import Roster
from .submissions import as_submission, student_of
from .tables import read_table

STANDARD_INPUT = "-"
# Pages can save a document as a folder.
APPLE_BUNDLE = ".pages"

TABLE_OF_DATA = "This is a table of data, not a text. To check its rows, give it on its own."


def read_document(path: str | Path) -> Document:
    """The one document in the file at `path`. Raises `InputError` if it cannot be read, or holds several."""
    documents = list(read_documents([path]))
    if len(documents) != 1:
        raise InputError(f"{path} holds {len(documents)} documents. Use read_documents.")
    (first,) = documents
    if first.reason:
        raise InputError(f"{path}: {first.reason}")
    return first


def read_documents(
    inputs: Iterable[str | Path] | str | Path, *, text_column: str | None = None, author_column: str | None = None
) -> Iterator[Document]:
    """Every document in the inputs, in order. One that cannot be read has a `reason`.

    Args:
        inputs: Files, folders, zips, or `-` for standard input.
        text_column: The column of a table that holds the text: its name, how that starts, or its number from 1.
        author_column: The column that names the writer, given in the same way.
    """
    for given in [inputs] if isinstance(inputs, str | Path) else inputs:
        if str(given) != STANDARD_INPUT and os.path.isdir(given):
            yield from _read_folder(Path(given), text_column, author_column)
        else:
            yield from read_file(given, text_column=text_column, author_column=author_column)


def read_file(
    path: str | Path,
    name: str | None = None,
    *,
    text_column: str | None = None,
    author_column: str | None = None,
) -> list[Document]:
    """The file's documents. `name` replaces the path in their ids."""
    name = (name or str(path)).encode(errors="replace").decode()
    return _FileReader(text_column, author_column).read(name, partial(_read_bytes, path))


def _read_folder(folder: Path, text_column: str | None, author_column: str | None) -> Iterator[Document]:
    if folder.suffix.lower() == APPLE_BUNDLE:
        yield Document(str(folder), reason=APPLE_FILE)
        return
    try:
        entries = sorted(entry for entry in folder.iterdir() if not archives.is_clutter(entry.name))
    except OSError as error:
        yield Document(str(folder), reason=f"The folder cannot be opened: {error.strerror}.")
        return
    if not entries:
        yield Document(str(folder), reason="The folder is empty.")
    resources = archives.resource_folders(entry.name for entry in entries)
    entries = [entry for entry in entries if f"{entry.name}/" not in resources]
    roster = Roster.of_folder(entries)
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink():
            yield from map(roster.name, _read_folder(entry, text_column, author_column))
        elif entry.is_file():
            yield from roster.named(read_file(entry, text_column=text_column, author_column=author_column))
        else:  # following a link can loop, and opening a pipe can wait for ever
            yield Document(str(entry), reason="This is a link or a special file, and was not followed.")


def _read_bytes(path: str | Path) -> bytes:
    if str(path) == STANDARD_INPUT:
        return sys.stdin.buffer.read(limits.MAX_FILE_BYTES + 1)
    with open(path, "rb") as file:
        return file.read(limits.MAX_FILE_BYTES + 1)


def _refuse_bundle() -> bytes:
    raise InputError(APPLE_FILE)


def _unread(name: str, error: InputError) -> Document:
    return Document(name, reason=str(error), columns=error.columns if isinstance(error, ColumnNeeded) else ())


class _FileReader:
    """Reads one input file, and all that is packed in it."""

    def __init__(self, text_column: str | None, author_column: str | None) -> None:
        self._columns = text_column, author_column
        self._budget = limits.UnpackBudget()

    def read(self, name: str, load: Callable[[], bytes], depth: int = 0) -> list[Document]:
        sha256 = None
        try:
            data = load()
            limits.check_file_size(len(data))
            sha256 = hashlib.sha256(data).hexdigest()
            if data.startswith(b"\x1f\x8b"):
                data = archives.gunzip(data, self._budget)
            kind = binary_format(data)
            if kind == "zip":
                return self._read_zip(name, data, depth)
            documents = self._within_limits(self._parse(name, data, kind, depth > 0)) or [
                Document(name, reason="The file has no rows.")
            ]
        except InputError as error:
            documents = [_unread(name, error)]
        except OSError as error:
            documents = [Document(name, reason=f"The file cannot be opened: {error.strerror}.")]
        placed = (replace(document, sha256=sha256, file=name) for document in documents)
        return list(filter(None, (as_submission(document, name) for document in placed)))

    def _within_limits(self, found: Iterable[Document]) -> list[Document]:
        room = limits.MAX_ROWS - self._budget.rows
        documents = list(islice(found, room + 1))
        if len(documents) > room:
            raise InputError(f"The input holds more than {limits.MAX_ROWS:,} rows. Split it.")
        self._budget.rows += len(documents)
        return list(map(within_limit, documents))

    def _read_zip(self, name: str, data: bytes, depth: int) -> list[Document]:
        if depth >= limits.MAX_NESTING:
            raise InputError(f"Archives are nested more than {limits.MAX_NESTING} deep here. Unpack this one first.")
        archive = archives.open_zip(data)
        members = archives.members(archive, self._budget)
        if not members:
            raise InputError("The archive is empty.")
        documents = []
        bundles = set()
        for path, entry in members.items():
            bundle, is_inside, _ = path.partition(f"{APPLE_BUNDLE}/")
            if is_inside:
                if bundle not in bundles:
                    documents += self.read(f"{name}/{bundle}{APPLE_BUNDLE}", _refuse_bundle)
                bundles.add(bundle)
                continue
            pause()
            documents += self.read(f"{name}/{path}", partial(archives.unpack, archive, entry), depth + 1)
        entries = {f"{name}/{path}": entry for path, entry in members.items()}
        return list(Roster(entries, lambda path: archives.unpack(archive, entries[path])).named(documents))

    def _parse(self, name: str, data: bytes, kind: str | None, is_packed: bool) -> Iterable[Document]:
        text = "" if kind else decode(data)
        kind = kind or text_format(text, name)
        # What a student attaches is one submission, however many rows it has.
        if kind in ("xlsx", "table", "json") and is_packed and student_of(name):
            raise InputError(TABLE_OF_DATA)
        match kind:
            case "text":
                return [Document(name, text)]
            case "xlsx":
                return self._read_sheets(name, [sheet.text for sheet in read_apart(kind, data).blocks])
            case "table":
                return read_table(text, name, *self._columns)
            case "json":
                return read_json_lines(text, name, *self._columns)
        if text:
            limits.check_markup_size(len(data))
        names_its_encoding = not text or kind in ("eml", "odt")
        return [read_apart(kind, data if names_its_encoding else text.encode(errors="replace")).as_document(name)]

    def _read_sheets(self, name: str, sheets: list[str]) -> Iterator[Document]:
        filled = [(number, sheet) for number, sheet in enumerate(sheets, start=1) if sheet.strip('",\r\n')]
        for number, sheet in filled:
            place = f"{name}:sheet {number}" if len(filled) > 1 else name
            try:
                yield from read_table(sheet, place, *self._columns)
            except InputError as error:
                yield _unread(place, error)
