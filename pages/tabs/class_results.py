"""The Class tab's results: the overview, the table, the open essay and the downloads."""

from collections.abc import Callable
from functools import partial
from typing import Any

import gradio as gr

from lusr_core.classroom.check import ClassResults, Entry
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.report import class_files
from lusr_core.report.classroom import class_pairs_html, class_rows, flags_first, overview_html, repeated_html
from lusr_core.report.templates import render
from lusr_core.writers.baseline import Standing

from ..serving.work import INSTANT, Values
from ..widgets.case_drafts import Drafts
from ..widgets.case_view import CaseView
from ..widgets.download import NOTHING_HELD, File, download_button
from ..widgets.freshness import returns_to
from ..widgets.hide_names import wrapper
from ..widgets.policy import ALLOWS_POLISHING
from ..widgets.results_table import table_block, table_html
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace
from .class_drafts import drafts_by_row, with_comparisons
from .class_visit import Visit

_FILTERS: dict[str, Callable[[Entry], object]] = {
    "All": lambda entry: True,
    "Flagged": lambda entry: entry.result.verdict.is_flag,
    "Not scored": lambda entry: entry.result.score is None,
    "Unlike earlier work": lambda entry: entry.baseline and entry.baseline.standing is Standing.UNLIKE,
    "Shares text": lambda entry: entry.overlap and entry.overlap.matches,
}


class ClassResultsView:
    def __init__(
        self, examiner: Examiner, workspace: Workspace, visit: gr.State, ticked: Any, policy: gr.Radio
    ) -> None:
        hide = workspace.hide_names
        self._visit, self._hide, self._policy, self._desk = visit, hide, policy, workspace.desk
        self._overview = gr.HTML(render("class_welcome.html"))
        with gr.Column(visible=False) as self._listing:
            self._choice = gr.Radio(list(_FILTERS), value="All", label="Show", container=False)
            self._table = table_block()
        with gr.Row(visible=False) as self._downloads:
            download_button("Download all reports", self._all_reports, [visit, hide, workspace.desk])
            download_button("Download CSV", self._csv, [visit, hide])
        self._case = CaseView(examiner, workspace, with_report=False)
        self.inputs = {visit, hide, *self._case.inputs}
        with self._case.actions:
            download_button("Download this student's report", self._student_report, self.inputs)
        self._shared = gr.HTML()
        whole = [self._overview, self._listing, self._table, self._downloads, self._shared]
        self.outputs = [*whole, self._choice, *self._case.outputs]
        last: dict[str, Any] = {"trigger_mode": "always_last", **INSTANT}
        hid = ticked.then(self._hide_names, self.inputs, self.outputs, **last)
        returned = gr.on(returns_to(self._table), self._hide_names, self.inputs, self.outputs, **last)
        self._choice.input(self._filter, [self._choice, visit], [self._listing, self._table], **last)
        chose = self._table.select(self._open, self.inputs, self._case.outputs, **last)
        ruled = policy.input(self._follow_policy, {*self.inputs, policy}, self.outputs, **last)
        self._case.complete_after(hid, returned, ruled, reveal(chose, ".verdict"))

    def show(self, visit: Visit) -> dict[Any, Any]:
        results, named = visit.shown, wrapper(visit.hides_names)
        return self._rows(visit) | {
            self._overview: overview_html(results) if results else render("class_welcome.html"),
            self._shared: named.format(class_pairs_html(results) + repeated_html(results)) if results else "",
            self._downloads: gr.update(visible=bool(results and results.entries and not visit.is_running)),
        }

    def closed(self, values: Values) -> dict[Any, Any]:
        visit = values[self._visit]
        visit.opened = None
        return self._case.show(values, None) | {self._choice: visit.filter}

    def _hide_names(self, values: Values) -> dict[Any, Any]:
        visit = values[self._visit]
        if visit.hides_names == values[self._hide]:
            return gr.skip()
        visit.hides_names = values[self._hide]
        return self.show(visit) | self._opened(values)

    def _follow_policy(self, values: Values) -> dict[Any, Any]:
        values[self._visit].follow(ALLOWS_POLISHING[values[self._policy]])
        return self.show(values[self._visit]) | self._opened(values)

    def _filter(self, name: str, visit: Visit) -> dict[Any, Any]:
        visit.filter = name
        return self._rows(visit)

    def _rows(self, visit: Visit) -> dict[Any, Any]:
        results, named = visit.shown, wrapper(visit.hides_names)
        if not results or not results.entries:
            return {self._listing: gr.update(visible=False), self._table: ""}
        entries = flags_first(results)
        rows = zip(entries, class_rows(entries), strict=True)
        chosen = [(entry.number, row) for entry, row in rows if _FILTERS[visit.filter](entry)]
        hidden = ["File"] if all(entry.name == entry.file for entry in entries) else []
        table = table_html(chosen, hidden, f"No submission fits the filter \u201c{visit.filter}\u201d.", visit.opened)
        return {self._listing: gr.update(visible=True), self._table: named.format(table)}

    def _open(self, values: Values, event: gr.SelectData) -> dict[Any, Any]:
        if not values[self._visit].results:
            raise gr.Error(NOTHING_HELD, print_exception=False)
        values[self._visit].opened = event.index
        return self._opened(values)

    def _opened(self, values: Values) -> dict[Any, Any]:
        visit = values[self._visit]
        results, hides_names = visit.shown, bool(visit.hides_names)
        if not results or not (entry := _entry(results, visit.opened)):
            return self._case.show(values, None)
        drafts = self._drafts(values, hides_names)[entry.number]
        return self._case.show(values, entry.labelled, results.calibration, wrapper(hides_names), hides_names, drafts)

    def _drafts(self, values: Values, hides_names: bool) -> dict[int, Drafts]:
        return drafts_by_row(values[self._desk], values[self._visit].results, hides_names)

    def _results(self, values: Values) -> ClassResults:
        if results := values[self._visit].results_as(values[self._hide]):
            return results
        raise InputError(NOTHING_HELD)

    def _all_reports(self, values: Values) -> File:
        results = with_comparisons(self._results(values), self._drafts(values, values[self._hide]))
        return "lusr-reports.zip", partial(class_files.write_report_zip, results)

    def _csv(self, values: Values) -> File:
        return "lusr-class.csv", partial(class_files.write_class_table, self._results(values))

    def _student_report(self, values: Values) -> File:
        """Of the essay that the page shows, whichever row has been chosen since."""
        results, shown = self._results(values), self._case.shown(values)
        if not (entry := next((each for each in results.entries if each.document is shown.document.document), None)):
            raise InputError("Choose the row again.")
        write = partial(class_files.write_student_page, results, entry.student, shown=shown)
        return class_files.student_file_name(entry), write


def _entry(results: ClassResults, number: int | None) -> Entry | None:
    return next((entry for entry in results.entries if entry.number == number), None)
