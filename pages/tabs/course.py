"""The Course tab: the term's submissions, each student's record, and the teacher's decisions."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from lusr_core.courses.course import Course
from lusr_core.courses.records import Submission
from lusr_core.courses.shelf import SUFFIX, courses_folder
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.report.courses import STATUSES, course_overview_html, gradebook_rows, submission_rows, term_html
from lusr_core.report.html import notice_html
from lusr_core.report.tables import write_csv
from lusr_core.report.templates import render
from lusr_core.text.warnings import counted

from ..serving.shelves import is_own_computer
from ..serving.work import INSTANT, Cancelled, Job, Values, showing_errors, wire_job
from ..widgets.case_view import CaseView
from ..widgets.download import File, download_button
from ..widgets.inputs import delete_uploads
from ..widgets.results_table import table_block, table_html
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace

_ALL = ""


class CourseTab:
    """It keeps nothing in the server's memory, so it goes on working after a restart."""

    def __init__(self, tab: gr.Tab, examiner: Examiner, workspace: Workspace) -> None:
        self._examiner, self._workspace = examiner, workspace
        if courses_folder() is None:
            gr.HTML(render("course_welcome.html", is_on=False))
            return
        menu: dict[str, Any] = {"interactive": True, "allow_custom_value": True}
        self._job = gr.State(Job())
        with gr.Row(elem_id="course"):
            with gr.Column(scale=1, min_width=280):
                self._course = gr.Dropdown([], label="Kept course", **menu)
                self._assignment = gr.Dropdown([], label="Show assignment", **menu)
                self._chosen = {self._course, self._assignment, workspace.browser_key}
                with gr.Row():
                    again = gr.Button("Check again", size="md")
                    cancel = gr.Button("Cancel", variant="stop", size="md", visible=False)
                download_button("Export the course", self._export, self._chosen)
                self._exported = gr.UploadButton("Open an exported course", size="md")
                with gr.Accordion("Delete for good", open=False):
                    self._confirmation = gr.Textbox(
                        label="Name of the course or the assignment to delete",
                        info="This cannot be undone.",
                        max_lines=1,
                    )
                    delete = gr.Button("Delete", variant="stop", size="md")
            with gr.Column(scale=3, elem_id="course-results", elem_classes="results"):
                self._notice, self._overview, self._table = gr.HTML(), gr.HTML(), table_block()
                self._csv = download_button("Download the record", self._record, self._chosen, visible=False)
                save = self._build_decision()
                self._case = CaseView(examiner, workspace)
        self._wire(tab, again, cancel, delete, save)

    def _build_decision(self) -> gr.Button:
        self._opened = gr.Number(visible=False, precision=0)
        with gr.Column(visible=False) as self._form:
            self._term = gr.HTML()
            choices = [(label, status.value) for status, label in STATUSES.items()]
            self._status = gr.Radio(choices, label="Status of this submission")
            with gr.Row():
                self._note = gr.Textbox(label="Your note", lines=3)
                self._response = gr.Textbox(label="The student's response", lines=3)
            return gr.Button("Save the decision", variant="primary", size="md")

    def _wire(self, tab: gr.Tab, again: gr.Button, cancel: gr.Button, delete: gr.Button, save: gr.Button) -> None:
        inputs, decision = {*self._chosen, *self._case.inputs}, [self._opened, self._status, self._note, self._response]
        listing = [self._course, self._assignment, self._notice, self._overview, self._table, self._csv]
        shown = [*listing, self._form, self._confirmation, *self._case.outputs]
        tab.select(showing_errors(self._list), self._chosen, listing, **INSTANT)
        gr.on([self._course.input, self._assignment.input], showing_errors(self._show), inputs, shown, **INSTANT)
        self._exported.upload(showing_errors(self._take_in), {*inputs, self._exported}, shown, **INSTANT)
        delete.click(showing_errors(self._delete), {*inputs, self._confirmation}, shown, **INSTANT)
        save.click(showing_errors(self._decide), {*self._chosen, *decision}, [*listing, self._term], **INSTANT)
        rechecked = {*inputs, *self._workspace.settings.inputs, self._job}
        wire_job(
            again, cancel, self._job, self._check_again, inputs=rechecked, outputs=shown, show_progress_on=[self._table]
        )
        opened = [self._form, self._term, *decision, *self._case.outputs]
        chose = self._table.select(showing_errors(self._open), inputs, opened, trigger_mode="always_last", **INSTANT)
        self._case.complete_after(reveal(chose, ".term"))

    def _chosen_course(self, values: Values) -> Course:
        return self._workspace.shelf(values).open(values[self._course])

    def _list(self, values: Values, *notes: str) -> dict[Any, Any]:
        shelf = self._workspace.shelf(values)
        courses = shelf.courses()
        course = courses.get(values[self._course]) or next(iter(courses.values()), None)
        names = [assignment.name for assignment in course.assignments()] if course else []
        assignment = values[self._assignment] if values[self._assignment] in names else _ALL
        submissions = course.submissions(assignment or None) if course else []
        rows = list(zip((each.id for each in submissions), submission_rows(submissions), strict=True))
        damaged = [
            f"The file {path.name} is damaged, or from a later LUSR. It was left alone." for path in shelf.unreadable()
        ]
        welcome = render("course_welcome.html", is_on=True, is_own_computer=is_own_computer())
        return {
            self._course: gr.update(choices=list(courses), value=course and course.name),
            self._assignment: gr.update(choices=[("All assignments", _ALL), *names], value=assignment),
            self._notice: notice_html(*notes, *damaged),
            self._overview: course_overview_html(course.name, submissions) if course else welcome,
            self._table: table_html(rows) if rows else "",
            self._csv: gr.update(visible=bool(rows)),
        }

    def _show(self, values: Values, *notes: str) -> dict[Any, Any]:
        closed = {self._form: gr.update(visible=False), self._confirmation: ""}
        return self._list(values, *notes) | closed | self._case.show(values, None)

    def _term_of(self, values: Values, submission: int) -> list[Submission]:
        course = self._chosen_course(values)
        return course.submissions(student=course.student_of(submission))

    def _open(self, values: Values, event: gr.SelectData) -> dict[Any, Any]:
        term = self._term_of(values, event.index)
        opened = next(submission for submission in term if submission.id == event.index)
        return self._case.show(values, opened.examination()) | {
            self._form: gr.update(visible=True),
            self._term: term_html(term, opened.id),
            self._opened: opened.id,
            self._status: opened.status.value,
            self._note: opened.note,
            self._response: opened.response,
        }

    def _decide(self, values: Values) -> dict[Any, Any]:
        opened, note, response = values[self._opened], values[self._note] or "", values[self._response] or ""
        self._chosen_course(values).decide(opened, values[self._status], note, response)
        gr.Info("Saved.", duration=3)
        return self._list(values) | {self._term: term_html(self._term_of(values, opened), opened)}

    def _check_again(self, values: Values, progress: gr.Progress = gr.Progress()) -> dict[Any, Any]:
        """Each assignment keeps its own prompt, and is saved as soon as it is done."""
        course, settings = self._chosen_course(values), self._workspace.settings.read(values)
        del settings["prompt"]
        names = [each.name for each in course.assignments() if values[self._assignment] in (_ALL, None, each.name)]
        for done, name in enumerate(names):
            on_share = values[self._job].on_share(progress, f"Checking assignment {done + 1} of {len(names)}")
            try:
                check = course.check(self._examiner, name, **settings)
                list(check.run(on_share, on_share))
            except Cancelled:
                return self._show(values, f"Cancelled after {done} of {counted(len(names), 'assignment')}.")
            course.keep(name, check.results)
        note = f"Checked {counted(len(names), 'assignment')} again. A result that differs stands beside the old one."
        return self._show(values, note)

    def _take_in(self, values: Values) -> dict[Any, Any]:
        try:
            course = self._workspace.shelf(values).take_in(Path(values[self._exported]))
        finally:
            delete_uploads([values[self._exported]])
        return self._show(values | {self._course: course.name}, f"Opened {course.name}.")

    def _delete(self, values: Values) -> dict[Any, Any]:
        course, typed = self._chosen_course(values), " ".join((values[self._confirmation] or "").split())
        if typed and typed == values[self._assignment]:
            course.remove_assignment(typed)
        elif typed == course.name:
            course.delete()
        else:
            raise InputError("To delete the course, or the assignment that is shown, type its name.")
        return self._show(values, f"Deleted {typed}.")

    def _export(self, values: Values) -> File:
        course = self._chosen_course(values)
        return (re.sub(r"[\W_]+", "-", course.name)[:50].strip("-") or "course") + SUFFIX, course.export

    def _record(self, values: Values) -> File:
        submissions = self._chosen_course(values).submissions(values[self._assignment] or None)
        if not submissions:
            raise InputError("There are no submissions to download.")
        return "lusr-course.csv", partial(write_csv, gradebook_rows(submissions))
