"""The Corpus tab's table, and the choice of its columns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from lusr_core.accounts.study import CorpusStudy, TableAnalysis
from lusr_core.documents import limits
from lusr_core.documents.corpus_table import Columns, CorpusTable
from lusr_core.errors import InputError
from lusr_core.report.corpus import preview_html
from lusr_core.report.html import notice_html

from ..serving.work import INSTANT, Values, showing_errors
from ..widgets.inputs import EXAMPLES

_NONE = ("None", "")
_ORDERS = [("31/01/2024", "day"), ("01/31/2024", "month")]
_EXAMPLE_NOTE = (
    "A language model wrote every post of this example, the casual ones too. "
    "It shows what LUSR reports, and not how often LUSR is right."
)
_NO_TABLE = "Drop a table first, or try the example."
_BUSY = "An analysis is running. Wait for its end, or cancel it."


@dataclass
class CorpusVisit:
    analysis: TableAnalysis | None = None
    """Of the table that was dropped last."""
    study: CorpusStudy | None = None
    """The one that is shown, which can be of an earlier table."""
    is_busy: bool = False

    def require_idle(self) -> None:
        if self.is_busy:
            raise InputError(_BUSY)


class CorpusSource:
    def __init__(self, visit: gr.State) -> None:
        self._visit = visit
        self.upload = gr.File(label="A table of texts: CSV, xlsx or JSON Lines", height=150)
        self._about = gr.HTML()
        with gr.Column(visible=False) as self._choices:
            # Any value passes, since an event can still carry a column of the table before.
            self._text, self._account, self._date = (
                gr.Dropdown([], label=label, interactive=True, allow_custom_value=True)
                for label in ("Column of texts", "Column of accounts", "Column of dates")
            )
            self._order = gr.Radio(_ORDERS, label="The last day of January is written", visible=False)
        self._menus = [self._text, self._account, self._date, self._order]
        self.inputs = {visit, *self._menus}
        self._outputs = [self.upload, self._about, self._choices, *self._menus]
        dropped = self.upload.upload(self._take_upload, [self.upload, visit], self._outputs, **INSTANT)
        cleared = self.upload.clear(self._drop_table, visit, self._outputs, **INSTANT)
        for menu in (self._text, self._account, self._date):
            menu.input(self._preview, self.inputs, [self._about, self._order], trigger_mode="always_last", **INSTANT)
        self.triggers = [dropped.success, cleared.success, *(menu.change for menu in self._menus)]

    def on_example(self, button: gr.Button) -> Any:
        """Returns the event of the example's being loaded."""
        times = gr.State(0)
        taken = button.click(showing_errors(self._take_example), self._visit, self._outputs, **INSTANT)
        taken.success(lambda before: before + 1, times, times, **INSTANT)  # `gr.on` cannot follow `success`
        return times.change

    def signature(self, values: Values) -> object:
        analysis = values[self._visit].analysis
        return analysis and analysis.table, self._columns(values)

    def read(self, values: Values) -> tuple[TableAnalysis, Columns]:
        analysis, columns = values[self._visit].analysis, self._columns(values)
        if not analysis:
            raise InputError(_NO_TABLE)
        chosen = [columns.text, *filter(None, (columns.account, columns.date))]
        for name in set(chosen) - set(analysis.table.frame):
            raise InputError(f"The table has no column \u201c{name}\u201d. Choose one from the menu.")
        if len(set(chosen)) < len(chosen):
            raise InputError("One column is chosen twice. Choose one each for the texts, the accounts and the dates.")
        if sum(map(len, analysis.table.frame[columns.text])) > limits.MAX_APP_CHARACTERS:
            raise InputError(
                f"The app reads at most {limits.MAX_APP_CHARACTERS:,} characters at a time. "
                "For this table, use the commands lusr accounts and lusr share."
            )
        return analysis, columns

    def _columns(self, values: Values) -> Columns:
        text, account, date, order = (values[menu] or None for menu in self._menus)
        return Columns(text or "", account, date, order == "day" if order else None)

    def _take_upload(self, path: str, visit: CorpusVisit) -> dict[Any, Any]:
        try:
            return self._take(CorpusTable.read(Path(path)), visit)
        except InputError as error:
            return self._drop_table(visit) | {self.upload: None, self._about: notice_html(str(error))}

    def _take_example(self, visit: CorpusVisit) -> dict[Any, Any]:
        visit.require_idle()
        table = CorpusTable("The example", CorpusTable.read(EXAMPLES / "comments.csv").frame, note=_EXAMPLE_NOTE)
        return self._take(table, visit) | {self.upload: None}

    def _take(self, table: CorpusTable, visit: CorpusVisit) -> dict[Any, Any]:
        visit.analysis, guess, names = TableAnalysis(table), table.guess(), list(table.frame)
        return self._described(table, guess) | {
            self._choices: gr.update(visible=True),
            self._text: gr.update(choices=names, value=guess.text),
            self._account: gr.update(choices=[_NONE, *names], value=guess.account or ""),
            self._date: gr.update(choices=[_NONE, *names], value=guess.date or ""),
        }

    def _drop_table(self, visit: CorpusVisit) -> dict[Any, Any]:
        visit.analysis = None
        return {self._about: "", self._choices: gr.update(visible=False)}

    def _preview(self, values: Values) -> Any:
        try:
            analysis, columns = self.read(values)
        except InputError as error:
            return {self._about: notice_html(str(error))}
        return self._described(analysis.table, columns)

    def _described(self, table: CorpusTable, columns: Columns) -> dict[Any, Any]:
        asks = table.has_unclear_dates(columns)
        order = (
            gr.update(visible=asks) if asks and columns.day_first is not None else gr.update(visible=asks, value=None)
        )
        return {self._about: preview_html(table, columns), self._order: order}
