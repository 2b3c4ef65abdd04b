"""The About tab: the method, the measured error rates, and what a flag does not prove."""

from pathlib import Path

import gradio as gr

from lusr_core.examine import Examiner
from lusr_core.report.model_card import about_html


def build_tab(examiner: Examiner, weights: Path) -> None:
    gr.HTML(about_html(weights, examiner.stored_calibration()))
