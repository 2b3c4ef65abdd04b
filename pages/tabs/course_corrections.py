"""The Course tab's controls for putting a record right, and for an assignment's settings."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

import gradio as gr

from lusr_core.courses.course import ConflictError, Course, tidy
from lusr_core.courses.records import Assignment, CourseStudent, Submission
from lusr_core.errors import InputError
from lusr_core.report.policy import POLICIES

from ..serving.work import Values
from ..widgets.policy import ALLOWS_POLISHING, policy_choice

Correction = Callable[[Values, Course, int], str]
"""Changes the submission with this id, and says what it did."""

_RECORD = "record:"
_CHECK_AGAIN = "Press Check again to bring shared passages and comparisons up to date."


class Corrections:
    def __init__(self) -> None:
        menu: dict[str, Any] = {"interactive": True, "allow_custom_value": True}
        with gr.Accordion("Correct the record", open=False, elem_classes="named") as self._fold, gr.Row():
            with gr.Column(min_width=260):
                self._student = gr.Dropdown([], label="Whose is it?", info="Choose one, or type a new name.", **menu)
                attribute = gr.Button("Give them this submission", size="md")
                join = gr.Button("Join this whole record to theirs", size="md")
                self._name = gr.Textbox(label="This student's name", max_lines=1)
                rename = gr.Button("Rename the student", size="md")
            with gr.Column(min_width=260):
                self._target = gr.Dropdown([], label="Move it to", info="Choose an assignment, or type one.", **menu)
                move = gr.Button("Move the submission", size="md")
                self._is_sure = gr.Checkbox(label="Erase its text, results and notes for good")
                remove = gr.Button("Remove the submission", variant="stop", size="md")
        self.inputs = [self._student, self._name, self._target, self._is_sure]
        self.outputs = [*self.inputs, self._fold]
        self.actions: dict[gr.Button, Correction] = {
            attribute: self._attribute,
            join: self._join,
            rename: self._rename,
            move: self._move,
            remove: self._remove,
        }

    def show(self, course: Course, opened: Submission, hides_names: bool) -> dict[Any, Any]:
        if hides_names:
            empty = gr.update(choices=[], value=None)
            return {self._fold: gr.update(visible=False), self._student: empty, self._target: empty, self._name: ""}
        students = course.students()
        bearers = Counter(each.name for each in students)
        others = [
            (each.name + f" ({each.school_id or f'record {each.id}'})" * (bearers[each.name] > 1), _key(each))
            for each in students
            if each.id != opened.student.id
        ]
        assignments = [each.name for each in course.assignments() if each.name != opened.assignment]
        return {
            self._fold: gr.update(visible=True),
            self._student: gr.update(choices=others, value=None),
            self._target: gr.update(choices=assignments, value=None),
            self._name: opened.student.name,
            self._is_sure: False,
        }

    def _chosen_student(self, values: Values, course: Course) -> CourseStudent | None:
        chosen = values[self._student] or ""
        student = next((each for each in course.students() if _key(each) == chosen), None)
        if not student and chosen.startswith(_RECORD):
            raise InputError("That student's record has changed. Choose the row again.")
        return student

    def _attribute(self, values: Values, course: Course, submission: int) -> str:
        student = self._chosen_student(values, course)
        course.attribute(submission, student.id if student else values[self._student] or "")
        return f"The submission is now filed under {student.name if student else values[self._student]}. {_CHECK_AGAIN}"

    def _join(self, values: Values, course: Course, submission: int) -> str:
        if not (student := self._chosen_student(values, course)):
            raise InputError("Choose the student whose record this one belongs to.")
        course.join_students(course.student_of(submission), student.id)
        return f"Joined the record to that of {student.name}. {_CHECK_AGAIN}"

    def _rename(self, values: Values, course: Course, submission: int) -> str:
        course.rename_student(course.student_of(submission), values[self._name])
        return f"The student is now called {tidy(values[self._name])}."

    def _move(self, values: Values, course: Course, submission: int) -> str:
        course.move_submission(submission, values[self._target])
        return f"Moved the submission to {tidy(values[self._target])}. {_CHECK_AGAIN}"

    def _remove(self, values: Values, course: Course, submission: int) -> str:
        if not values[self._is_sure]:
            raise InputError("Removing cannot be undone. Tick the box above the button first.")
        course.remove_submission(submission)
        return f"Removed the submission. {_CHECK_AGAIN}"


class AssignmentSettings:
    def __init__(self) -> None:
        self._seen = gr.Textbox(visible=False)
        with gr.Accordion("Its prompt and settings", open=False, visible=False, elem_classes="named") as self._fold:
            self._prompt = gr.Textbox(label="Prompt of this assignment", lines=3, max_lines=8)
            self._rate = gr.Number(label="False alarms, in percent", info="If it is empty, the rate in Settings.")
            self._leaves_out = gr.Checkbox(label="Leave out repeated text")
            self._policy = policy_choice()
            self.button = gr.Button("Save the settings", size="md")
        self.inputs = [self._seen, self._prompt, self._rate, self._leaves_out, self._policy]
        self.outputs = [*self.inputs, self._fold]

    def show(self, values: Values, course: str, assignment: Assignment | None) -> dict[Any, Any]:
        """What is being typed stays, for as long as the same assignment is shown."""
        if not assignment:
            return {self._fold: gr.update(visible=False), self._seen: "", self._prompt: ""}
        seen = {self._seen: json.dumps([course, assignment.name, assignment.options, assignment.allows_polishing])}
        if seen[self._seen] == values[self._seen]:
            return {}
        return seen | {
            self._fold: gr.update(visible=True),
            self._prompt: assignment.prompt,
            self._rate: assignment.false_alarm_rate and round(100 * assignment.false_alarm_rate, 6),
            self._leaves_out: assignment.leave_out_repeated,
            self._policy: POLICIES[assignment.allows_polishing],
        }

    def save(self, values: Values, open_course: Callable[[str], Course]) -> str:
        key, name, *seen = json.loads(values[self._seen])
        course, percent = open_course(key), values[self._rate]
        if any(each.name == name and [each.options, each.allows_polishing] != seen for each in course.assignments()):
            raise ConflictError("These settings were changed elsewhere. Copy your prompt, and reload the page.")
        if percent and not 0 < percent < 100:
            raise InputError("Give the false alarms in percent, such as 1.")
        course.change_settings(
            name,
            prompt=values[self._prompt] or "",
            leave_out_repeated=values[self._leaves_out],
            false_alarm_rate=round(percent / 100, 8) if percent else None,
        )
        course.set_policy(name, allows_polishing=ALLOWS_POLISHING[values[self._policy]])
        is_as_checked = any(each.name == name and each.options == seen[0] for each in course.assignments())
        return f"Saved the settings of {name}." + " Press Check again to use them." * (not is_as_checked)


def _key(student: CourseStudent) -> str:
    """With the name, as a removed student's id can be given again."""
    return f"{_RECORD}{student.id} {student.name}"
