"""Pasted and uploaded text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder

from lusr_core.documents import Document, limits
from lusr_core.documents.reader import read_file
from lusr_core.locations import ASSETS

from ..serving.work import INSTANT

EXAMPLES = ASSETS / "examples"

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def read_uploads(
    paths: list[str] | None,
    column: str | None = None,
    on_file: Callable[[], None] | None = None,
    author_column: str | None = None,
) -> list[Document]:
    """`column` applies only to the files that offer it, so that other tables can be uploaded with them."""
    documents: list[Document] = []
    for path in paths or []:
        read = partial(read_file, path, Path(path).name, author_column=author_column, on_file=on_file)
        found = read()
        if any(column in document.columns for document in found):
            found = read(text_column=column)
        documents = within_one_job([*documents, *found])
    return documents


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


@dataclass(frozen=True)
class TextInputs:
    """A text box that opens with an example, and an upload area."""

    example: str
    pasted: gr.Textbox
    uploads: gr.File
    column: gr.Dropdown

    @classmethod
    def build(cls, label: str, example_file: str, lines: int) -> "TextInputs":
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
        return cls(example, pasted, uploads, ColumnChooser(uploads).chosen)

    def documents(self, pasted: str | None, uploads: list[str] | None, column: str | None = None) -> list[Document]:
        documents = read_uploads(uploads, column)
        if pasted == self.example:
            return documents or [Document("Example", self.example)]
        if pasted and pasted.strip():
            return within_one_job([Document("Pasted text", pasted), *documents])
        return documents or [Document("Pasted text")]
