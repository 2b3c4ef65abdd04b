"""The Course tab: the term's submissions, each student's record, and the teacher's decisions."""

import html
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from lusr_core.courses.course import ConflictError, tidy
from lusr_core.courses.shelf import courses_folder
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.report.courses import course_overview_html, in_order_of_policy, submission_rows
from lusr_core.report.html import notice_html
from lusr_core.report.templates import render
from lusr_core.text.warnings import counted

from ..serving.work import INSTANT, Cancelled, Job, Values, shown_errors, wire_job
from ..widgets.case_view import CaseView
from ..widgets.download import File, download_button
from ..widgets.hide_names import hide_names_box, wrapper
from ..widgets.inputs import delete_uploads
from ..widgets.results_table import table_block, table_html
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace
from .course_corrections import AssignmentSettings, Correction, Corrections
from .course_decision import DecisionForm, Opened
from .course_view import CourseView

Updates = dict[Any, Any]

_ALL = ""
# One at a time, so that replies come in the order of what was done.
_ONCE: dict[str, Any] = {"concurrency_id": "course", "concurrency_limit": 1, **INSTANT}
_LAST = _ONCE | {"trigger_mode": "always_last"}
_CONFLICT = (
    "Nothing was saved, because another decision on this submission was saved meanwhile. "
    "The form now has both. Read it, and press Save the decision."
)


