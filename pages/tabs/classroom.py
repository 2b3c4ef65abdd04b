"""The Class tab: a whole download, a row for each submission, and the reports."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import gradio as gr

from lusr_core.classroom.check import ClassCheck
from lusr_core.classroom.shared_text import joined
from lusr_core.documents import Document
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.report.html import notice_html
from lusr_core.report.templates import render

from ..serving.work import INSTANT, PRIVATE, Cancelled, Job, Values, shown_errors, wire_job
from ..widgets.course_panel import CoursePanel
from ..widgets.freshness import Freshness
from ..widgets.inputs import ColumnChooser, delete_uploads, read_uploads, within_one_job
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace
from .class_results import ClassResultsView
from .class_visit import Visit

_REDRAW_SECONDS = 1.0


class ClassroomTab:
    def __init__(self, examiner: Examiner, workspace: Workspace | None = None) -> None:
        workspace = workspace or Workspace(examiner)
        self._examiner, self._settings = examiner, workspace.settings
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
                hide = gr.Checkbox(False, label="Hide names", info="In the essays too.", elem_id="hide-names")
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
                self._view = ClassResultsView(examiner, workspace, self._visit, hide)
        self._wire(start, cancel)

    def _wire(self, start: gr.Button, cancel: gr.Button) -> None:
        course, fresh = self._course, self._fresh
        watched = {*self._settings.inputs, *course.inputs, self._leave_out, self._earlier, self._visit}
        inputs = {*watched, *self._view.inputs, self._uploads, self._column.chosen, self._author_column, fresh.stamp}
        earlier = [self._earlier, self._held, self._forget]
        own = [self._uploads, self._column.chosen, self._anew, self._notice, course.status, fresh.banner]
        shown = [*self._view.outputs, *earlier, *own]
        checked = wire_job(
            start,
            cancel,
            self._job,
            self._check,
            also_on=[self._uploads.upload],
            inputs={*inputs, self._job},
            outputs=shown,
            show_progress_on=[self._uploads],
        )
        reveal(checked, "#class-results .lusr")
        self._anew.click(self._start_anew, inputs, shown, **INSTANT)
        forgot = self._forget.click(self._forget_earlier, self._visit, earlier, **INSTANT)
        kept = [course.status, course.course, course.assignment]
        course.keep.click(self._keep, inputs, kept, show_progress="minimal", **PRIVATE)
        changes = [each.change for each in (self._leave_out, self._earlier, course.course, course.assignment)]
        fresh.watch(watched, [checked.success, forgot.success, *changes, *self._settings.triggers])

    def _signature(self, values: Values) -> object:
        earlier = [document.sha256 for document in values[self._visit].earlier], values[self._earlier] or []
        return self._settings.signature(values), values[self._leave_out], earlier, self._course.other_work(values)

    def _check(self, values: Values, progress: gr.Progress = gr.Progress()) -> Iterator[dict[Any, Any]]:
        visit, work, settings = values[self._visit], values[self._job], self._settings.read(values)
        with suppress(Cancelled):
            yield self._read(values, work, progress) | self._view.closed(values) | self._view.show(visit)
            check = self._class_check(values, visit, leave_out_repeated=values[self._leave_out], **settings)
            made = self._fresh.made(values | {self._earlier: None})
            on_share, on_compared = (work.on_share(progress, step) for step in ("Scoring", "Comparing"))
            visit.is_running, drawn = True, 0.0
            try:
                for done, _ in enumerate(check.run(on_share, on_compared), start=1):
                    if done == check.results.submissions or time.monotonic() > drawn + _REDRAW_SECONDS:
                        visit.results, drawn = check.results, time.monotonic()
                        yield made | self._view.show(visit)
            finally:
                visit.results, visit.is_running = check.results, False
        yield self._view.show(visit) | {self._anew: gr.update(visible=bool(visit.results))}

    def _read(self, values: Values, work: Job, progress: gr.Progress) -> dict[Any, Any]:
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
        shown: dict[Any, Any] = {self._notice: "", self._course.status: ""}
        if paths:
            notice = visit.take(new)
            waiting = paths if any(document.columns for document in visit.documents) else []
            delete_uploads([path for path in (*visit.waiting, *paths) if path not in waiting])
            visit.waiting = waiting
            shown |= {self._uploads: None, self._notice: notice_html(notice) if notice else ""}
        if earlier_uploads and not any(document.columns for document in earlier):
            visit.earlier = within_one_job(joined(visit.earlier, earlier))
            delete_uploads(earlier_uploads)
            shown |= {self._earlier: None}
        return (
            shown | self._show_earlier(visit) | {self._column.chosen: self._column.offer([*visit.documents, *earlier])}
        )

    def _class_check(self, values: Values, visit: Visit, **options: Any) -> ClassCheck:
        name = self._course.name(values)
        if course := self._course.chosen(values):
            return course.check(self._examiner, name, visit.documents, earlier=visit.earlier, **options)
        name = name or _download_name(visit.documents)
        return self._examiner.check_class(visit.documents, earlier=visit.earlier, assignment=name or None, **options)

    def _keep(self, values: Values) -> dict[Any, Any]:
        visit = values[self._visit]
        with shown_errors():
            if not visit.results or visit.is_running:
                raise InputError("Check the class first, and then keep it.")
            return self._course.save(values, visit.results)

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
            | self._fresh.cleared(values)
        )

    def _show_earlier(self, visit: Visit) -> dict[Any, Any]:
        held = render("class_earlier.html", earlier=visit.earlier)
        return {self._held: held, self._forget: gr.update(visible=bool(visit.earlier))}

    def _forget_earlier(self, visit: Visit) -> dict[Any, Any]:
        visit.earlier = []
        return self._show_earlier(visit) | {self._earlier: None}


def _download_name(documents: list[Document]) -> str:
    """Of the zip or the table that the class came in. A loose file's name would be a student's."""
    first = documents[0] if len(documents) > 1 else Document("")
    upload = (first.file or "").partition("/")[0]
    return PurePosixPath(upload).stem if upload != first.id else ""
