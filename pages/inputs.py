"""Pasted and uploaded text."""

from dataclasses import dataclass
from pathlib import Path

import gradio as gr

from lusr_core.documents import Document
from lusr_core.documents.reader import read_file
from lusr_core.locations import ASSETS

from .work import INSTANT

EXAMPLES = ASSETS / "examples"


def read_uploads(paths: list[str] | None) -> list[Document]:
    return [document for path in paths or [] for document in read_file(path, name=Path(path).name)]


@dataclass(frozen=True)
class TextInputs:
    """A text box that opens with an example, and an upload area."""

    example: str
    pasted: gr.Textbox
    uploads: gr.File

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
        return cls(example, pasted, uploads)

    def documents(self, pasted: str | None, uploads: list[str] | None) -> list[Document]:
        documents = read_uploads(uploads)
        if pasted == self.example:
            return documents or [Document("Example", self.example)]
        if pasted and pasted.strip():
            return [Document("Pasted text", pasted), *documents]
        return documents or [Document("Pasted text")]
