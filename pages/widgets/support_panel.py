"""The Compare tab's sets of known texts: add, save and remove."""

from functools import cached_property
from typing import Any

import gradio as gr

from lusr_core.documents import Document
from lusr_core.documents.row_names import named
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.match.support import SupportSet, is_support_file
from lusr_core.report.html import notice_html, support_html
from lusr_core.report.templates import render

from ..serving.work import INSTANT, Job, Values, wire_job
from .download import NOTHING_HELD, File, download_button
from .inputs import EXAMPLES, ColumnChooser, read_uploads

_EXAMPLE_SETS = {"Formal assistant": "formal", "Chatty assistant": "chatty"}
_REASONS_IN_AN_ERROR = 5


class KnownTextsPanel:
    """Until a visitor adds a set of their own, the example sets stand in."""

    def __init__(self, examiner: Examiner, own_sets: gr.State) -> None:
        self._examiner = examiner
        self._example_texts = {
            name: read_uploads([str(path) for path in sorted((EXAMPLES / folder).iterdir())])
            for name, folder in _EXAMPLE_SETS.items()
        }
        listed = [{"name": name, "texts": texts} for name, texts in self._example_texts.items()]
        self.own_sets = own_sets
        job = gr.State(Job())
        self.listing = gr.HTML(render("support.html", sets=listed, are_examples=True), elem_id="support-sets")
        with gr.Row(visible=False, equal_height=True) as self._actions:
            self._chosen = gr.Dropdown(label="Set", show_label=False, container=False, interactive=True, scale=2)
            download_button("Save set", self._saved_file, [self._chosen, self.own_sets], min_width=90)
            remove = gr.Button("Remove set", size="md", min_width=90)
        with gr.Accordion("Add your own known texts", open=False):
            self._name = gr.Textbox(label="Name of the set", placeholder="A model or a writer", max_length=80)
            self._uploads = gr.File(label="Known texts, or a saved set", file_count="multiple", height=150)
            column = ColumnChooser(self._uploads).chosen
            with gr.Row():
                add = gr.Button("Add set")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        shown = [self.own_sets, self.listing, self._actions, self._chosen]
        wire_job(
            add,
            cancel,
            job,
            self._add,
            inputs=[self._name, self._uploads, column, self.own_sets, job],
            outputs=[*shown, self._name, self._uploads],
            show_progress_on=[self._uploads],
        )
        remove.click(self._remove, [self._chosen, self.own_sets], shown, **INSTANT)

    @cached_property
    def _examples(self) -> list[SupportSet]:
        """Embedded when first used, so that the page does not wait for the model."""
        return [self._examiner.matcher.build_support(name, texts) for name, texts in self._example_texts.items()]

    def in_use(self, own: dict[str, SupportSet]) -> list[SupportSet]:
        return list(own.values()) or self._examples

    def _add(
        self,
        name: str | None,
        uploads: list[str] | None,
        column: str | None,
        own: dict[str, SupportSet],
        work: Job,
        progress: gr.Progress = gr.Progress(),
    ) -> Any:
        if not uploads:
            raise InputError("Upload at least one known text, or a saved set.")
        saved = [SupportSet.load(path) for path in uploads if is_support_file(path)]
        others = [path for path in uploads if not is_support_file(path)]
        documents = list(map(named, read_uploads(others, column, work.reading(progress))))
        # Several saved sets stay apart. One can be renamed, or given more texts.
        wanted: list[tuple[str, list[SupportSet], list[Document]]] = [(each.name, [each], []) for each in saved]
        if len(saved) == 1:
            wanted = [((name or "").strip() or saved[0].name, saved, documents)]
        elif documents:
            wanted.append(((name or "").strip(), [], documents))
        skipped: list[Document] = []
        for title, earlier, texts in wanted:
            if title in own:
                raise InputError(f"There is already a set named '{title}'. Remove it, or choose another name.")
            try:
                with work.doing(progress, "Reading the known texts"):
                    built = self._examiner.matcher.build_support(title, texts, saved=earlier, on_skip=skipped.append)
                own = own | {title: built}
            except InputError as error:
                raise InputError(" ".join([str(error), *_left_out(skipped[:_REASONS_IN_AN_ERROR])])) from error
        return self._show(own, _left_out(skipped)) | {self._name: "", self._uploads: None}

    def _remove(self, name: str, own: dict[str, SupportSet]) -> dict[Any, Any]:
        return self._show({key: each for key, each in own.items() if key != name}, [])

    def _saved_file(self, values: Values) -> File:
        if chosen := values[self.own_sets].get(values[self._chosen]):
            return chosen.file_name, chosen.save
        raise InputError(NOTHING_HELD)

    def _show(self, own: dict[str, SupportSet], notes: list[str]) -> dict[Any, Any]:
        newest = next(reversed(own), None)
        return {
            self.own_sets: own,
            self.listing: support_html(self.in_use(own), are_examples=not own) + notice_html(*notes),
            self._actions: gr.update(visible=bool(own)),
            self._chosen: gr.update(choices=list(own), value=newest),
        }


def _left_out(skipped: list[Document]) -> list[str]:
    return [f"Left out {document.id}. {document.reason}" for document in skipped]
