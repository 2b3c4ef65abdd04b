"""The Class tab: a whole download, a row for each submission, and the reports."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import gradio as gr
import pandas as pd

from lusr_core.classroom.check import ClassResults
from lusr_core.detect.calibration import Calibration
from lusr_core.documents import Document
from lusr_core.examine import Examiner
from lusr_core.report import class_files
from lusr_core.report.classroom import class_rows, essay_html, flags_first, overview_html, repeated_html
from lusr_core.report.templates import render
from lusr_core.writers.baseline import Standing

from ..serving.work import INSTANT, PRIVATE, Cancelled, Job, shown_errors, wire_job
from ..widgets.calibration_panel import SettingsPanel
from ..widgets.inputs import ColumnChooser, delete_uploads, read_uploads
from ..widgets.results_table import cached_download

_FILTERS = {
    "All": lambda entry: True,
    "Flagged": lambda entry: entry.result.verdict.is_flag,
    "Not scored": lambda entry: entry.result.score is None,
    "Unlike earlier work": lambda entry: entry.baseline and entry.baseline.standing is Standing.UNLIKE,
}
_REDRAW_SECONDS = 1.0


@dataclass
class Visit:
    """One visitor's class. It is changed in place, so that a running check follows the filter and hidden names."""

    documents: list[Document] = field(default_factory=list)
    earlier: list[Document] = field(default_factory=list)
    results: ClassResults | None = None
    is_running: bool = False
    hides_names: bool = False
    filter: str = "All"

    @property
    def shown(self) -> ClassResults | None:
        return self.results.without_names() if self.results and self.hides_names else self.results


