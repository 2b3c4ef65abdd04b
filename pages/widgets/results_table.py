"""A sortable table of many results, with its CSV."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
import pandas as pd

from lusr_core.report.tables import Row, write_csv

from ..serving.work import INSTANT


def cached_download(button: gr.DownloadButton, name: str, write: Callable[[Path], None]) -> str:
    """Write a file straight into Gradio's cache, which is emptied on a timer, and leave no other copy."""
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder) / name)
        return str(button.move_resource_to_block_cache(Path(folder) / name))


class ResultsTable:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        with gr.Column(visible=False) as self._section:
            self._table = gr.Dataframe(
                label="Choose a row to open it. Each heading has a menu for sorting.",
                interactive=False,
                latex_delimiters=[],
                max_height=340,
                buttons=[],
                elem_classes="results-table",
            )
            self._download = gr.DownloadButton("Download CSV", size="md")
        self.outputs = [self._section, self._table, self._download]
        self.select = self._table.select

    def show(self, rows: Sequence[Row], order: Sequence[int], hidden_columns: Sequence[str] = ()) -> dict[Any, Any]:
        """`order` gives the rows' indices as they should first stand. A single result needs no table."""
        if len(rows) < 2:
            return {self._section: gr.update(visible=False)}
        frame = pd.DataFrame([{"#": index + 1, **rows[index]} for index in order]).drop(columns=list(hidden_columns))
        kinds = ["number" if pd.api.types.is_numeric_dtype(kind) else "str" for kind in frame.dtypes]
        return {
            self._section: gr.update(visible=True),
            self._table: gr.update(value=frame, datatype=kinds),
            self._download: cached_download(self._download, self._file_name, lambda path: write_csv(rows, path)),
        }

    def on_choice(self, show: Callable[[Any], dict[Any, Any]], results: gr.State, outputs: list[Any]) -> None:
        def choose(current: list[Any], event: gr.SelectData) -> dict[Any, Any]:
            return show(current[self.chosen(event)])

        self.select(choose, results, outputs, **INSTANT)

    @staticmethod
    def chosen(event: gr.SelectData) -> int:
        """From the "#" cell, since sorting in the browser changes the rows' positions."""
        return int(event.row_value[0]) - 1
