"""The Compare tab: whose known writing does this text resemble?"""

from functools import partial
from typing import Any

import gradio as gr

from lusr_core.examine import Examiner
from lusr_core.match.detector import ENCODER_NOTICE
from lusr_core.match.results import Match
from lusr_core.report.charts import similarity_chart
from lusr_core.report.html import closest_html, match_html, notice_html
from lusr_core.report.tables import highest_first, match_rows
from lusr_core.report.templates import render
from lusr_core.report.wording import cancelled_notice

from ..serving.work import Job, Values, wire_job
from ..widgets.freshness import Freshness
from ..widgets.inputs import TextInputs, first_shown
from ..widgets.results_table import ResultsTable
from ..widgets.scrolling import reveal
from ..widgets.support_panel import KnownTextsPanel
from ..widgets.workspace import Workspace


def build_tab(examiner: Examiner, workspace: Workspace) -> None:
    settings, job, results = workspace.settings, gr.State(Job()), gr.State([])

    def signature(values: Values) -> object:
        sets = [each.digest for each in values[support.own_sets].values()]
        return inputs.signature(values), sets, values[settings.prompt]

    with gr.Row():
        with gr.Column(scale=2):
            support = KnownTextsPanel(examiner, workspace.own_sets)
            inputs = TextInputs.build("Text to compare", "query.txt", lines=6, desk=workspace.desk)
            with gr.Row():
                start = gr.Button("Compare texts", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="compare-results", elem_classes="results"):
            fresh = Freshness("Compare texts", signature)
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

    def compare(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
        documents = inputs.read(values, values[job].reading(progress))
        sets = support.in_use(values[support.own_sets])
        prompt = values[settings.prompt] or None
        examine = partial(examiner.examine_many, detect=False, changes=False, support=sets, prompt=prompt)
        found = [each.match for each in values[job].each_of(documents, examine, progress) if each.match]
        order = highest_first(found)
        first = first_shown(documents, order)
        return (
            {results: found, notice: notice_html(*cancelled_notice(len(found), len(documents)))}
            | table.show(match_rows(found), order)
            | show(found[first] if found else None)
            | fresh.made(values)
        )

    details, watched = [nearest, chart, closest], {*inputs.components, support.own_sets, settings.prompt}
    compared = wire_job(
        start,
        cancel,
        job,
        compare,
        inputs={*watched, fresh.stamp, job},
        outputs=[results, notice, fresh.banner, *table.outputs, *details],
        show_progress_on=[inputs.pasted],
    )
    reveal(compared, "#compare-results .lusr")
    table.on_choice(show, results, details)
    fresh.watch(watched, [compared.success, support.listing.change, settings.prompt.change, *inputs.triggers])
