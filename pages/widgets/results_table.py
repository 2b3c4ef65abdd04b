"""The one table of results: it sorts, fits any screen, and opens a row."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from uuid import uuid4

import gradio as gr

from lusr_core.detect.results import Verdict
from lusr_core.errors import InputError
from lusr_core.locations import ASSETS
from lusr_core.report.tables import Row, write_csv
from lusr_core.report.templates import render
from lusr_core.report.wording import HEADLINES

from ..serving.work import INSTANT, Values, shown_errors
from .download import NOTHING_HELD, File, cached_download, download_button
from .scrolling import reveal

__all__ = ["ResultsTable", "cached_download", "table_block", "table_html"]

_MOST_ROWS = 5000
# Where a file's name or an address may go on to the next line.
_JOINT = re.compile(r"(?<=[_/\\@])|(?=\.[^\W\d])")
_FLAGS = tuple(HEADLINES[verdict] for verdict in Verdict if verdict.is_flag)


def table_block() -> gr.HTML:
    """Its `select` event has the chosen row's key as its `index`."""
    style, script = ((ASSETS / name).read_text(encoding="utf-8") for name in ("table.css", "table.js"))
    return gr.HTML(html_template=f"<style>{style}</style>${{value}}", js_on_load=script, apply_default_css=False)


def table_html(
    rows: Sequence[tuple[int, Row]], hidden_columns: Sequence[str] = (), empty: str = "", opened: int | None = None
) -> str:
    """Each row comes with its key, and the `opened` one is marked. A column that is empty throughout takes no room."""
    shown = rows[:_MOST_ROWS]
    cells = {name: [row.get(name) for _, row in shown] for name in (shown[0][1] if shown else ())}
    headings = [name for name, own in cells.items() if name not in hidden_columns and set(own) - {None, ""}]
    numbers = [name for name in headings if not any(isinstance(cell, str) for cell in cells[name])]
    about = {"more": len(rows) - len(shown), "empty": empty, "opened": opened, "flags": _FLAGS}
    return render("results_table.html", rows=shown, headings=headings, numbers=numbers, parts=_JOINT.split, **about)


class ResultsTable:
    """A table with its CSV file."""

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._rows = gr.State([])
        with gr.Column(visible=False) as self._section:
            self._table = table_block()
            download_button("Download CSV", self._file, [self._rows])
        self.outputs = [self._section, self._table, self._rows]
        self.select = partial(self._table.select, trigger_mode="always_last")

    def show(
        self, rows: Sequence[Row], order: Sequence[int], hidden_columns: Sequence[str] = (), opened: int | None = None
    ) -> dict[Any, Any]:
        """`order` gives the rows' indices as they should first stand. A single result needs no table."""
        if len(rows) < 2:
            return {self._section: gr.update(visible=False), self._table: "", self._rows: []}
        table = table_html([(index, rows[index]) for index in order], hidden_columns, opened=opened)
        # Gradio would not draw an equal table again, and the row that was chosen in the last would stay marked.
        table = f'<div data-drawn="{uuid4()}">{table}</div>'
        return {self._section: gr.update(visible=True), self._table: table, self._rows: list(rows)}

    def on_choice(self, show: Callable[[Any], dict[Any, Any]], results: gr.State, outputs: list[Any]) -> None:
        def choose(current: list[Any], event: gr.SelectData) -> dict[Any, Any]:
            return show(self.chosen_of(current, event))

        reveal(self.select(choose, results, outputs, **INSTANT), ".verdict")

    @staticmethod
    def chosen(event: gr.SelectData) -> int:
        return int(event.index)

    @classmethod
    def chosen_of(cls, results: Sequence[Any], event: gr.SelectData) -> Any:
        with shown_errors():
            if cls.chosen(event) not in range(len(results)):
                raise InputError(NOTHING_HELD)
        return results[cls.chosen(event)]

    def _file(self, values: Values) -> File:
        if not values[self._rows]:
            raise InputError(NOTHING_HELD)
        return self._file_name, partial(write_csv, values[self._rows])
