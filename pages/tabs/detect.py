"""The Detect tab: does this text read as machine-written?"""

from typing import Any

import gradio as gr

from lusr_core.detect.calibration import Calibration
from lusr_core.detect.results import Detection
from lusr_core.examine import Examiner
from lusr_core.report.charts import reference_chart
from lusr_core.report.html import notice_html, passages_html, verdict_html
from lusr_core.report.tables import detection_rows, highest_first
from lusr_core.report.templates import render
from lusr_core.report.wording import batch_summary, cancelled_notice

from ..serving.work import INSTANT, Job, shown_errors, until_cancelled, wire_job
from ..widgets.calibration_panel import SettingsPanel
from ..widgets.inputs import TextInputs
from ..widgets.results_table import ResultsTable


def build_tab(examiner: Examiner) -> None:
    calibration = examiner.stored_calibration()
    job, results = gr.State(Job()), gr.State([])
    with gr.Row():
        with gr.Column(scale=2):
            inputs = TextInputs.build("Text to check", "essay.txt", lines=13)
            with gr.Row():
                start = gr.Button("Check text", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
            settings = SettingsPanel(examiner)
        with gr.Column(scale=3, elem_id="detect-results"):
            notice = gr.HTML(render("detect_welcome.html", calibration=calibration), elem_classes="status")
            table = ResultsTable("lusr-scores.csv")
            verdict = gr.HTML()
            chart = gr.Plot(show_label=False, visible=False)
            passages = gr.HTML()

    def show(judged: tuple[Detection | None, Calibration]) -> dict[Any, Any]:
        """A result is drawn with the calibration that judged it, which the visitor may have changed since."""
        result, used = judged
        figure = reference_chart(result, used) if result else None
        return {
            verdict: verdict_html(result) if result else "",
            chart: gr.update(value=figure, visible=figure is not None),
            passages: passages_html(result, used) if result else "",
        }

    def check(
        pasted: str,
        uploads: list[str] | None,
        column: str | None,
        rate: float,
        prompt: str,
        own: Calibration | None,
        work: Job,
        progress: gr.Progress = gr.Progress(),
    ) -> Any:
        documents = inputs.documents(pasted, uploads, column)
        with shown_errors():
            examined = examiner.examine_many(
                changes=False, false_alarm_rate=rate, prompt=prompt, calibration=own, **work.watch(documents, progress)
            )
            found = [examination.detection for examination in until_cancelled(examined) if examination.detection]
        used = own or examiner.detector.checked_calibration()
        order = highest_first(found)
        lines = cancelled_notice(len(found), len(documents)) + ([batch_summary(found)] if len(found) > 1 else [])
        return (
            {results: [(result, used) for result in found], notice: notice_html(*lines)}
            | table.show(detection_rows(found), order, hidden_columns=["Detail"])
            | show((found[order[0]] if found else None, used))
        )

    details = [verdict, chart, passages]
    checked = wire_job(
        start,
        cancel,
        job,
        check,
        inputs=[inputs.pasted, inputs.uploads, inputs.column, settings.rate, settings.prompt, settings.own, job],
        outputs=[results, notice, *table.outputs, *details],
        show_progress_on=[inputs.pasted],
    )
    # An earlier verdict must not stand beside a text that was refused.
    cleared = [notice, *table.outputs, *details]
    checked.failure(lambda: {notice: ""} | table.show([], []) | show((None, calibration)), outputs=cleared, **INSTANT)
    table.on_choice(show, results, details)
