"""The Course tab's form for a decision. The browser holds whose it is, so it can land on no one else."""

import json
from dataclasses import astuple, dataclass
from typing import Any

import gradio as gr

from lusr_core.courses.course import Course
from lusr_core.courses.records import Decision, Submission
from lusr_core.report.courses import STATUSES

from ..serving.work import INSTANT, Values

_WARN = "() => { window.onbeforeunload = () => true; }"
_STOP_WARNING = "() => { window.onbeforeunload = null; }"
_ADDED = "Names are hidden, so what you type here is added to what is saved."


@dataclass(frozen=True)
class Opened:
    course: str
    submission: int
    hides_names: bool
    decision: Decision
    """As it was when the form was filled, or last saved."""


class DecisionForm:
    def __init__(self) -> None:
        # The first is written only together with the boxes. A save writes the second, and leaves the boxes alone.
        self._opened, self._saved = gr.Textbox(visible=False), gr.Textbox(visible=False)
        choices = [(label, status.value) for status, label in STATUSES.items()]
        self._status = gr.Radio(choices, label="Status of this submission")
        with gr.Row():
            self._note = gr.Textbox(label="Your note", lines=3, min_width=260)
            self._response = gr.Textbox(label="The student's response", lines=3, min_width=260)
        self.button = gr.Button("Save the decision", variant="primary", size="md")
        boxes = [self._status, self._note, self._response]
        self.components = [self._opened, self._saved, *boxes]
        gr.on([box.input for box in boxes], None, js=_WARN, **INSTANT)

    @staticmethod
    def saved_by(event: Any) -> Any:
        """Until such an `event`, the browser asks before it leaves what was typed."""
        event.success(None, js=_STOP_WARNING, **INSTANT)
        return event

    def opened(self, values: Values) -> Opened | None:
        return _read(values[self._opened])

    def show(self, opened: Opened | None, typed: Decision | None = None) -> dict[Any, Any]:
        if not opened:
            return {self._opened: "", self._saved: "", self._note: "", self._response: ""}
        saved = opened.decision
        status, note, response = typed or (Decision(saved.status, "", "") if opened.hides_names else saved)
        shown = {"info": _ADDED * opened.hides_names, "elem_classes": [] if opened.hides_names else ["named"]}
        return {
            self._opened: _written(opened),
            self._saved: _written(opened),
            self._status: status,
            self._note: gr.update(value=note, **shown),
            self._response: gr.update(value=response, **shown),
        }

    def boxes(self, values: Values) -> Decision:
        return Decision(values[self._status], values[self._note] or "", values[self._response] or "")

    def is_changed(self, values: Values) -> bool:
        opened = self.opened(values)
        return bool(opened and self._typed(values, opened) != self._seen(values, opened))

    def save(self, values: Values, opened: Opened, course: Course) -> dict[Any, Any]:
        typed = self._typed(values, opened)
        course.decide(opened.submission, *typed, seen=self._seen(values, opened))
        return {self._saved: _written(Opened(opened.course, opened.submission, opened.hides_names, typed))}

    def merged(self, values: Values, opened: Opened, newer: Submission) -> Decision:
        """For the boxes: what was typed here, with what was saved elsewhere meanwhile."""
        seen, own, other = self._seen(values, opened), self.boxes(values), newer.decision
        status = other.status if own.status == seen.status else own.status
        if opened.hides_names:
            return own._replace(status=status)
        return Decision(status, *map(_both, seen[1:], own[1:], other[1:]))

    def _typed(self, values: Values, opened: Opened) -> Decision:
        boxes = self.boxes(values)
        if not opened.hides_names:
            return boxes
        texts = ("\n".join(filter(None, pair)) for pair in zip(opened.decision[1:], boxes[1:], strict=True))
        return Decision(boxes.status, *texts)

    def _seen(self, values: Values, opened: Opened) -> Decision:
        saved = _read(values[self._saved])
        is_own = saved and (saved.course, saved.submission) == (opened.course, opened.submission)
        return saved.decision if saved and is_own else opened.decision


def _both(seen: str, own: str, other: str) -> str:
    if own == seen:
        return other
    return own if other == seen or other in own else f"{other}\n{own}"


def _written(opened: Opened) -> str:
    return json.dumps(astuple(opened))


def _read(held: str | None) -> Opened | None:
    if not held:
        return None
    course, submission, hides_names, decision = json.loads(held)
    return Opened(course, submission, hides_names, Decision(*decision))