class CourseTab:
    """The browser holds what is shown, so an action applies to that, and the tab goes on working after a restart."""

    def __init__(self, tab: gr.Tab, examiner: Examiner, workspace: Workspace) -> None:
        self._examiner, self._workspace = examiner, workspace
        if courses_folder() is None:
            gr.HTML(render("course_welcome.html", is_on=False))
            return
        menu: dict[str, Any] = {"interactive": True, "allow_custom_value": True}
        self._job, self._masks, self._listed = gr.State(Job()), gr.State({}), gr.Textbox(visible=False)
        self._viewing = {self._listed, self._masks, workspace.hide_names, workspace.browser_key}
        with gr.Row(elem_id="course"):
            with gr.Column(scale=1, min_width=280):
                self._course = gr.Dropdown([], label="Kept course", **menu)
                self._assignment = gr.Dropdown([], label="Show assignment", **menu)
                self._settings = AssignmentSettings()
                self._ticked = hide_names_box(workspace)
                with gr.Row():
                    again = gr.Button("Check again", size="md")
                    cancel = gr.Button("Cancel", variant="stop", size="md", visible=False)
                download_button("Export the course", lambda values: self._view(values).export(), self._viewing)
                self._exported = gr.UploadButton("Open an exported course", size="md")
                with gr.Accordion("Delete for good", open=False):
                    self._confirmation = gr.Textbox(
                        label="Name of the course or the assignment to delete",
                        info="This cannot be undone.",
                        max_lines=1,
                    )
                    delete = gr.Button("Delete", variant="stop", size="md")
            with gr.Column(scale=3, elem_id="course-results", elem_classes="results"):
                self._build_results()
        self._wire(tab, again, cancel, delete)

    def _build_results(self) -> None:
        self._notice, self._overview, self._table = gr.HTML(), gr.HTML(), table_block()
        self._csv = download_button("Download the record", self._record, self._viewing, visible=False)
        with gr.Column(visible=False) as self._section:
            self._term, self._form, self._corrections = gr.HTML(), DecisionForm(), Corrections()
        self._case = CaseView(self._examiner, self._workspace, with_report=False)
        with self._case.actions:
            opened = {*self._viewing, *self._form.components, *self._case.inputs}
            download_button("Download this student's report", self._student_report, opened)

    def _wire(self, tab: gr.Tab, again: gr.Button, cancel: gr.Button, delete: gr.Button) -> None:
        form, parts = self._form, (self._corrections, self._settings, self._case)
        own = [self._course, self._assignment, self._confirmation, *form.components]
        inputs = {*self._viewing, *own, *(each for part in parts for each in part.inputs)}
        shown = [self._listed, self._notice, self._overview, self._table, self._csv, self._section, self._term]
        outputs = [*own, *shown, *(each for part in parts for each in part.outputs)]

        def on(trigger: Any, action: Callable[[Values], Updates], *more: Any, **options: Any) -> Any:
            event = trigger(lambda values: self._after_saving(values, action), {*inputs, *more}, outputs, **options)
            return form.saved_by(event)

        def open_row(values: Values, event: gr.SelectData) -> Updates:
            return self._after_saving(
                values, lambda values: self._open(values, self._view(values), event.index), event.index
            )

        rechecked = {*self._viewing, *self._workspace.settings.inputs, self._job}
        job: dict[str, Any] = {"inputs": rechecked, "outputs": self._notice, "show_progress_on": [self._table]}
        checked = wire_job(again, cancel, self._job, self._check_again, **job)
        changes = [tab.select, self._workspace.ownership.moved.change, self._ticked.then]
        corrections = self._corrections.actions.items()
        self._case.complete_after(
            *(on(trigger, self._redraw, **_LAST) for trigger in changes),
            *(on(button.click, partial(self._correct, correction), **_ONCE) for button, correction in corrections),
            *(end(self._checked, inputs, outputs, **_ONCE) for end in (checked.success, checked.failure)),
            on(self._settings.button.click, self._change_settings, **_ONCE),
            reveal(form.saved_by(self._table.select(open_row, inputs, outputs, **_LAST)), ".term"),
        )
        chose = on(partial(gr.on, [self._course.input, self._assignment.input]), self._choose, **_LAST)
        # A choice that was made meanwhile was compared with the table as it stood before this reply.
        on(chose.success, self._choose, **_LAST)
        on(self._exported.upload, self._take_in, self._exported, **_ONCE)
        on(delete.click, self._delete, **_ONCE)
        saved = form.saved_by(form.button.click(self._save, inputs, outputs, **_LAST))
        saved.success(self._saved_term, {*self._viewing, *form.components}, self._term, **_LAST)

    def _place(self, values: Values) -> tuple[str | None, str]:
        """The course and the assignment that the table is of, which the menus can be ahead of."""
        key, assignment = json.loads(values[self._listed] or "null") or (None, _ALL)
        return key, assignment

    def _view(self, values: Values, key: str | None = None) -> CourseView:
        course = self._workspace.shelf(values).open(key or self._place(values)[0])
        return CourseView(course, values[self._workspace.hide_names], values[self._masks])

    def _after_saving(self, values: Values, action: Callable[[Values], Updates], row: int | None = None) -> Updates:
        """Whatever the teacher does next, what they have typed is saved first."""
        with shown_errors():
            opened = self._form.opened(values)
            if not opened or not self._form.is_changed(values):
                return action(values) or gr.skip()
            try:
                saved = self._form.save(values, opened, self._view(values, opened.course).course)
            except ConflictError:
                return self._merge(values, opened)
            except InputError as error:
                typed = filter(None, self._form.boxes(values)[1:])
                notes = f"Your decision could not be saved. {error}", *(f"You had typed: {each}" for each in typed)
                done = self._list(values, *self._place(values)) | self._closed(values)
                with suppress(InputError):
                    done |= action(values)
                return done | {self._notice: notice_html(*notes) + done[self._notice]}
            gr.Info("Your decision was saved.", duration=3)
            done = action(values)
            return saved | (done if self._table in done else self._list(values, *self._place(values), row=row) | done)

    def _save(self, values: Values) -> Updates:
        with shown_errors():
            if not (opened := self._form.opened(values)):
                raise InputError("Choose a row first.")
            try:
                saved = self._form.save(values, opened, self._view(values, opened.course).course)
            except ConflictError:
                return self._merge(values, opened)
            gr.Info("Saved.", duration=3)
            return saved | self._list(values, *self._place(values))

    def _merge(self, values: Values, opened: Opened) -> Updates:
        gr.Warning(_CONFLICT)
        view = self._view(values, opened.course)
        newer = view.submission(opened.submission)
        merged = self._form.merged(values, opened, newer)
        form = self._form.show(Opened(view.key, newer.id, opened.hides_names, newer.decision), merged)
        return self._list(values, *self._place(values), _CONFLICT) | self._open(values, view, newer.id) | form

    def _list(
        self, values: Values, key: str | None, assignment: str | None, *notes: str, row: int | None = None
    ) -> Updates:
        """A menu is set only if it is to change, so that a reply never undoes a later choice."""
        shelf = self._workspace.shelf(values)
        courses = {course.path.stem: name for name, course in shelf.courses().items()}
        key = key if key in courses else next(iter(courses), None)
        notes += tuple(f"The file {path.name} is damaged, or from a later LUSR." for path in shelf.unreadable())
        hides_names = values[self._workspace.hide_names]
        text: Callable[[str], str] = str
        kept, submissions, overview = {}, [], "" if key else render("course_welcome.html", is_on=True)
        try:
            if key:
                view = self._view(values, key)
                kept = {each.name: each for each in view.course.assignments()}
                listed = view.course.submissions(assignment if assignment in kept else None)
                submissions = in_order_of_policy(view.shown(listed))
                overview, text = course_overview_html(view.text(view.course.name), submissions), view.text
        except InputError as error:
            notes, kept = (*notes, str(error)), {}
        assignment = assignment if assignment in kept else _ALL
        rows = list(zip((each.id for each in submissions), submission_rows(submissions), strict=True))
        choices = {
            self._course: (key, [(text(name), each) for each, name in courses.items()]),
            self._assignment: (assignment, [("All assignments", _ALL), *((text(name), name) for name in kept)]),
        }
        menus = {
            menu: gr.update(choices=own, **({} if values[menu] == value else {"value": value}))
            for menu, (value, own) in choices.items()
        }
        named, form = wrapper(hides_names).format, self._form.opened(values)
        opened = row or (form.submission if form and (key, assignment) == self._place(values) else None)
        return (
            menus
            | self._settings.show(values, key or "", None if hides_names else kept.get(assignment))
            | {
                self._listed: json.dumps([key, assignment]),
                self._notice: named(notice_html(*map(text, notes))) if notes else "",
                self._overview: named(overview) if key else overview,
                self._table: named(table_html(rows, opened=opened)) if rows else "",
                self._csv: gr.update(visible=bool(rows)),
            }
        )

    def _saved_term(self, values: Values) -> Any:
        with suppress(InputError):
            if opened := self._form.opened(values):
                return self._view(values, opened.course).term_html(opened.submission)
        return gr.skip()

    def _open(self, values: Values, view: CourseView, submission: int) -> Updates:
        opened, named = view.submission(submission), wrapper(view.hides_names)
        return (
            self._case.show(values, view.examination(opened), None, named, view.hides_names, view.drafts(opened))
            | self._form.show(Opened(view.key, submission, view.hides_names, opened.decision))
            | self._corrections.show(view.course, opened, view.hides_names)
            | {
                self._section: gr.update(visible=True),
                self._term: view.term_html(submission),
            }
        )

    def _closed(self, values: Values) -> Updates:
        closed = {self._section: gr.update(visible=False), self._term: "", self._confirmation: ""}
        return closed | self._form.show(None) | self._case.show(values, None)

    def _redraw(self, values: Values, *notes: str) -> Updates:
        listing, opened = self._list(values, *self._place(values), *notes), self._form.opened(values)
        with suppress(InputError):  # it has been removed
            if opened:
                return listing | self._open(values, self._view(values, opened.course), opened.submission)
        return listing | self._closed(values)

    def _checked(self, values: Values) -> Updates:
        """A decision that is being typed is left alone."""
        with shown_errors():
            drawn = self._list(values, *self._place(values)) if self._form.is_changed(values) else self._redraw(values)
        return drawn | {self._notice: gr.skip()}

    def _choose(self, values: Values) -> Updates:
        """A menu also reports that it was left as it was."""
        key, assignment = values[self._course], values[self._assignment] or _ALL
        if (key, assignment) == self._place(values):
            return {}
        return self._list(values, key, assignment) | self._closed(values)

    def _correct(self, correction: Correction, values: Values) -> Updates:
        if not (opened := self._form.opened(values)):
            raise InputError("Choose a row first.")
        gr.Info(html.escape(done := correction(values, self._view(values, opened.course).course, opened.submission)))
        return self._redraw(values, done)

    def _change_settings(self, values: Values) -> Updates:
        return self._redraw(values, self._settings.save(values, self._workspace.shelf(values).open))

    def _check_again(self, values: Values, progress: gr.Progress = gr.Progress()) -> str:
        """Each assignment keeps its own prompt and settings, and is saved as soon as it is done."""
        course, settings = self._view(values).course, self._workspace.settings.read(values)
        chosen = [each for each in course.assignments() if self._place(values)[1] in (_ALL, each.name)]
        chosen = [each for each in chosen if each.submissions]
        for done, each in enumerate(chosen):
            try:
                check = course.check(self._examiner, each.name, **settings | each.options)
                with values[self._job].doing(progress, f"Checking assignment {done + 1} of {len(chosen)}"):
                    list(check.run())
            except Cancelled:
                return notice_html(f"Cancelled after {done} of {counted(len(chosen), 'assignment')}.")
            course.keep(each.name, check.results)
        checked = counted(len(chosen), "assignment")
        return notice_html(f"Checked {checked} again. A result that differs stands beside the old one.")

    def _take_in(self, values: Values) -> Updates:
        try:
            course = self._workspace.shelf(values).take_in(Path(values[self._exported]))
        finally:
            delete_uploads([values[self._exported]])
        return self._list(values, course.path.stem, _ALL, f"Opened {course.name}.") | self._closed(values)

    def _delete(self, values: Values) -> Updates:
        course, typed = self._view(values).course, tidy(values[self._confirmation])
        if typed and typed == self._place(values)[1]:
            course.remove_assignment(typed)
        elif typed == course.name:
            course.delete()
        else:
            raise InputError("To delete the course, or the assignment that is shown, type its name.")
        values[self._masks].clear()
        return self._list(values, *self._place(values), f"Deleted {typed}.") | self._closed(values)

    def _record(self, values: Values) -> File:
        return self._view(values).record(self._place(values)[1] or None)

    def _student_report(self, values: Values) -> File:
        if not (opened := self._form.opened(values)):
            raise InputError("Choose a row first.")
        return self._view(values, opened.course).student_report(opened.submission, self._case.shown(values))
