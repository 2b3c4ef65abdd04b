"""The named routes for `gradio_client`. They return the `--json` rows of the commands with their names."""

from functools import partial
from typing import Any

import gradio as gr

from lusr_core.documents.limits import MAX_APP_CHARACTERS
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.results import Result

from .work import IN_TURN, api_turn


def add_routes(examiner: Examiner) -> None:
    examine = partial(examiner.examine, detect=False, changes=False)

    def score(text: str, false_alarm_rate: float | None = None, prompt: str | None = None) -> dict[str, Any]:
        """Say whether a text reads as machine-written. The offsets are into the `text` that is returned."""
        with api_turn():
            found = examine(text, detect=True, false_alarm_rate=_checked(false_alarm_rate), prompt=prompt)
            return _row(found.detection) | {"text": found.document.text}

    def match(text: str, support: dict[str, list[str]]) -> dict[str, Any]:
        """Say which of the named lists of known texts a text most resembles."""
        with api_turn():
            if not isinstance(support, dict) or not all(isinstance(known, list | str) for known in support.values()):
                raise InputError("support must map each name to a list of texts.")
            if sum(len(str(known)) for known in support.values()) > MAX_APP_CHARACTERS:
                raise InputError(f"The known texts have more than {MAX_APP_CHARACTERS:,} characters. Give fewer.")
            sets = [examiner.matcher.build_support(name, known) for name, known in support.items()]
            return _row(examine(text, support=sets).match)

    def changes(text: str, false_alarm_rate: float | None = None) -> dict[str, Any]:
        """Mark the sentences between which the style changes."""
        with api_turn():
            return _row(examine(text, changes=True, boundary_rate=_checked(false_alarm_rate)).changes)

    gr.api(score, api_name="score", **IN_TURN)
    gr.api(match, api_name="match", **IN_TURN)
    gr.api(changes, api_name="changes", **IN_TURN)


def _row(result: Result | None) -> dict[str, Any]:
    assert result
    return result.to_dict()


def _checked(false_alarm_rate: object) -> float | None:
    if false_alarm_rate is None or isinstance(false_alarm_rate, int | float):
        return false_alarm_rate
    raise InputError("false_alarm_rate must be a number, such as 0.01.")
