"""The named routes for `gradio_client`. They return the `--json` rows of the commands with their names."""

from typing import Any

import gradio as gr

from lusr_core.changes.detector import StyleChangeDetector
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.errors import InputError
from lusr_core.match.detector import FewShotDetector

from .turns import give_way
from .work import IN_TURN, api_turn


def build(detector: ZeroShotDetector, matcher: FewShotDetector, splitter: StyleChangeDetector) -> None:
    def score(text: str, false_alarm_rate: float | None = None, prompt: str | None = None) -> dict[str, Any]:
        """Say whether a text reads as machine-written. Words copied from the prompt are left out."""
        with api_turn():
            rate = _checked(false_alarm_rate)
            return next(detector.score_many([text], false_alarm_rate=rate, prompt=prompt, on_batch=give_way)).to_dict()

    def match(text: str, support: dict[str, list[str]]) -> dict[str, Any]:
        """Say which of the named lists of known texts a text most resembles."""
        with api_turn():
            if not isinstance(support, dict) or not all(isinstance(known, list | str) for known in support.values()):
                raise InputError("support must map each name to a list of texts.")
            sets = [matcher.build_support(name, known, on_batch=give_way) for name, known in support.items()]
            return next(matcher.match_many([text], sets, on_batch=give_way)).to_dict()

    def changes(text: str, false_alarm_rate: float | None = None) -> dict[str, Any]:
        """Mark the sentences between which the style changes."""
        with api_turn():
            rate = _checked(false_alarm_rate)
            return next(splitter.detect_many([text], false_alarm_rate=rate, on_batch=give_way)).to_dict()

    gr.api(score, api_name="score", **IN_TURN)
    gr.api(match, api_name="match", **IN_TURN)
    gr.api(changes, api_name="changes", **IN_TURN)


def _checked(false_alarm_rate: object) -> float | None:
    if false_alarm_rate is None or isinstance(false_alarm_rate, int | float):
        return false_alarm_rate
    raise InputError("false_alarm_rate must be a number, such as 0.01.")
