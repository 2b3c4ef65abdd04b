"""The Style changes tab: where does another hand take over?"""

from functools import partial
from typing import Any

import gradio as gr

from lusr_core.calibration.conformal import texts_needed
from lusr_core.changes.results import StyleChanges
from lusr_core.errors import InputError
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.report.changes import gap_chart, segments_html, summary_html
from lusr_core.report.html import notice_html
from lusr_core.report.tables import change_rows, highest_first, judged_by_row, sentence_rows, write_csv
from lusr_core.report.templates import render
from lusr_core.report.wording import cancelled_notice, changes_summary

from ..serving.work import INSTANT, Job, Values, wire_job
from ..widgets.download import NOTHING_HELD, File, download_button
from ..widgets.freshness import Freshness
from ..widgets.inputs import TextInputs, first_shown, unreached
from ..widgets.results_table import ResultsTable
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace

_HIGHEST_PERCENT = 20
_RATE = "False-boundary rate"


def build_tab(examiner: Examiner, workspace: Workspace | None = None) -> None:
    workspace = workspace or Workspace(examiner)
    settings, calibration = workspace.settings, examiner.stored_change_calibration()
    percents = [
        percent for percent in range(1, _HIGHEST_PERCENT + 1) if texts_needed(percent / 100) <= len(calibration.peaks)
    ]
    rates = [percent / 100 for percent in percents]
    default = min(percents, key=lambda percent: abs(percent / 100 - calibration.false_alarm_rate))
    job, examinations, lines = gr.State(Job()), gr.State([]), gr.State([])
    # The browser holds this, so that a download is of the row that was open at the click.
    opened = gr.Number(0, visible=False, precision=0)

    def marked(examination: Examination, percent: float) -> StyleChanges:
        """Every position of the slider was worked out beforehand, so that moving it runs no model."""
        return examination.changes_at[min(rates, key=lambda rate: abs(100 * rate - percent))]

    def sentences_file(values: Values) -> File:
        if values[opened] not in range(len(values[examinations])):
            raise InputError(NOTHING_HELD)
        examination = values[examinations][values[opened]]
        verdicts = examination.segments
        rows = sentence_rows(marked(examination, values[sensitivity] or default), verdicts)
        judged = judged_by_row(max(verdicts.values(), key=lambda each: each.words), examination.calibration)
        return "lusr-sentences.csv", partial(write_csv, [row | judged for row in rows])

    with gr.Row():
        with gr.Column(scale=2):
            inputs = TextInputs.build("Document", "two-voices.txt", lines=10, desk=workspace.desk)
            sensitivity = gr.Slider(
                percents[0],
                percents[-1],
                default,
                step=1,
                label="Sensitivity",
                info="The percentage of one-author reference texts that get a false boundary.",
            )
            with gr.Row():
                start = gr.Button("Find changes", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="changes-results", elem_classes="results"):
            fresh = Freshness("Find changes", lambda values: (inputs.signature(values), settings.signature(values)))
            notice = gr.HTML(render("changes_welcome.html", calibration=calibration), elem_classes="status")
            table = ResultsTable("lusr-changes.csv")
            summary = gr.HTML()
            chart = gr.Plot(show_label=False, visible=False)
            segments = gr.HTML()
            download = download_button(
                "Download the sentences", sentences_file, [examinations, opened, sensitivity], visible=False
            )

    def show(found: list[Examination], index: int, percent: float) -> dict[Any, Any]:
        if not found:
            return {summary: "", segments: "", chart: gr.update(visible=False), download: gr.update(visible=False)}
        result = marked(found[index], percent)
        figure = gap_chart(result)
        return {
            opened: index,
            summary: summary_html(result),
            chart: gr.update(value=figure, visible=figure is not None),
            segments: segments_html(result, found[index].segments, found[index].calibration),
            download: gr.update(visible=figure is not None),
        }

    def find(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
        chosen, documents = settings.read(values), inputs.read(values, values[job].reading(progress))
        examine = partial(examiner.examine_many, detect=False, boundary_rates=rates, **chosen)
        found = values[job].each_of(documents, examine, progress)
        cancelled = cancelled_notice(len(found), len(documents))
        found += examine(texts=unreached(documents[len(found) :]))
        order = highest_first([marked(examination, default) for examination in found])
        first = first_shown(documents, order)
        return {examinations: found, opened: first, lines: cancelled} | fresh.made(values)

    def draw(values: Values) -> Any:
        found, percent = values[examinations], values[sensitivity]
        if not found and not values[lines]:
            return gr.skip()
        percent = default if percent is None else percent
        results = [marked(examination, percent) for examination in found]
        rows = [
            row | {_RATE: result.false_alarm_rate} for row, result in zip(change_rows(results), results, strict=True)
        ]
        return (
            {notice: notice_html(*values[lines], *changes_summary(results))}
            | table.show(rows, highest_first(results), [_RATE], values[opened])
            | show(found, values[opened], percent)
        )

    def choose(found: list[Examination], percent: float, event: gr.SelectData) -> Any:
        table.chosen_of(found, event)
        return show(found, table.chosen(event), percent)

    details, drawn_from = [opened, summary, chart, segments, download], {examinations, opened, lines, sensitivity}
    everything, watched = [notice, *table.outputs, *details], {*inputs.components, *settings.inputs}
    found = wire_job(
        start,
        cancel,
        job,
        find,
        inputs={*watched, sensitivity, fresh.stamp, job},
        outputs=[examinations, opened, lines, fresh.banner],
        show_progress_on=[inputs.pasted],
    )
    # Drawn after the job and not by it, since the slider may have moved while it ran.
    for trigger in (sensitivity.change, reveal(found, "#changes-results .lusr").success):
        trigger(draw, drawn_from, everything, trigger_mode="always_last", **INSTANT)
    reveal(table.select(choose, [examinations, sensitivity], details, **INSTANT), ".verdict")
    fresh.watch(watched, [found.success, *inputs.triggers, *settings.triggers])
