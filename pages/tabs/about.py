"""The About tab: the method, the measured error rates, and what a flag does not prove."""

from pathlib import Path

import gradio as gr

from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.report.model_card import about_html


def build(detector: ZeroShotDetector, weights: Path) -> None:
    gr.HTML(about_html(weights, detector.checked_calibration()))
