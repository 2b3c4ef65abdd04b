"""The Compare tab's second question: which family of language models is this text nearest?"""

from functools import partial
from typing import Any

import gradio as gr

from lusr_core.attribution.families import FamilyMatch
from lusr_core.examine import Examiner
from lusr_core.report.attribution import family_html, family_ranking, family_rows, family_welcome_html
from lusr_core.report.html import notice_html
from lusr_core.report.wording import cancelled_notice

from ..serving.work import Job, Values, wire_job
from ..widgets.freshness import Freshness
from ..widgets.inputs import TextInputs, first_shown
from ..widgets.results_table import ResultsTable
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace

_BUTTON = "Find the nearest family"


def build_tab(examiner: Examiner, workspace: Workspace) -> None:
    prompt, job, results = workspace.settings.prompt, gr.State(Job()), gr.State([])
    record = examiner.family_prototypes.record
    with gr.Row():
        with gr.Column(scale=2):
            inputs = TextInputs.build("Text that a model may have written", "essay.txt", lines=10, desk=workspace.desk)
            with gr.Row():
                start = gr.Button(_BUTTON, variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="family-results", elem_classes="results"):
            fresh = Freshness(_BUTTON, lambda values: (inputs.signature(values), values[prompt]))
            notice = gr.HTML(family_welcome_html(record))
            table = ResultsTable("lusr-families.csv")
            card = gr.HTML()

    def show(result: FamilyMatch | None) -> dict[Any, Any]:
        return {card: family_html(result, record) if result else ""}

    def find(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
        documents = inputs.read(values, values[job].reading(progress))
        nearest = partial(examiner.nearest_families, prompt=values[prompt] or None)
        found = values[job].each_of(documents, nearest, progress)
        order = sorted(range(len(found)), key=lambda n: -(found[n].score or 0) if family_ranking(found[n]) else 1)
        return (
            {results: found, notice: notice_html(*cancelled_notice(len(found), len(documents)))}
            | table.show(family_rows(found), order)
            | show(found[first_shown(documents, order)] if found else None)
            | fresh.made(values)
        )

    watched, shown = {*inputs.components, prompt}, [results, notice, fresh.banner, *table.outputs, card]
    everything = {*watched, fresh.stamp, job}
    done = wire_job(start, cancel, job, find, inputs=everything, outputs=shown, show_progress_on=[inputs.pasted])
    reveal(done, "#family-results .lusr")
    table.on_choice(show, results, [card])
    fresh.watch(watched, [done.success, prompt.change, *inputs.triggers])
