"""The Compare tab: whose known writing does this text resemble?"""

from typing import Any

import gradio as gr

from lusr_core.examine import Examiner
from lusr_core.match.detector import ENCODER_NOTICE
from lusr_core.match.results import Match
from lusr_core.match.support import SupportSet
from lusr_core.report.charts import similarity_chart
from lusr_core.report.html import closest_html, match_html, notice_html
from lusr_core.report.tables import highest_first, match_rows
from lusr_core.report.templates import render
from lusr_core.report.wording import cancelled_notice

from ..serving.work import Job, shown_errors, until_cancelled, wire_job
from ..widgets.inputs import TextInputs
from ..widgets.results_table import ResultsTable
from ..widgets.support_panel import KnownTextsPanel


def build_tab(examiner: Examiner) -> gr.State:
    """Returns the visitor's own support sets, which Explore shows too."""
    job, results = gr.State(Job()), gr.State([])
    with gr.Row():
        with gr.Column(scale=2):
            support = KnownTextsPanel(examiner)
            inputs = TextInputs.build("Text to compare", "query.txt", lines=6)
            with gr.Row():
                start = gr.Button("Compare texts", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="compare-results"):
            notice = gr.HTML(render("compare_welcome.html"), elem_classes="status")
            table = ResultsTable("lusr-matches.csv")
            nearest = gr.HTML()
            chart = gr.Plot(show_label=False, visible=False)
            closest = gr.HTML()

    def show(result: Match | None) -> dict[Any, Any]:
        figure = similarity_chart(result) if result else None
        note = render("small_print.html", text=ENCODER_NOTICE) if result and result.reference_humans else ""
        return {
            nearest: match_html(result) if result else "",
            chart: gr.update(value=figure, visible=figure is not None),
            closest: closest_html(result) + note if result else "",
        }

    def compare(
        pasted: str,
        uploads: list[str] | None,
        column: str | None,
        own_sets: dict[str, SupportSet],
        work: Job,
        progress: gr.Progress = gr.Progress(),
    ) -> Any:
        documents = inputs.documents(pasted, uploads, column)
        with shown_errors():
            sets, watched = support.in_use(own_sets), work.watch(documents, progress)
            examined = examiner.examine_many(detect=False, changes=False, support=sets, **watched)
            found = [examination.match for examination in until_cancelled(examined) if examination.match]
        order = highest_first(found)
        return (
            {results: found, notice: notice_html(*cancelled_notice(len(found), len(documents)))}
            | table.show(match_rows(found), order)
            | show(found[order[0]] if found else None)
        )

    details = [nearest, chart, closest]
    wire_job(
        start,
        cancel,
        job,
        compare,
        inputs=[inputs.pasted, inputs.uploads, inputs.column, support.own_sets, job],
        outputs=[results, notice, *table.outputs, *details],
        show_progress_on=[inputs.pasted],
    )
    table.on_choice(show, results, details)
    return support.own_sets
