"""A benchmark's figures as a Plotly chart."""

import html
import re
from itertools import cycle
from pathlib import Path

import plotly.graph_objects as go

from ..records.benchmark import Benchmark, BenchmarkEntry
from ..records.metrics import Estimate
from ..storage import OutputFile
from .charts import AXIS, blank_figure, wrapped

# Colour and shape change together, so that the chart reads without colour too.
_COLOURS = ("#a855f7", "#3b82c4", "#e08a1e", "#16a085", "#d6457a", "#8b93a1", "#8a9a1b", "#b4643c")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross", "hexagon")
_ON_A_SCALE = re.compile(r"k=\d+|\d+%|Layer \d+|\d+ frozen")
_SPREAD = 0.5
_LEGEND_ROW = 22
"""Pixels. On a phone, each model has a row of its own."""
_GAIN = "Gain"


def benchmark_chart(benchmark: Benchmark, table: str) -> go.Figure:
    """Each model's figures in one table, with their intervals. Columns that lie on a scale are joined by a line."""
    measured = [entry for entry in benchmark.entries if table in entry.figures]
    entries = [entry for entry in measured if entry.name != _GAIN]
    columns = list(dict.fromkeys(column for entry in entries for column in entry.figures[table]))
    if benchmark.protocol == "errors":
        return _heatmap(entries, table, columns)
    figure = blank_figure(height=340 + _LEGEND_ROW * len(entries))
    for number, (entry, colour, symbol) in enumerate(zip(entries, cycle(_COLOURS), cycle(_SYMBOLS))):
        shift = _SPREAD * ((number + 0.5) / len(entries) - 0.5)
        points = [(columns.index(column) + shift, column, each) for column, each in entry.figures[table].items()]
        name = wrapped(entry.name, 36)
        joined = [(x, estimate.value) for x, column, estimate in points if _ON_A_SCALE.fullmatch(column)]
        figure.add_scatter(
            x=[x for x, _ in joined],
            y=[y for _, y in joined],
            mode="lines",
            line={"color": colour, "width": 1.5},
            legendgroup=name,
            showlegend=False,
            hoverinfo="skip",
        )
        figure.add_scatter(
            x=[x for x, *_ in points],
            **_with_intervals(name, [estimate for *_, estimate in points]),
            marker={"color": colour, "symbol": symbol, "size": 9},
            name=name,
            legendgroup=name,
        )
    labels = [wrapped(column, 16) for column in columns]
    figure.update_xaxes(tickvals=list(range(len(columns))), ticktext=labels, showgrid=False)
    figure.update_yaxes(title=wrapped(f"F1 for {table}" if benchmark.protocol == "probes" else table, 28))
    figure.update_layout(showlegend=True, legend={"orientation": "h", "y": 1.03, "yanchor": "bottom"})
    figure.update_layout(hoverlabel={"bgcolor": "white"})
    for entry in measured:
        if entry.name == _GAIN:
            _add_gain(figure, entry.figures[table]["Mean"])
    return figure


def _with_intervals(name: str, estimates: list[Estimate]) -> dict[str, object]:
    above, below = [each.high - each.value for each in estimates], [each.value - each.low for each in estimates]
    return {
        "y": [each.value for each in estimates],
        "error_y": {"array": above, "arrayminus": below, "thickness": 1, "width": 2},
        "mode": "markers",
        "hovertext": [f"{name}: {each}" for each in estimates],
        "hoverinfo": "text",
    }


def _add_gain(figure: go.Figure, gain: Estimate) -> None:
    """In a panel of its own. A difference lies near zero, so on the scores' axis it would flatten them."""
    marker = {"color": _COLOURS[2], "symbol": _SYMBOLS[2], "size": 9}
    figure.add_scatter(
        x=[_GAIN], **_with_intervals(_GAIN, [gain]), marker=marker, showlegend=False, xaxis="x2", yaxis="y2"
    )
    zero = {"zeroline": True, "zerolinecolor": "#8b93a1", "rangemode": "tozero"}
    figure.update_layout(
        xaxis={"domain": [0, 0.8]},
        xaxis2=AXIS | {"domain": [0.85, 1], "anchor": "y2", "showgrid": False},
        yaxis2=AXIS | zero | {"anchor": "x2", "side": "right"},
    )


def _heatmap(entries: list[BenchmarkEntry], table: str, columns: list[str]) -> go.Figure:
    cells = [[entry.figures[table][column] for entry in entries] for column in columns]
    figure = blank_figure(height=320)
    figure.add_heatmap(
        x=[wrapped(entry.name, 11) for entry in entries],
        y=columns,
        z=[[estimate.value for estimate in row] for row in cells],
        text=[[str(estimate).replace(" ", "<br>") for estimate in row] for row in cells],
        texttemplate="%{text}",
        colorscale=[[0, "rgba(168,85,247,0.1)"], [1, "rgba(168,85,247,0.6)"]],  # faint, so that text reads on it
        showscale=False,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    return figure.update_xaxes(showgrid=False).update_yaxes(showgrid=False, autorange="reversed")


def chart_file(path: Path) -> OutputFile:
    return OutputFile(path, rb'<!doctype html><meta charset="utf-8"><title>[^<]*</title><body style="font-family: sys')


def write_benchmark_chart(benchmark: Benchmark, path: Path) -> None:
    """One page for all its tables, which opens without a network."""
    charts = [
        benchmark_chart(benchmark, table).to_html(
            full_html=False, include_plotlyjs=number == 0, config={"showSendToCloud": False}
        )
        for number, table in enumerate(benchmark.tables)
    ]
    heading = html.escape(f"{benchmark.protocol} on {benchmark.corpus}")
    head = f'<!doctype html><meta charset="utf-8"><title>{heading}</title><body style="font-family: system-ui">'
    chart_file(path).write_text(f"{head}<h1>{heading}</h1><p>{html.escape(benchmark.description)}</p>{''.join(charts)}")
