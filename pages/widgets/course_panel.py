"""The Class tab's link to a course: where a class is kept, and where its earlier work comes from."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import gradio as gr

from lusr_core.courses.checking import CourseCheck, CourseResults
from lusr_core.courses.course import Course, checked_name, tidy
from lusr_core.courses.drafts import keep_held_drafts
from lusr_core.courses.filing import Filing
from lusr_core.courses.holdings import Holdings
from lusr_core.courses.shelf import courses_folder
from lusr_core.documents import Document
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.report.courses import filing_html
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
            self._status = gr.HTML()
            with gr.Row(visible=False) as self._answers:
                self.confirm = gr.Button("Yes, keep", variant="primary", size="md", min_width=100)
                decline = gr.Button("No", size="md", min_width=60)
        self.inputs = {self.course, self.assignment, workspace.browser_key, workspace.desk}
        self.outputs = [self._status, self._answers]
        menus = [self.course, self.assignment]
        gr.on([fold.expand, self.course.focus], self._courses, self.inputs, self.course, **INSTANT)
        self.course.change(self._assignments, self.inputs, self.assignment, trigger_mode="always_last", **INSTANT)
        gr.on([decline.click, *(menu.change for menu in menus)], lambda: self.say(), None, self.outputs, **INSTANT)

    def names(self, values: Values) -> tuple[str, str]:
        return tidy(values[self.course]), tidy(values[self.assignment])

    def require_names(self, values: Values) -> None:
        self._workspace.shelf(values)
        checked_name(values[self.course], "course")
        checked_name(values[self.assignment], "assignment")

    def signature(self, values: Values) -> object:
        """Where a class would be kept, and what is there."""
        with suppress(InputError):
            return self.names(values), course.state() if (course := self._chosen(values)) else ""
        return self.names(values)

    def check(self, examiner: Examiner, values: Values, documents: Sequence[Document], **options: Any) -> CourseCheck:
        """A kept assignment's own prompt and settings come before the page's, which may be those of the next."""
        name, course = self.names(values)[1], self._chosen(values)
        if not course:
            return CourseCheck(examiner, Filing(Holdings(), name, documents), **options)
        own = next((each.options for each in course.assignments() if each.name == name), {})
        return course.check(examiner, name, documents, **options | own)

    def say(self, *notes: str) -> dict[Any, Any]:
        """In place of any question."""
        return {self._status: notice_html(*notes), self._answers: gr.update(visible=False)}

    def ask(self, values: Values, results: CourseResults) -> dict[Any, Any]:
        is_new, hides_names = not self._chosen(values), values[self._workspace.hide_names]
        question = filing_html(results.filing, self.names(values)[0], is_new, hides_names)
        return {self._status: question, self._answers: gr.update(visible=True)}

    def save(self, values: Values, results: CourseResults) -> dict[Any, Any]:
        course, assignment = (
            self._workspace.shelf(values).open_or_create(values[self.course]),
            results.filing.assignment,
        )
        added = counted(course.keep(assignment, results), "new submission")
        keep_held_drafts(course, assignment, values[self._workspace.desk].drafts_of)
        notes = [f"Kept {assignment} in {course.name}, with {added}."]
        if any(e.name == assignment and e.allows_polishing != results.allows_polishing for e in course.assignments()):
            notes.append("It keeps the policy on polishing that it had. The Course tab can change that.")
        kept = self.say(*notes)
        return kept | {self.assignment: self._assignments(values)}

    def _chosen(self, values: Values) -> Course | None:
        """None also for a name that no course has yet."""
        return self._workspace.shelf(values).find(values[self.course]) if tidy(values[self.course]) else None

    def _courses(self, values: Values) -> Any:
        with suppress(InputError):  # keeping says what is wrong
            return gr.update(choices=list(self._workspace.shelf(values).courses()))
        return gr.update(choices=[])

    def _assignments(self, values: Values) -> Any:
        with suppress(InputError):
            if course := self._chosen(values):
                return gr.update(choices=[each.name for each in course.assignments()])
        return gr.update(choices=[])
