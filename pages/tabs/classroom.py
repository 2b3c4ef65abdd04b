"""The Class tab: a whole download, a row for each submission, and the reports."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import gradio as gr

from lusr_core.classroom.check import ClassCheck, ClassResults
from lusr_core.classroom.masking import NameMask
from lusr_core.classroom.shared_text import joined
from lusr_core.courses.checking import CourseResults
from lusr_core.documents import Document
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.progress import each_within
from lusr_core.report.html import notice_html
from lusr_core.report.policy import POLICIES
from lusr_core.report.templates import render
from lusr_core.text.warnings import counted

from ..serving.work import INSTANT, Cancelled, Job, Values, wire_job
from ..widgets.course_panel import CoursePanel
from ..widgets.download import NOTHING_HELD
from ..widgets.freshness import Freshness
from ..widgets.hide_names import hide_names_box
from ..widgets.inputs import ColumnChooser, delete_uploads, read_uploads, within_one_job
from ..widgets.policy import ALLOWS_POLISHING, policy_choice
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace
from .class_results import ClassResultsView
from .class_visit import Visit

_REDRAW_SECONDS = 1.0
_NOTHING_READ = "Cancelled while reading, so none of the new files was checked. They are still in the box."
_STILL_SHOWN = " The results below are from before."
_OWN_SETTINGS = (
    "The chosen assignment is kept already, so this class was checked beside its submissions, with its own prompt "
    "and settings. The Course tab can change those. For a new assignment, type its name."
)


class ClassroomTab:
    def __init__(self, examiner: Examiner, workspace: Workspace | None = None) -> None:
        workspace = workspace or Workspace(examiner)
        self._examiner, self._settings, self._hide = examiner, workspace.settings, workspace.hide_names
        self._job, self._visit = gr.State(Job()), gr.State(Visit())
        with gr.Row(elem_id="class"):
            with gr.Column(scale=1, min_width=280):
                self._uploads = gr.File(label="The class's zip, files or table", file_count="multiple", height=170)
                self._column = ColumnChooser()
                with gr.Row():
                    start = gr.Button("Check class", variant="primary")
                    cancel = gr.Button("Cancel", variant="stop", visible=False)
                self._anew = gr.Button("Start a new class", size="md", visible=False)
                self._leave_out = gr.Checkbox(True, label="Leave out text that repeats across the class")
                self._policy = policy_choice()
                ticked = hide_names_box(workspace)
                self._course = CoursePanel(workspace)
                with gr.Accordion("Compare with earlier work", open=False, elem_id="class-earlier"):
                    self._earlier = gr.File(label="Earlier downloads or files", file_count="multiple", height=170)
                    self._held = gr.HTML(render("class_earlier.html", earlier=[]))
                    self._forget = gr.Button("Forget the earlier work", size="sm", visible=False)
                with gr.Accordion("Choose a table's column of names", open=False):
                    self._author_column = gr.Textbox(
                        label="Author column",
                        info="Its name, how that starts, or its number. Fill it in before you add the table.",
                        max_lines=1,
                    )
            with gr.Column(scale=3, elem_id="class-results", elem_classes="results"):
                self._fresh = Freshness("Check class", self._signature)
                self._notice = gr.HTML()
                self._view = ClassResultsView(examiner, workspace, self._visit, ticked, self._policy)
        self._wire(start, cancel)

    def _wire(self, start: gr.Button, cancel: gr.Button) -> None:
        course, fresh = self._course, self._fresh
        watched = {*self._settings.inputs, *course.inputs, self._leave_out, self._earlier, self._visit}
        inputs = {*watched, *self._view.inputs, self._uploads, self._column.chosen, self._author_column, fresh.stamp}
        inputs.add(self._policy)
        earlier = [self._earlier, self._held, self._forget]
        own = [
            self._uploads,
            self._column.chosen,
            self._anew,
            self._notice,
            self._policy,
            *course.outputs,
            fresh.banner,
        ]
        shown = [*self._view.outputs, *earlier, *own]
        job: dict[str, Any] = {"inputs": {*inputs, self._job}, "outputs": shown, "show_progress_on": [self._uploads]}
        checked = wire_job(start, cancel, self._job, self._check, also_on=[self._uploads.upload], **job)
        asked = wire_job(course.keep, cancel, self._job, self._ask, **job)
        reveal(checked, "#class-results .lusr")
        self._anew.click(self._start_anew, inputs, shown, **INSTANT)
        forgot = self._forget.click(self._forget_earlier, self._visit, earlier, **INSTANT)
        kept = [*course.outputs, course.assignment, fresh.banner]
        course.confirm.click(self._keep, inputs, kept, concurrency_limit=1, **INSTANT)
        changes = [each.change for each in (self._leave_out, self._earlier, course.course, course.assignment)]
        fresh.watch(watched, [checked.success, asked.success, forgot.success, *changes, *self._settings.triggers])

    def _signature(self, values: Values) -> object:
        earlier = [document.sha256 for document in values[self._visit].earlier], values[self._earlier] or []
        return self._settings.signature(values), values[self._leave_out], earlier, self._course.signature(values)

    def _check(self, values: Values, progress: gr.Progress = gr.Progress()) -> Iterator[dict[Any, Any]]:
        visit = values[self._visit]
        if visit.is_busy:
            raise InputError("A check is running. Wait for its end, or cancel it.")
        visit.is_busy = True
        try:
            yield from self._read_and_check(values, progress)
        finally:
            visit.is_busy = False

    def _read_and_check(self, values: Values, progress: gr.Progress) -> Iterator[dict[Any, Any]]:
        visit, work, settings = values[self._visit], values[self._job], self._settings.read(values)
        if visit.hides_names is None:
            visit.hides_names = values[self._hide]
        visit.follow(ALLOWS_POLISHING[values[self._policy]])
        try:
            notes, read = self._read(values, work, progress)
        except Cancelled:
            yield {self._notice: notice_html(_NOTHING_READ + _STILL_SHOWN * bool(visit.results))} | self._course.say()
            return
        yield read | self._course.say() | self._view.closed(values) | self._view.show(visit) | {self._notice: ""}
        check = self._class_check(values, visit, leave_out_repeated=values[self._leave_out], **settings)
        notes += _notes_on_settings(check.results)
        if (kept := check.results.allows_polishing) is not None:
            visit.follow(kept)
            yield {self._policy: POLICIES[kept]}
        made = self._fresh.made(values | {self._earlier: None})
        visit.is_running, drawn = True, 0.0
        try:
            for _ in each_within(partial(work.doing, progress, "Checking the class"), check.run()):
                results = check.results
                if len(results.entries) == results.submissions or time.monotonic() > drawn + _REDRAW_SECONDS:
                    visit.hold(results)
                    drawn = time.monotonic()
                    yield made | self._view.show(visit)
        except Cancelled:
            notes.append(_cancelled(check.results))
        finally:
            visit.hold(check.results)
            visit.is_running = False
        ended = {self._anew: gr.update(visible=True), self._notice: notice_html(*notes)}
        yield made | self._view.show(visit) | ended

    def _ask(self, values: Values, progress: gr.Progress = gr.Progress()) -> Iterator[dict[Any, Any]]:
        """Nothing is saved yet. Results that were made for anything else are made again first."""
        visit = values[self._visit]
        self._course.require_names(values)
        try:
            self._fresh.require(values)
        except InputError:
            visit.for_keeping = None
        if not visit.for_keeping or values[self._uploads]:
            visit.for_keeping = None
            yield from self._check(values, progress)
        if visit.for_keeping:
            visit.is_asking = True
            yield self._course.ask(values, visit.for_keeping)

    def _keep(self, values: Values) -> dict[Any, Any]:
        visit = values[self._visit]
        if visit.results and not visit.is_asking:  # a second click
            return gr.skip()
        visit.is_asking = False
        try:
            if not (results := visit.for_keeping):
                raise InputError(NOTHING_HELD)
            self._fresh.require(values)
            saved = self._course.save(values, results.with_policy(visit.allows_polishing))
        except InputError as error:
            return self._course.say(f"Nothing was kept. {error}")
        visit.is_kept, visit.for_keeping = True, None
        return saved | self._fresh.made(values)

    def _read(self, values: Values, work: Job, progress: gr.Progress) -> tuple[list[str], dict[Any, Any]]:
        """Both boxes are read before either is emptied, so that Cancel loses neither."""
        visit, uploads, earlier_uploads = values[self._visit], values[self._uploads], values[self._earlier]
        read = partial(
            read_uploads,
            column=values[self._column.chosen],
            on_file=work.reading(progress),
            author_column=values[self._author_column],
        )
        paths = uploads or visit.waiting
        new, earlier = read(paths), read(earlier_uploads, beside=visit.earlier)
        notice = ""
        shown: dict[Any, Any] = {}
        if paths:
            notice = visit.take(new)
            waiting = paths if any(document.columns for document in visit.documents) else []
            delete_uploads([path for path in (*visit.waiting, *paths) if path not in waiting])
            visit.waiting = waiting
            shown[self._uploads] = None
        if earlier_uploads and not any(document.columns for document in earlier):
            visit.earlier = within_one_job(joined(visit.earlier, earlier))
            delete_uploads(earlier_uploads)
            shown[self._earlier] = None
        offered = {self._column.chosen: self._column.offer([*visit.documents, *earlier])}
        return [notice] * bool(notice), shown | self._show_earlier(visit) | offered

    def _class_check(self, values: Values, visit: Visit, **options: Any) -> ClassCheck:
        course, name = self._course.names(values)
        if course and visit.documents:
            return self._course.check(self._examiner, values, visit.documents, earlier=visit.earlier, **options)
        name = name or _download_name(visit.documents)
        return self._examiner.check_class(visit.documents, earlier=visit.earlier, assignment=name or None, **options)

    def _start_anew(self, values: Values) -> dict[Any, Any]:
        visit = values[self._visit]
        delete_uploads(visit.waiting)
        visit.clear()
        own = {self._anew: gr.update(visible=False), self._notice: "", self._column.chosen: self._column.offer([])}
        return (
            own
            | self._view.closed(values)
            | self._view.show(visit)
            | self._show_earlier(visit)
            | self._course.say()
            | self._fresh.cleared(values)
        )

    def _show_earlier(self, visit: Visit) -> dict[Any, Any]:
        held = render("class_earlier.html", earlier=visit.earlier)
        return {self._held: held, self._forget: gr.update(visible=bool(visit.earlier))}

    def _forget_earlier(self, visit: Visit) -> dict[Any, Any]:
        visit.earlier = []
        return self._show_earlier(visit) | {self._earlier: None}


def _download_name(documents: list[Document]) -> str:
    """Of the zip or the table that several students came in, unless it may be a student's."""
    if len({document.author for document in documents} - {None}) < 2:
        return ""
    upload = (documents[0].file or "").partition("/")[0]
    name = PurePosixPath(upload).stem if upload != documents[0].id else ""
    return name if NameMask(documents).text(name) == name else ""


def _notes_on_settings(results: ClassResults) -> list[str]:
    is_kept = isinstance(results, CourseResults) and results.filing.holdings.assignment(results.filing.assignment)
    return [_OWN_SETTINGS] if is_kept else []


def _cancelled(results: ClassResults) -> str:
    """Shared passages are sought once every text is scored, and earlier work is compared last."""
    done = f"The check was cancelled, with {len(results.entries)} of {counted(results.submissions, 'text')} scored."
    is_searched = any(entry.overlap is not None for entry in results.entries)
    missing = "Nothing was compared with earlier work" + ", or searched for shared passages" * (not is_searched)
    return f"{done} {missing}. Press Check class to do the whole check."
