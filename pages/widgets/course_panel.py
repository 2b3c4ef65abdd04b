"""The Class tab's link to a course: where a class is kept, and where its earlier work comes from."""

from contextlib import suppress
from typing import Any

import gradio as gr

from lusr_core.classroom.check import ClassResults
from lusr_core.courses.course import Course, assignments_before, checked_name
from lusr_core.courses.shelf import courses_folder
from lusr_core.errors import InputError
from lusr_core.report.html import notice_html
from lusr_core.text.warnings import counted

from ..serving.work import INSTANT, Values
from .workspace import Workspace


class CoursePanel:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        typed: dict[str, Any] = {"value": "", "allow_custom_value": True, "interactive": True}
        is_on = courses_folder() is not None
        with gr.Accordion("Keep it in a course", open=False, visible=is_on, elem_id="class-course") as fold:
            self.course = gr.Dropdown(
                [],
                label="Course",
                info="Choose one, or type a new name. Its earlier assignments are compared.",
                **typed,
            )
            self.assignment = gr.Dropdown([], label="Assignment", info="Choose a kept one to add late work.", **typed)
            self.keep = gr.Button("Keep in the course", size="md")
            self.status = gr.HTML()
        self.inputs = {self.course, self.assignment, workspace.browser_key}
        for trigger in (fold.expand, self.course.change):
            trigger(self._choices, self.inputs, [self.course, self.assignment], **INSTANT)

    def chosen(self, values: Values) -> Course | None:
        """None also for a name that no course has yet."""
        return self._workspace.shelf(values).find(values[self.course]) if values[self.course] else None

    def other_work(self, values: Values) -> list[tuple[int, int]]:
        """Sums up the course's assignments before the chosen one, which a check depends on."""
        with suppress(InputError):
            assignments = course.assignments() if (course := self.chosen(values)) else []
            return [(each.id, each.submissions) for each in assignments_before(assignments, self.name(values))]
        return []

    def name(self, values: Values) -> str:
        return " ".join((values[self.assignment] or "").split())

    def save(self, values: Values, results: ClassResults) -> dict[Any, Any]:
        assignment = checked_name(values[self.assignment], "assignment")
        course = self._workspace.shelf(values).open_or_create(values[self.course])
        added = counted(course.keep(assignment, results), "new submission")
        return {self.status: notice_html(f"Kept {assignment} in {course.name}, with {added}.")} | self._choices(values)

    def _choices(self, values: Values) -> dict[Any, Any]:
        with suppress(InputError):  # keeping says what is wrong
            course = self.chosen(values)
            return {
                self.course: gr.update(choices=list(self._workspace.shelf(values).courses())),
                self.assignment: gr.update(choices=[each.name for each in course.assignments()] if course else []),
            }
        return {self.assignment: gr.update(choices=[])}
