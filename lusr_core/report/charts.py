"""Plotly charts, on a transparent ground so that they suit light and dark pages."""

import html
import textwrap

import numpy as np
import plotly.graph_objects as go

from ..detect.calibration import Calibration
from ..detect.results import Detection
from ..match.results import Match

AXIS: dict[str, object] = {
    "gridcolor": "rgba(139,147,161,0.2)",
    "zeroline": False,
    "fixedrange": True,
    "automargin": True,
    # On a phone, Plotly would lean the labels to the right, and hide any that then passed the edge.
    "autotickangles": [0, -45, -90],
    "ticklabeloverflow": "allow",
    "title": {"font_size": 13, "standoff": 8},
}

_HUMAN, _MACHINE, _TEXT, _NEUTRAL = "#3b82c4", "#e08a1e", "#a855f7", "#8b93a1"
_BINS = 40


def reference_chart(result: Detection, calibration: Calibration) -> go.Figure | None:
    """Where a text falls among reference human and machine texts of its length."""
    if result.score is None or result.threshold is None:
        return None
    band = calibration.band(result.words, result.false_alarm_rate)
    edges = np.histogram_bin_edges([*band.human, *band.machine, result.score], bins=_BINS)
    figure = blank_figure(height=320)
    for name, scores, colour, pattern in (("Human", band.human, _HUMAN, ""), ("Machine", band.machine, _MACHINE, "/")):
        if scores:
            figure.add_bar(
                x=((edges[:-1] + edges[1:]) / 2).tolist(),
                y=(100 * np.histogram(scores, edges)[0] / len(scores)).tolist(),
                name=f"{name} texts ({len(scores):,})",
                marker={"color": colour, "opacity": 0.75, "line_width": 0, "pattern_shape": pattern},
                hovertemplate=f"%{{y:.1f}}% of {name.lower()} texts score near %{{x:.2f}}<extra></extra>",
            )
    middle = (edges[0] + edges[-1]) / 2
    for label, score, height, line in (
        (
            "Flag threshold" if result.run_score is None else "Whole-text threshold",
            result.threshold,
            0.87,
            {"color": _NEUTRAL, "dash": "dash", "width": 2},
        ),
        ("<b>This text</b>", result.score, 0.98, {"color": _TEXT, "width": 3}),
    ):
        figure.add_shape(type="line", x0=score, x1=score, y0=0, y1=height, yref="paper", line=line)
        side = "right" if score > middle else "left"
        figure.add_annotation(text=label, x=score, y=height, yref="paper", xanchor=side, showarrow=False)
    figure.update_layout(barmode="overlay", bargap=0.05, legend={"orientation": "h", "y": 1.03, "yanchor": "bottom"})
    figure.update_xaxes(title="Score (higher is more machine-like)")
    tallest = max(max(bars.y) for bars in figure.data)  # the labels go in the room above it
    figure.update_yaxes(title="Share of texts", ticksuffix="%", range=[0, 1.3 * tallest])
    return figure


def similarity_chart(result: Match) -> go.Figure | None:
    if not result.similarities:
        return None
    names = sorted(result.similarities, key=result.similarities.__getitem__)
    values = [result.similarities[name] for name in names]
    figure = blank_figure(height=110 + 56 * len(names))
    figure.add_bar(
        x=values,
        orientation="h",
        marker={"color": [_TEXT if name == result.resembled else _NEUTRAL for name in names], "opacity": 0.5},
        hoverinfo="skip",
    )
    labels = [f"{wrapped(name, 16, lines=2)}<br><b>{result.similarities[name]:.3f}</b>" for name in names]
    figure.update_yaxes(tickvals=list(range(len(names))), ticktext=labels, showgrid=False, ticklabelstandoff=8)
    figure.update_xaxes(title="Similarity", range=[min(0, *values), 1])
    return figure


def wrapped(label: str, width: int, lines: int | None = None) -> str:
    """Plotly reads labels as HTML, and never wraps them."""
    return html.escape(textwrap.fill(label, width, max_lines=lines, placeholder="\u2026"), quote=False).replace(
        "\n", "<br>"
    )


def blank_figure(height: int) -> go.Figure:
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 56, "r": 16, "t": 16, "b": 54},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"color": _NEUTRAL, "family": "system-ui, sans-serif", "size": 13},
            "legend": {"maxheight": 0.7, "tracegroupgap": 0},
            "xaxis": AXIS,
            "yaxis": AXIS,
        }
    )
