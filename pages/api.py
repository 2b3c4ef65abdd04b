"""The named routes for `gradio_client`. They return the `--json` rows of the commands with their names."""

from typing import Any

import gradio as gr

from lusr_core.detectors.few_shot import FewShotDetector
from lusr_core.detectors.style_change import StyleChangeDetector
from lusr_core.detectors.zero_shot import ZeroShotDetector
from lusr_core.errors import InputError

from .work import shown_errors


def build(detector: ZeroShotDetector, matcher: FewShotDetector, splitter: StyleChangeDetector) -> None:
    def score(text: str, false_alarm_rate: float | None = None, prompt: str | None = None) -> dict[str, Any]:
        """Say whether a text reads as machine-written. Words copied from the prompt are left out."""
        with shown_errors():
            return detector.score(text, false_alarm_rate=_checked(false_alarm_rate), prompt=prompt).to_dict()

    def match(text: str, support: dict[str, list[str]]) -> dict[str, Any]:
        """Say which of the named lists of known texts a text most resembles."""
        with shown_errors():
            if not isinstance(support, dict) or not all(isinstance(known, list | str) for known in support.values()):
                raise InputError("support must map each name to a list of texts.")
            return matcher.match(text, support).to_dict()

    def changes(text: str, false_alarm_rate: float | None = None) -> dict[str, Any]:
        """Mark the sentences between which the style changes."""
        with shown_errors():
            return splitter.detect(text, false_alarm_rate=_checked(false_alarm_rate)).to_dict()

    gr.api(score, api_name="score")
    gr.api(match, api_name="match")
    gr.api(changes, api_name="changes")


def _checked(false_alarm_rate: object) -> float | None:
    if false_alarm_rate is None or isinstance(false_alarm_rate, int | float):
        return false_alarm_rate
    raise InputError("false_alarm_rate must be a number, such as 0.01.")
