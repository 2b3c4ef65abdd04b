"""A command's inputs as one stream of documents, and as batches that can be taken up again midway."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Self

from ..documents import Document, read_documents
from ..documents.archives import is_clutter
from ..documents.reader import APPLE_BUNDLE, STANDARD_INPUT
from ..documents.roster import Roster
from ..errors import InputError
from .streams import Columns, stream_file

BATCH_DOCUMENTS = 64
BATCH_CHARACTERS = 1_000_000


class InputChanged(InputError):
    """The documents before a position are not those that it was taken from."""


@dataclass(frozen=True)
class Position:
    documents: int = 0
    digest: str = ""
    """Of every document so far."""

    def after(self, document: Document) -> "Position":
        content = json.dumps([self.digest, document.id, document.author, document.reason, document.text])
        return Position(self.documents + 1, hashlib.sha256(content.encode()).hexdigest())


@dataclass(frozen=True)
class DocumentBatch:
    documents: list[Document]
    end: Position


@dataclass(frozen=True)
class Corpus:
    inputs: Sequence[str]
    text_column: str | None = None
    own_files: tuple[Path, ...] = ()
    """What the job itself writes, resolved. In an input folder, they are no part of the corpus."""
    author_column: str | None = None
    streams_json: bool = True
    """If not, JSON Lines and CSV files are read whole and within the limits, which gives their rows the file's hash."""
    other_columns: Sequence[str] = ()
    """Those that a streamed row keeps as its `fields`."""
    piped: Sequence[Document] | None = field(default=None, repr=False)
    """All of its documents, where they could not be read again."""

    def without(self, out: Path) -> Self:
        """For a job that writes `out`."""
        ends = ("", ".partial", ".progress", ".lock", ".progress.partial")
        return replace(self, own_files=tuple(Path(f"{out.resolve()}{end}") for end in ends))

    def rereadable(self) -> Self:
        """For work that takes several passes. What comes through a pipe is then held in memory."""
        return replace(self, piped=list(self.documents())) if has_a_pipe(self.inputs) else self

    def documents(self) -> Iterator[Document]:
        """What `read_documents` gives, and Parquet too, with JSON Lines of any size."""
        if self.piped is not None:
            yield from self.piped
            return
        for given in self.inputs:
            yield from self._read_folder(Path(given)) if _is_folder(given) else self._read_file(given)

    def batches(self, start: Position) -> Iterator[DocumentBatch]:
        """The cuts depend on the documents alone, so that every engine, and a resumed run, makes the same ones."""
        documents, position = self.documents(), Position()
        for document in islice(documents, start.documents):
            position = position.after(document)
        if position != start:
            raise InputChanged
        held: list[Document] = []
        characters = 0
        for document in documents:
            held.append(document)
            position, characters = position.after(document), characters + len(document.text)
            if len(held) == BATCH_DOCUMENTS or characters >= BATCH_CHARACTERS:
                yield DocumentBatch(held, position)
                held, characters = [], 0
        yield DocumentBatch(
            held, position
        )  # even an empty one, whose outcome tells a resumed run the worker's settings

    def listing_digest(self) -> str:
        """Of the files' names and sizes: it shows most changes at once, and in the part that is yet to be read."""
        digest = hashlib.sha256()
        for given in self.inputs:
            for path in self._files(Path(given)):
                digest.update(json.dumps([str(path), path.stat().st_size if path.is_file() else None]).encode())
        return digest.hexdigest()

    def _entries(self, folder: Path) -> list[Path]:
        try:
            found, place = [entry for entry in folder.iterdir() if not is_clutter(entry.name)], folder.resolve()
        except OSError:
            return []
        return sorted(entry for entry in found if place / entry.name not in self.own_files)

    def _files(self, path: Path) -> Iterator[Path]:
        if not _is_folder(str(path)):
            yield path
            return
        for entry in self._entries(path):
            yield from [entry] if entry.is_symlink() else self._files(entry)

    def _read_file(self, path: str) -> Iterator[Document]:
        streamed = stream_file(
            path, Columns(self.text_column, self.author_column, self.other_columns), self.streams_json
        )
        return streamed or read_documents([path], text_column=self.text_column, author_column=self.author_column)

    def _read_folder(self, folder: Path) -> Iterator[Document]:
        entries = self._entries(folder)
        if not entries or folder.suffix.lower() == APPLE_BUNDLE:
            yield from read_documents([folder])  # which says why
            return
        roster = Roster.of_folder(entries)
        for entry in entries:
            if entry.is_file():
                yield from roster.named(self._read_file(str(entry)))
            elif entry.is_symlink() or not entry.is_dir():
                yield Document(str(entry), reason="This is a link or a special file, and was not followed.")
            else:
                yield from map(roster.name, self._read_folder(entry))


def has_a_pipe(inputs: Sequence[str]) -> bool:
    return any(given == STANDARD_INPUT or Path(given).is_fifo() for given in inputs)


def _is_folder(given: str) -> bool:
    return given != STANDARD_INPUT and os.path.isdir(given)
