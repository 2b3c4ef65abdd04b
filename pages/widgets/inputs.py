"""Pasted and uploaded text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder

from lusr_core.documents import Document, limits
from lusr_core.documents.reader import read_file
from lusr_core.documents.row_names import named
from lusr_core.errors import InputError
from lusr_core.locations import ASSETS
from lusr_core.progress import Listener, pause, watching

from ..serving.work import INSTANT, Cancelled, Values

EXAMPLES = ASSETS / "examples"
_PASTED = "Pasted text"
_UNREACHED = "The check was cancelled before it finished this text."

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def read_uploads(
    paths: list[str] | None,
    column: str | None = None,
    on_file: Listener = lambda _: None,
    author_column: str | None = None,
    beside: Sequence[Document] = (),
) -> list[Document]:
    """`column` applies only to the files that offer it, so that other tables can be uploaded with them.

    A file gets a number if another upload has its name, or one that the documents `beside` came from.
    """
    documents: list[Document] = []
    taken = {(document.file or "").partition("/")[0] for document in beside}
    for path in paths or []:
        taken.add(name := _free_name(Path(path), taken))
        read = partial(read_file, path, name, author_column=author_column)
        with watching(on_file):
            if not name.lower().endswith(".zip"):  # a zip counts its own files
                pause()
            found = read()
            if any(column in document.columns for document in found):
                found = read(text_column=column)
        documents = within_one_job([*documents, *found])
    return documents


def _free_name(path: Path, taken: set[str]) -> str:
    names = (path.name if number == 1 else f"{path.stem} ({number}){path.suffix}" for number in count(1))
    return next(name for name in names if name not in taken)


def within_one_job(documents: Iterable[Document]) -> list[Document]:
    """Those for which there is no room get a row with the reason."""
    kept, room = [], limits.MAX_APP_CHARACTERS
    reason = (
        f"The app reads at most {limits.MAX_APP_CHARACTERS:,} characters at a time, and had no room for this text. "
        "Give it fewer texts or shorter ones, or use the command line."
    )
    for document in documents:
        fits = len(document.text) <= room
        kept.append(document if fits else replace(document, text="", reason=reason))
        room -= len(document.text) * fits
    return kept


def unreached(documents: Iterable[Document]) -> list[Document]:
    """Those that a cancelled batch did not finish get a row with the reason. No model reads them."""
    return [replace(document, text="", reason=document.reason or _UNREACHED) for document in documents]


def first_shown(documents: Sequence[Document], order: Sequence[int]) -> int:
    """The index of the result to open: a pasted text's, or else the table's first."""
    return 0 if not order or documents[0].id == _PASTED else order[0]


def delete_uploads(paths: list[str]) -> None:
    """At once. Gradio's timer deletes the others."""
    for path in map(Path, paths):
        if path.resolve().is_relative_to(Path(get_upload_folder()).resolve()):
            path.unlink(missing_ok=True)


class ColumnChooser:
    """A menu that appears when a table does not say which of its columns holds the text."""

    def __init__(self, uploads: gr.File | None = None) -> None:
        self.chosen = gr.Dropdown(
            [],
            label="Text column",
            info="The table does not say which column holds the text.",
            interactive=True,
            filterable=False,
            visible=False,
        )
        if uploads:
            uploads.change(self._offer_for_files, [uploads, self.chosen], self.chosen, **INSTANT)

    @staticmethod
    def offer(documents: Iterable[Document], chosen: str | None = None) -> Any:
        columns = list(dict.fromkeys(column for document in documents for column in document.columns))
        return gr.update(choices=columns, value=chosen if chosen in columns else None, visible=bool(columns))

    def _offer_for_files(self, paths: list[str] | None, chosen: str | None) -> Any:
        tables = [path for path in paths or [] if path.lower().endswith(_TABLE_SUFFIXES)]
        return self.offer(read_uploads(tables), chosen)


class OpenDocumentBox:
    """Takes the document that is open in another tab, without a second upload."""

    def __init__(self, desk: gr.State, label: str = "Use the open document instead") -> None:
        self._desk = desk
        self.box = gr.Checkbox(False, label=label, info="The one that you last opened in Detect, Class or Course.")
        self.components = {self.box, desk}

    def documents(self, values: Values) -> list[Document]:
        if values[self.box] and not values[self._desk].document:
            raise InputError("No document is open. Check one in Detect, or choose a row in Class or Course.")
        return [values[self._desk].document] if values[self.box] else []

    def signature(self, values: Values) -> object:
        document = values[self._desk].document
        return values[self.box] and (document, document and document.sha256)


@dataclass(frozen=True)
class TextInputs:
    """A text box that opens with an example, and an upload area."""

    example: str
    pasted: gr.Textbox
    uploads: gr.File
    column: gr.Dropdown
    opened: OpenDocumentBox | None = None

    @classmethod
    def build(cls, label: str, example_file: str, lines: int, desk: gr.State | None = None) -> "TextInputs":
        example = (EXAMPLES / example_file).read_text(encoding="utf-8").strip()
        pasted = gr.Textbox(
            example,
            label=label,
            info="Replace the example, which a language model wrote.",
            placeholder="Paste a text here",
            lines=lines,
            max_lines=lines,
            autoscroll=False,
        )
        # No `file_types`: one refused file would fail the whole upload.
        uploads = gr.File(label="Or upload files: Word, PDF, text, tables, zip", file_count="multiple", height=150)
        uploads.upload(lambda text: "" if text == example else gr.skip(), pasted, pasted, **INSTANT)
        return cls(example, pasted, uploads, ColumnChooser(uploads).chosen, OpenDocumentBox(desk) if desk else None)

    @property
    def components(self) -> set[Any]:
        return {self.pasted, self.uploads, self.column, *(self.opened.components if self.opened else ())}

    @property
    def triggers(self) -> list[Any]:
        return [each.change for each in self.components if not isinstance(each, gr.State)]

    def signature(self, values: Values) -> object:
        """An upload's path holds the hash of its content."""
        opened = self.opened and self.opened.signature(values)
        return opened or (hash(values[self.pasted]), values[self.uploads] or [], values[self.column])

    def read(self, values: Values, on_file: Listener) -> list[Document]:
        """At least one document, unless the reading is cancelled."""
        opened = self.opened.documents(values) if self.opened else []
        try:
            return opened or self.documents(values[self.pasted], values[self.uploads], values[self.column], on_file)
        except Cancelled:
            return []

    def documents(
        self,
        pasted: str | None,
        uploads: list[str] | None,
        column: str | None = None,
        on_file: Listener = lambda _: None,
    ) -> list[Document]:
        documents = list(map(named, read_uploads(uploads, column, on_file)))
        if pasted == self.example:
            return documents or [Document("Example", self.example)]
        if pasted and pasted.strip():
            return within_one_job([Document(_PASTED, pasted), *documents])
        return documents or [Document(_PASTED)]
