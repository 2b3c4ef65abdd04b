"""The Compare tab's third question: do two texts, or two sets of texts, share an author?"""

from dataclasses import replace
from functools import partial
from typing import Any

import gradio as gr

from lusr_core.documents import Document
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.progress import pause
from lusr_core.report.attribution import SAME_AUTHOR_CAUTION, same_author_html, same_author_page
from lusr_core.report.folders import write_page
from lusr_core.report.html import notice_html
from lusr_core.report.templates import render
from lusr_core.writers.baseline import SHORTEST_TEXT

from ..serving.work import Cancelled, Job, Values, wire_job
from ..widgets.download import NOTHING_HELD, File, download_button
from ..widgets.freshness import Freshness
from ..widgets.inputs import TextInputs
from ..widgets.scrolling import reveal

_BUTTON = "Weigh the evidence"
_WELCOME = [
    f"Press \u201c{_BUTTON}\u201d to try the example. "
    f"Then give one text or several on each side, of {SHORTEST_TEXT} words or more each.",
    SAME_AUTHOR_CAUTION,
]
_EXAMPLES = {"First": "letter-one.txt", "Second": "letter-two.txt"}


def build_tab(examiner: Examiner) -> None:
    job, held = gr.State(Job()), gr.State(None)

    def report_file(values: Values) -> File:
        if not values[held]:
            raise InputError(NOTHING_HELD)
        page = same_author_page(values[held], examiner.same_author_calibration)
        return "lusr-same-author.html", partial(write_page, page=page)

    with gr.Row():
        with gr.Column(scale=2):
            sides = {name: TextInputs.build(f"{name} text", example, lines=4) for name, example in _EXAMPLES.items()}
            with gr.Row():
                start = gr.Button(_BUTTON, variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="author-results", elem_classes="results"):
            fresh = Freshness(_BUTTON, lambda values: [side.signature(values) for side in sides.values()])
            card = gr.HTML(render("question_welcome.html", title="Did one person write both?", lines=_WELCOME))
            download = download_button("Download the report", report_file, [held], visible=False)

    def weigh(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
        on_file = values[job].reading(progress)
        try:
            first, second = (_with_side(side.read(values, on_file), name) for name, side in sides.items())
            with values[job].doing(progress, "Comparing"):
                pause()  # `read` does not pass a cancel on
                result = examiner.same_author(first, second)
        except Cancelled:
            nothing = {held: None, card: notice_html("Cancelled. Nothing was compared.")}
            return nothing | {download: gr.update(visible=False)} | fresh.cleared(values)
        return {
            held: result,
            card: same_author_html(result, examiner.same_author_calibration),
            download: gr.update(visible=not result.reason),
        } | fresh.made(values)

    watched = {each for side in sides.values() for each in side.components}
    everything, shown = {*watched, fresh.stamp, job}, [held, card, download, fresh.banner]
    busy = [sides["First"].pasted]
    done = wire_job(start, cancel, job, weigh, inputs=everything, outputs=shown, show_progress_on=busy)
    reveal(done, "#author-results .lusr")
    fresh.watch(watched, [done.success, *(each for side in sides.values() for each in side.triggers)])


def _with_side(documents: list[Document], side: str) -> list[Document]:
    """Both sides can have a pasted text."""
    return [each if each.file else replace(each, id=f"{side} {str(each.id).lower()}") for each in documents]
