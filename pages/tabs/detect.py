"""The Detect tab: does this text read as machine-written?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import gradio as gr

from lusr_core.examination import Examination, with_overlaps
from lusr_core.examine import Examiner
from lusr_core.report.examination import examination_rows
from lusr_core.report.html import notice_html
from lusr_core.report.tables import Row, highest_first, judged_by_row
from lusr_core.report.templates import render
from lusr_core.report.wording import batch_summary, cancelled_notice, short_note

from ..serving.work import INSTANT, Cancelled, Job, Values, wire_job
from ..widgets.case_view import CaseView
from ..widgets.freshness import Freshness
from ..widgets.inputs import TextInputs, first_shown, unreached
from ..widgets.results_table import ResultsTable
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace

_ONLY_IN_THE_CSV = ("Detail", "False-alarm rate", "Model", "Calibration")
_NO_SEARCH = "Shared passages were not looked for, because the check was cancelled."


def build_tab(examiner: Examiner, workspace: Workspace | None = None) -> None:
    workspace = workspace or Workspace(examiner)
    settings, job, results = workspace.settings, gr.State(Job()), gr.State([])
    with gr.Row():
        with gr.Column(scale=2):
            inputs = TextInputs.build("Text to check", "essay.txt", lines=13)
            with gr.Row():
                start = gr.Button("Check text", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="detect-results", elem_classes="results"):
            fresh = Freshness("Check text", lambda values: (inputs.signature(values), settings.signature(values)))
            welcome = render("detect_welcome.html", calibration=examiner.stored_calibration())
            notice = gr.HTML(welcome, elem_classes="status")
            table = ResultsTable("lusr-scores.csv")
            case = CaseView(examiner, workspace)

    def check(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
        work, chosen = values[job], settings.read(values)
        documents = inputs.read(values, work.reading(progress))
        examine = partial(examiner.examine_many, changes=False, **chosen)
        found = work.each_of(documents, examine, progress)
        lines = cancelled_notice(len(found), len(documents))
        found, not_done = _with_shared_passages(found, len(documents), work, progress)
        found += examine(texts=unreached(documents[len(found) :]))
        used = chosen["calibration"] or examiner.detector.checked_calibration()
        verdicts = [examination.detection for examination in found if examination.detection]
        order = highest_first(verdicts)
        first = first_shown(documents, order)
        lines += not_done + ([batch_summary(verdicts)] if len(found) > 1 else [])
        return (
            {results: [(examination, used) for examination in found], notice: notice_html(*lines)}
            | table.show(_rows(found), order, _ONLY_IN_THE_CSV, first)
            | case.show(values, found[first] if found else None, used)
            | fresh.made(values)
        )

    def choose(values: Values, event: gr.SelectData) -> dict[Any, Any]:
        return case.show(values, *table.chosen_of(values[results], event))

    def clear(values: Values) -> dict[Any, Any]:
        """An earlier verdict must not stand beside a text that was refused."""
        return {results: [], notice: ""} | table.show([], []) | case.show(values, None) | fresh.cleared(values)

    watched = {*inputs.components, *settings.inputs}
    shown = [results, notice, fresh.banner, *table.outputs, *case.outputs]
    everything = {*watched, *case.inputs, fresh.stamp, job}
    checked = wire_job(start, cancel, job, check, inputs=everything, outputs=shown, show_progress_on=[inputs.pasted])
    checked.failure(clear, {*case.inputs, fresh.stamp}, shown, **INSTANT)
    chose = table.select(choose, {results, *case.inputs}, case.outputs, **INSTANT)
    case.complete_after(reveal(checked, "#detect-results .lusr"), reveal(chose, ".verdict"))
    fresh.watch(watched, [checked.success, *inputs.triggers, *settings.triggers])


def _with_shared_passages(
    found: list[Examination], total: int, work: Job, progress: gr.Progress
) -> tuple[list[Examination], list[str]]:
    """Among the texts that were finished. Each then says what a Cancel left undone, and so does the list returned."""
    not_done = []
    if len(found) < total:
        work.cancelled = False  # that Cancel was for the scoring, and another stops this search
        not_done = [f"Shared passages were looked for among only {len(found)} of the {total} texts."]
    try:
        with work.doing(progress, "Looking for shared passages"):
            found = with_overlaps(found)
    except Cancelled:
        not_done = [_NO_SEARCH]
    if len(found) < 2:
        not_done = [_NO_SEARCH] * (total > 1)
    return [replace(examination, not_done=tuple(not_done)) for examination in found], not_done


def _rows(examinations: Sequence[Examination]) -> list[Row]:
    rows = []
    for row, examination in zip(examination_rows(examinations), examinations, strict=True):
        result, detail = examination.detection, row.pop("Detail")
        assert result
        note = {"Note": result.reason or short_note(result), "Detail": detail}
        rows.append(
            {name: cell for name, cell in row.items() if name != "Note"}
            | note
            | judged_by_row(result, examination.calibration)
        )
    return rows
