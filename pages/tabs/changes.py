"""The Style changes tab: where does another hand take over?"""

from typing import Any

import gradio as gr

from lusr_core.calibration.conformal import texts_needed
from lusr_core.changes.results import StyleChanges
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.report.changes import gap_chart, segments_html, summary_html
from lusr_core.report.html import notice_html
from lusr_core.report.tables import change_rows, highest_first, sentence_rows, write_csv
from lusr_core.report.templates import render
from lusr_core.report.wording import cancelled_notice, changes_summary

from ..serving.work import INSTANT, Job, shown_errors, until_cancelled, wire_job
from ..widgets.inputs import TextInputs
from ..widgets.results_table import ResultsTable, cached_download

_HIGHEST_PERCENT = 20


def build_tab(examiner: Examiner) -> None:
    calibration = examiner.stored_change_calibration()
    percents = [
        percent for percent in range(1, _HIGHEST_PERCENT + 1) if texts_needed(percent / 100) <= len(calibration.peaks)
    ]
    rates = [percent / 100 for percent in percents]
    default = min(percents, key=lambda percent: abs(percent / 100 - calibration.false_alarm_rate))
    job, examinations, opened = gr.State(Job()), gr.State([]), gr.State(0)
    with gr.Row():
        with gr.Column(scale=2):
            inputs = TextInputs.build("Document", "two-voices.txt", lines=10)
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
        with gr.Column(scale=3, elem_id="changes-results"):
            notice = gr.HTML(render("changes_welcome.html", calibration=calibration), elem_classes="status")
            table = ResultsTable("lusr-changes.csv")
            summary = gr.HTML()
            chart = gr.Plot(show_label=False, visible=False)
            segments = gr.HTML()
            download = gr.DownloadButton("Download the sentences", size="md", visible=False)

    def marked(examination: Examination, percent: float) -> StyleChanges:
        """Every position of the slider was worked out beforehand, so that moving it runs no model."""
        return examination.changes_at[min(rates, key=lambda rate: abs(100 * rate - percent))]

    def show(found: list[Examination], index: int, percent: float) -> dict[Any, Any]:
        if not found:
            return {summary: "", segments: "", chart: gr.update(visible=False), download: gr.update(visible=False)}
        result = marked(found[index], percent)
        figure = gap_chart(result)
        file = figure and cached_download(
            download, "lusr-sentences.csv", lambda to: write_csv(sentence_rows(result), to)
        )
        return {
            opened: index,
            summary: summary_html(result),
            chart: gr.update(value=figure, visible=figure is not None),
            segments: segments_html(result, found[index].segments),
            download: gr.update(value=file, visible=figure is not None),
        }

    def show_all(found: list[Examination], index: int, percent: float, lines: list[str]) -> dict[Any, Any]:
        results = [marked(examination, percent) for examination in found]
        return (
            {notice: notice_html(*lines, *changes_summary(results))}
            | table.show(change_rows(results), highest_first(results))
            | show(found, index, percent)
        )

    def find(
        pasted: str,
        uploads: list[str] | None,
        column: str | None,
        percent: float,
        work: Job,
        progress: gr.Progress = gr.Progress(),
    ) -> Any:
        documents = inputs.documents(pasted, uploads, column)
        with shown_errors():
            watched = work.watch(documents, progress)
            found = until_cancelled(examiner.examine_many(detect=False, boundary_rates=rates, **watched))
        first = next(iter(highest_first([marked(examination, percent) for examination in found])), 0)
        return {examinations: found} | show_all(found, first, percent, cancelled_notice(len(found), len(documents)))

    def slide(found: list[Examination], index: int, percent: float | None) -> Any:
        return show_all(found, index, percent, []) if found and percent is not None else gr.skip()

    def choose(found: list[Examination], percent: float, event: gr.SelectData) -> Any:
        return show(found, table.chosen(event), percent)

    details = [opened, summary, chart, segments, download]
    everything = [notice, *table.outputs, *details]
    wire_job(
        start,
        cancel,
        job,
        find,
        inputs=[inputs.pasted, inputs.uploads, inputs.column, sensitivity, job],
        outputs=[examinations, *everything],
        show_progress_on=[inputs.pasted],
    )
    sensitivity.change(slide, [examinations, opened, sensitivity], everything, trigger_mode="always_last", **INSTANT)
    table.select(choose, [examinations, sensitivity], details, **INSTANT)
