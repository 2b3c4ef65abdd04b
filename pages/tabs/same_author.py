"""The Compare tab's third question: do two texts, or two sets of texts, share an author?"""

from typing import Any

import gradio as gr

from lusr_core.documents import Document
from lusr_core.examine import Examiner
from lusr_core.report.attribution import SAME_AUTHOR_CAUTION, same_author_html
from lusr_core.report.templates import render
from lusr_core.writers.baseline import SHORTEST_TEXT

from ..serving.work import Job, Values, wire_job
from ..widgets.freshness import Freshness
from ..widgets.inputs import ColumnChooser, read_uploads, within_one_job
from ..widgets.scrolling import reveal

_BUTTON = "Weigh the evidence"
_WELCOME = [f"Give one text or several on each side, of {SHORTEST_TEXT} words or more each.", SAME_AUTHOR_CAUTION]


class _Side:
    def __init__(self, name: str) -> None:
        self._name = f"{name} text"
        self.pasted = gr.Textbox(label=self._name, placeholder="Paste a text here", lines=4, max_lines=4)
        self._uploads = gr.File(label=f"Or upload the {name.lower()} writer's texts", file_count="multiple", height=150)
        self._column = ColumnChooser(self._uploads).chosen
        self.components = [self.pasted, self._uploads, self._column]

    def read(self, values: Values, on_file: Any) -> list[Document]:
        pasted = [Document(self._name, values[self.pasted])] if (values[self.pasted] or "").strip() else []
        return within_one_job(pasted + read_uploads(values[self._uploads], values[self._column], on_file))


def build_tab(examiner: Examiner) -> None:
    job = gr.State(Job())
    with gr.Row():
        with gr.Column(scale=2):
            first, second = _Side("First"), _Side("Second")
            with gr.Row():
                start = gr.Button(_BUTTON, variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        watched = [*first.components, *second.components]
        with gr.Column(scale=3, elem_id="author-results", elem_classes="results"):
            fresh = Freshness(_BUTTON, lambda values: hash(repr([values[each] or None for each in watched])))
            card = gr.HTML(render("question_welcome.html", title="Did one person write both?", lines=_WELCOME))

    def weigh(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
        on_file, on_batch = values[job].reading(progress), values[job].on_share(progress, "Comparing")
        result = examiner.same_author(first.read(values, on_file), second.read(values, on_file), on_batch=on_batch)
        return {card: same_author_html(result, examiner.same_author_calibration)} | fresh.made(values)

    everything, shown = {*watched, fresh.stamp, job}, [card, fresh.banner]
    done = wire_job(start, cancel, job, weigh, inputs=everything, outputs=shown, show_progress_on=[first.pasted])
    reveal(done, "#author-results .lusr")
    fresh.watch(watched, [done.success, *(each.change for each in watched)])
