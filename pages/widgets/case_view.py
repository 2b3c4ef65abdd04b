"""The open document: one view of it for Detect, Class and Course."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import gradio as gr

from lusr_core.detect.calibration import Calibration
from lusr_core.errors import InputError
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.report.charts import reference_chart
from lusr_core.report.document_files import document_file_name, document_page
from lusr_core.report.examination import examination_html
from lusr_core.report.folders import write_page
from lusr_core.report.html import notice_html

from ..serving.turns import Abandoned, QueueFull, give_way
from ..serving.visitors import connection
from ..serving.work import IN_TURN, INSTANT, TURNS, Cancelled, Values, shown_errors
from .download import NOTHING_HELD, File, download_button
from .workspace import Workspace

# Opening a row has no Cancel button.
_MOST_WORDS = 20_000
_TOO_LONG = (
    "This text is long, so its style changes are found in the Style changes tab. Choose the open document there."
)


@dataclass
class OpenCase:
    """It is changed in place, so that a slow finding can tell that another document has been opened."""

    examination: Examination | None = None
    calibration: Calibration | None = None
    wrapper: str = "{}"


class CaseView:
    """The verdict shows at once. Style changes and the nearest set need other models, and follow."""

    def __init__(self, examiner: Examiner, workspace: Workspace, with_report: bool = True) -> None:
        self._examiner, self._workspace = examiner, workspace
        self.opened = gr.State(OpenCase())
        self._page = gr.HTML(elem_classes="case")
        with gr.Accordion("Where it falls among the reference texts", open=False, visible=False) as self._fold:
            self._chart = gr.Plot(show_label=False)
        self.inputs = {self.opened, workspace.desk, workspace.own_sets}
        with gr.Column(visible=False) as self.actions:
            if with_report:
                with gr.Accordion("Give the report a title and notes", open=False):
                    self._title = gr.Textbox(label="Title of the report", max_lines=1)
                    self._notes = gr.Textbox(label="Examiner's notes", lines=3)
                download_button("Download the report", self._report, {*self.inputs, self._title, self._notes})
        self.outputs = [self._page, self._fold, self.actions]
        # Drawn when the fold opens: Plotly cannot size a chart that is hidden.
        self._fold.expand(self._draw_chart, self.opened, self._chart, **INSTANT)

    def show(
        self,
        values: Values,
        examination: Examination | None,
        calibration: Calibration | None = None,
        wrapper: str = "{}",
    ) -> dict[Any, Any]:
        """`calibration` is the one that judged. The page takes the place of the braces in `wrapper`."""
        opened = values[self.opened]
        opened.examination, opened.calibration, opened.wrapper = examination, calibration, wrapper
        if examination:
            values[self._workspace.desk].document = examination.document.document
        has_chart = bool(calibration and examination and examination.detection and not examination.detection.reason)
        return {
            self._page: wrapper.format(examination_html(examination)) if examination else "",
            self._fold: gr.update(visible=has_chart, open=False),
            self.actions: gr.update(visible=examination is not None),
        }

    def complete_after(self, *events: Any) -> None:
        for event in events:
            event.success(self._complete, self.inputs, self._page, trigger_mode="always_last", **INSTANT, **IN_TURN)

    def _complete(self, values: Values) -> Any:
        opened = values[self.opened]
        first = opened.examination
        if not first or not first.detection or first.detection.reason:
            return gr.skip()
        if first.detection.words > _MOST_WORDS:
            return opened.wrapper.format(examination_html(first) + notice_html(_TOO_LONG))
        with shown_errors(), suppress(Cancelled, Abandoned, QueueFull):
            return opened.wrapper.format(examination_html(self._completed(values)))
        return gr.skip()

    def _completed(self, values: Values) -> Examination:
        """Raises `Cancelled` if another document is opened meanwhile."""
        opened, sets = values[self.opened], list(values[self._workspace.own_sets].values())
        first = opened.examination

        def on_batch(_: float = 0) -> None:
            if opened.examination is not first:
                raise Cancelled
            give_way()

        with TURNS.place(on_batch, connection()) as place, TURNS.running(place):
            more = self._examiner.examine(first.document, detect=False, support=sets or None, on_batch=on_batch)
            on_batch()
        return replace(first, changes=more.changes, match=more.match)

    def _report(self, values: Values) -> File:
        examination = values[self.opened].examination
        if not examination:
            raise InputError(NOTHING_HELD)
        if not examination.detection.reason and examination.detection.words <= _MOST_WORDS:
            with suppress(Cancelled, Abandoned):
                examination = self._completed(values)
        page = document_page(examination, values[self._title], values[self._notes] or "")
        return document_file_name(examination), lambda path: write_page(path, page)

    @staticmethod
    def _draw_chart(opened: OpenCase) -> Any:
        result = opened.examination and opened.examination.detection
        return reference_chart(result, opened.calibration) if result and opened.calibration else None
