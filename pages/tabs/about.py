"""The About tab: the method, the measured error rates, and what a flag does not prove."""

from pathlib import Path

import gradio as gr

from lusr_core.errors import CalibrationError
from lusr_core.examine import Examiner
from lusr_core.report.about import about_html
from lusr_core.report.html import notice_html

from ..serving.work import INSTANT, Values
from ..widgets.workspace import Workspace


def build_tab(examiner: Examiner, weights: Path, workspace: Workspace) -> None:
    built_in = examiner.stored_calibration()
    page = gr.HTML(about_html(weights, built_in, built_in.false_alarm_rate))
    settings = workspace.settings

    def show(values: Values) -> str:
        try:
            chosen = settings.read(values)
        except CalibrationError as error:
            return notice_html(str(error))
        return about_html(weights, chosen["calibration"] or built_in, chosen["false_alarm_rate"])

    for trigger in settings.triggers:
        if trigger != settings.prompt.change:
            trigger(show, settings.inputs, page, trigger_mode="always_last", **INSTANT)