class ClassroomTab:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        job, visit = gr.State(Job()), gr.State(Visit())
        with gr.Row(elem_id="class"):
            with gr.Column(scale=1, min_width=280):
                self._uploads = gr.File(label="The class's zip, files or table", file_count="multiple", height=170)
                self._column = ColumnChooser()
                with gr.Accordion("Choose a table's column of names", open=False):
                    author_column = gr.Textbox(
                        label="Author column",
                        info="Its name, how that starts, or its number. Fill it in before you add the table.",
                        max_lines=1,
                    )
                with gr.Accordion("Compare with earlier work", open=False, elem_id="class-earlier"):
                    self._earlier = gr.File(label="Earlier downloads or files", file_count="multiple", height=170)
                    self._held = gr.HTML(_held_html([]))
                    self._forget = gr.Button("Forget the earlier work", size="sm", visible=False)
                with gr.Row():
                    start = gr.Button("Check class", variant="primary")
                    cancel = gr.Button("Cancel", variant="stop", visible=False)
                leave_out = gr.Checkbox(True, label="Leave out text that repeats across the class")
                hide = gr.Checkbox(False, label="Hide names", info="A name inside an essay stays.")
                self._settings = SettingsPanel(examiner, "class-calibration")
            with gr.Column(scale=3, elem_id="class-results"):
                self._overview = gr.HTML(render("class_welcome.html"))
                with gr.Column(visible=False) as self._listing:
                    choice = gr.Radio(list(_FILTERS), value="All", label="Show", container=False)
                    self._table = gr.Dataframe(
                        label="Choose a row to open it. Each heading has a menu to sort and filter.",
                        interactive=False,
                        latex_delimiters=[],
                        max_height=420,
                        buttons=[],
                        show_search="filter",
                        elem_classes="results-table",
                    )
                with gr.Row(visible=False) as self._downloads:
                    self._reports = gr.DownloadButton("Download all reports", size="md")
                    self._csv = gr.DownloadButton("Download CSV", size="md")
                self._essay = gr.HTML()
                self._report = gr.DownloadButton("Download this student's report", size="md", visible=False)
                self._repeated = gr.HTML()
        opened = [self._essay, self._report]
        whole = [self._overview, self._listing, self._table, self._downloads, self._reports, self._csv, self._repeated]
        earlier = [self._earlier, self._held, self._forget]
        settings = [self._settings.rate, self._settings.prompt, self._settings.own, leave_out]
        wire_job(
            start,
            cancel,
            job,
            self._check,
            also_on=[self._uploads.upload],
            inputs=[self._uploads, self._earlier, self._column.chosen, author_column, *settings, visit, job],
            outputs=[*whole, *opened, *earlier, self._uploads, self._column.chosen],
            show_progress_on=[self._uploads],
        )
        self._forget.click(self._forget_earlier, visit, earlier, **INSTANT)
        hide.input(self._hide_names, [hide, visit], [*whole, *opened], **INSTANT)
        choice.input(self._filter, [choice, visit], [self._listing, self._table], **INSTANT)
        self._table.select(self._open, visit, opened, trigger_mode="always_last", show_progress="minimal", **PRIVATE)

    def _check(
        self,
        uploads: list[str] | None,
        earlier_uploads: list[str] | None,
        column: str | None,
        author_column: str | None,
        rate: float,
        prompt: str,
        own: Calibration | None,
        leave_out: bool,
        visit: Visit,
        work: Job,
        progress: gr.Progress = gr.Progress(),
    ) -> Iterator[dict[Any, Any]]:
        with shown_errors(), suppress(Cancelled):
            on_share = work.on_share(progress, "Reading the files")
            # Both are read before either is deleted, so that Cancel loses neither.
            new, earlier = [
                read_uploads(paths, column, lambda: on_share(0), author_column) for paths in (uploads, earlier_uploads)
            ]
            shown = self._closed()
            if uploads and visit.documents and not any(each.author for each in visit.earlier):
                # Nameless earlier work was the last student's.
                visit.earlier = []
                shown |= self._show_earlier(visit)
            if uploads:
                visit.documents, visit.results = new, None
                shown |= _release(self._uploads, uploads, new) | self._show(visit)
            if earlier_uploads:
                visit.earlier = earlier
                shown |= _release(self._earlier, earlier_uploads, earlier) | self._show_earlier(visit)
            yield shown | {self._column.chosen: self._column.offer([*visit.documents, *visit.earlier])}
            on_share, on_compared = (work.on_share(progress, step) for step in ("Scoring", "Comparing"))
            check = self._examiner.check_class(
                visit.documents,
                earlier=visit.earlier,
                calibration=own,
                false_alarm_rate=rate,
                prompt=prompt,
                leave_out_repeated=leave_out,
            )
            visit.is_running, drawn = True, 0.0
            try:
                for done, _ in enumerate(check.run(on_share, on_compared), start=1):
                    is_comparison_next = visit.earlier and done == len(visit.documents)
                    if is_comparison_next or time.monotonic() > drawn + _REDRAW_SECONDS:
                        visit.results, drawn = check.results, time.monotonic()
                        yield self._show(visit)
            finally:
                visit.results, visit.is_running = check.results, False
        yield self._show(visit)

    def _show_earlier(self, visit: Visit) -> dict[Any, Any]:
        forget = gr.update(visible=bool(visit.earlier))
        return {self._held: _held_html(visit.earlier), self._forget: forget}

    def _forget_earlier(self, visit: Visit) -> dict[Any, Any]:
        visit.earlier = []
        return self._show_earlier(visit) | {self._earlier: None}

    def _hide_names(self, hidden: bool, visit: Visit) -> dict[Any, Any]:
        visit.hides_names = hidden
        return self._show(visit) | self._closed()

    def _filter(self, name: str, visit: Visit) -> dict[Any, Any]:
        visit.filter = name
        return self._rows(visit)

    def _show(self, visit: Visit) -> dict[Any, Any]:
        results = visit.shown
        shown = self._rows(visit) | {
            self._overview: overview_html(results) if results else render("class_welcome.html"),
            self._repeated: repeated_html(results) if results else "",
        }
        if not results or not results.entries or visit.is_running:
            return shown | {self._downloads: gr.update(visible=False)}
        return shown | {
            self._downloads: gr.update(visible=True),
            self._reports: cached_download(
                self._reports, "lusr-reports.zip", lambda path: class_files.write_report_zip(results, path)
            ),
            self._csv: cached_download(
                self._csv, "lusr-class.csv", lambda path: class_files.write_class_table(results, path)
            ),
        }

    def _rows(self, visit: Visit) -> dict[Any, Any]:
        results = visit.shown
        if not results or not results.entries:
            return {self._listing: gr.update(visible=False)}
        entries = results.entries
        rows = [{"#": entry.number, **row} for entry, row in zip(entries, class_rows(entries), strict=True)]
        chosen = [rows[index] for index in flags_first(entries) if _FILTERS[visit.filter](entries[index])]
        frame = pd.DataFrame(chosen, columns=list(rows[0]))
        kinds = ["number" if name in ("#", "Score", "Words") else "str" for name in frame.columns]
        return {self._listing: gr.update(visible=True), self._table: gr.update(value=frame, datatype=kinds)}

    def _closed(self) -> dict[Any, Any]:
        return {self._essay: "", self._report: gr.update(visible=False)}

    def _open(self, visit: Visit, event: gr.SelectData) -> Iterator[dict[Any, Any]]:
        """Style changes need a second model, so they are found only for an essay that is opened."""
        results, hid_names = visit.shown, visit.hides_names
        entries = {entry.number: entry for entry in results.entries} if results else {}
        entry = entries.get(event.row_value[0])
        if not results or not entry:
            yield self._closed()
            return
        name = class_files.student_file_name(entry)
        file = cached_download(
            self._report, name, lambda to: class_files.write_student_page(results, entry.student, to)
        )
        yield {self._essay: essay_html(entry, results), self._report: gr.update(value=file, visible=True)}
        if not entry.result.reason:
            changes = self._examiner.examine(entry.document, detect=False).changes
            if visit.hides_names == hid_names:
                yield {self._essay: essay_html(entry, results, changes)}


def _release(box: gr.File, paths: list[str], documents: list[Document]) -> dict[Any, Any]:
    """Uploads are deleted once read. A table whose column is yet to be chosen must be read again."""
    if any(each.columns for each in documents):
        return {}
    delete_uploads(paths)
    return {box: None}


def _held_html(earlier: list[Document]) -> str:
    return render("class_earlier.html", earlier=earlier)
