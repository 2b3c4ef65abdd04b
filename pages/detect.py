"""The Detect tab: does this text read as machine-written?"""

from typing import Any

import gradio as gr

from lusr_core.detectors.results import Detection
from lusr_core.detectors.zero_shot import ZeroShotDetector
from lusr_core.report.charts import reference_chart
from lusr_core.report.html import notice_html, passages_html, verdict_html
from lusr_core.report.tables import detection_rows, highest_first
from lusr_core.report.templates import render
from lusr_core.report.wording import batch_summary, cancelled_notice

from .inputs import TextInputs
from .results_table import ResultsTable
from .work import Job, shown_errors, until_cancelled, wire_job


def build(detector: ZeroShotDetector) -> None:
    calibration = detector.checked_calibration()
    job, results = gr.State(Job()), gr.State([])
    with gr.Row():
        with gr.Column(scale=2):
            inputs = TextInputs.build("Text to check", "essay.txt", lines=13)
            with gr.Row():
                start = gr.Button("Check text", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="detect-results"):
            notice = gr.HTML(render("detect_welcome.html", calibration=calibration), elem_classes="status")
            table = ResultsTable("lusr-scores.csv")
            verdict = gr.HTML()
            chart = gr.Plot(show_label=False, visible=False)
            passages = gr.HTML()

    def show(result: Detection | None) -> dict[Any, Any]:
        figure = reference_chart(result, calibration) if result else None
        return {
            verdict: verdict_html(result) if result else "",
            chart: gr.update(value=figure, visible=figure is not None),
            passages: passages_html(result, calibration) if result else "",
        }

    def check(pasted: str, uploads: list[str] | None, work: Job, progress: gr.Progress = gr.Progress()) -> Any:
        documents = inputs.documents(pasted, uploads)
        with shown_errors():
            found = until_cancelled(detector.score_many(**work.watch(documents, progress)))
        order = highest_first(found)
        lines = cancelled_notice(len(found), len(documents)) + ([batch_summary(found)] if len(found) > 1 else [])
        return (
            {results: found, notice: notice_html(*lines)}
            | table.show(detection_rows(found), order, hidden_columns=["Detail"])
            | show(found[order[0]] if found else None)
        )

    details = [verdict, chart, passages]
    wire_job(
        start,
        cancel,
        job,
        check,
        inputs=[inputs.pasted, inputs.uploads, job],
        outputs=[results, notice, *table.outputs, *details],
        show_progress_on=[inputs.pasted],
    )
    table.on_choice(show, results, details)
