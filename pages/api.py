"""The named routes for `gradio_client`. They return the rows of `lusr score --json` and `lusr match --json`."""

from typing import Any

import gradio as gr

from lusr_core.detectors.few_shot import FewShotDetector
from lusr_core.detectors.zero_shot import ZeroShotDetector
from lusr_core.errors import InputError

from .work import shown_errors


def build(detector: ZeroShotDetector, matcher: FewShotDetector) -> None:
    def score(text: str, false_alarm_rate: float | None = None) -> dict[str, Any]:
        """Say whether a text reads as machine-written."""
        with shown_errors():
            if not isinstance(false_alarm_rate, int | float | None):
                raise InputError("false_alarm_rate must be a number, such as 0.01.")
            return detector.score(text, false_alarm_rate=false_alarm_rate).to_dict()

    def match(text: str, support: dict[str, list[str]]) -> dict[str, Any]:
        """Say which of the named lists of known texts a text most resembles."""
        with shown_errors():
            if not isinstance(support, dict) or not all(isinstance(known, list | str) for known in support.values()):
                raise InputError("support must map each name to a list of texts.")
            return matcher.match(text, support).to_dict()

    gr.api(score, api_name="score")
    gr.api(match, api_name="match")
