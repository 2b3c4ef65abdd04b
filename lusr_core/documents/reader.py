"""Walk the inputs, and hand each file to the reader of its format."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from .decoding import MAX_BYTES, decode
from .document import Document
from .json_lines import looks_like_json_lines, read_json_lines
from .tables import read_table

STANDARD_INPUT = "-"

_CLUTTER_PREFIXES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read_document(path: str | Path) -> Document:
    """The one document in a file. Raises `InputError` if it cannot be read, or holds several."""
    first, *others = read_documents([path])
    if others:
        raise InputError(f"{path} holds {len(others) + 1} documents. Use read_documents.")
    if first.reason:
        raise InputError(f"{path}: {first.reason}")
    return first


def read_documents(inputs: Iterable[str | Path] | str | Path, *, text_column: str | None = None) -> Iterator[Document]:
    """Every document in the files, folders or `-`, in order. One that cannot be read has a `reason`."""
    for given in [inputs] if isinstance(inputs, str | Path) else inputs:
        if str(given) != STANDARD_INPUT and os.path.isdir(given):
            yield from _read_folder(Path(given), text_column)
        else:
            yield from read_file(given, text_column=text_column)


def read_file(path: str | Path, name: str | None = None, *, text_column: str | None = None) -> list[Document]:
    """The file's documents: always at least one. `name` replaces the path in their ids."""
    name = (name or str(path)).encode(errors="replace").decode()
    try:
        documents = list(_parse(decode(_read_bytes(path)), name, text_column))
    except InputError as error:
        return [Document(name, reason=str(error))]
    except OSError as error:
        return [Document(name, reason=f"The file cannot be opened: {error.strerror}.")]
    return documents or [Document(name, reason="The file has no rows.")]


def _read_folder(folder: Path, text_column: str | None) -> Iterator[Document]:
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith(_CLUTTER_PREFIXES))
    except OSError as error:
        yield Document(str(folder), reason=f"The folder cannot be opened: {error.strerror}.")
        return
    if not entries:
        yield Document(str(folder), reason="The folder is empty.")
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink():
            yield from _read_folder(entry, text_column)
        elif entry.is_file():
            yield from read_file(entry, text_column=text_column)
        else:  # following a link can loop, and opening a pipe can wait for ever
            yield Document(str(entry), reason="This is a link or a special file, and was not followed.")


def _read_bytes(path: str | Path) -> bytes:
    if str(path) == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with open(path, "rb") as file:
        return file.read(MAX_BYTES + 1)


def _parse(text: str, name: str, text_column: str | None) -> Iterable[Document]:
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if text.strip() and suffix in (".csv", ".tsv"):
        return read_table(text, name, text_column)
    if suffix in (".jsonl", ".ndjson", ".json") or (not suffix and looks_like_json_lines(text)):
        return read_json_lines(text, name, text_column)
    return [Document(name, text)]
