"""Style changes as HTML and as a chart."""

from collections.abc import Mapping
from itertools import pairwise

import plotly.graph_objects as go

from ..changes.results import StyleChanges
from ..changes.segments import segment_habits
from ..detect.calibration_summary import CalibrationSummary
from ..detect.results import Detection
from ..text.shares import share
from .charts import blank_figure
from .tables import Row
from .templates import render
from .wording import HEADLINES, evidence

_BOUNDARY, _OTHER = "#a855f7", "#8b93a1"


def summary_html(result: StyleChanges) -> str:
    return render("changes_summary.html", result=result, count=len(result.boundaries))


def segments_html(
    result: StyleChanges, verdicts: Mapping[range, Detection], calibration: CalibrationSummary | None = None
) -> str:
    if result.reason:
        return ""
    segments = result.segments
    comparisons = [None, *(_comparison(result, before, after) for before, after in pairwise(segments))]
    parts = [
        {
            "sentences": segment,
            "text": result.text_of(segment),
            "probability": result.probabilities[segment.start - 1] if segment.start else None,
            "comparison": comparison,
            "detection": verdicts[segment],
            "hand": result.hands[index] if result.hands else index % 2 + 1,
            "alike": [other for group in result.alike if index + 1 in group for other in group if other != index + 1],
        }
        for index, (segment, comparison) in enumerate(zip(segments, comparisons, strict=True))
    ]
    return render("changes_segments.html", parts=parts, calibration=calibration, headlines=HEADLINES, evidence=evidence)


def _comparison(result: StyleChanges, before: range, after: range) -> list[Row]:
    """Without the marks that neither side has."""
    sides = {"Before": segment_habits(result, before), "After": segment_habits(result, after)}
    used = [name for name in sides["Before"] if any(habits[name] for habits in sides.values())]
    return [{"": name, **{side: f"{habits[name]:.1f}" for side, habits in sides.items()}} for name in used]


def gap_chart(result: StyleChanges) -> go.Figure | None:
    if result.threshold is None:
        return None
    figure = blank_figure(height=260)
    gaps = list(range(1, len(result.sentences)))
    figure.add_bar(
        x=gaps,
        y=list(result.probabilities),
        marker={"color": [_BOUNDARY if change else _OTHER for change in result.changes], "line_width": 0},
        customdata=[share(each) for each in result.probabilities],
        hovertemplate="After sentence %{x}: %{customdata}<extra></extra>",
        showlegend=False,
    )
    figure.add_scatter(
        x=[0.5, len(gaps) + 0.5],
        y=[result.threshold] * 2,
        mode="lines",
        line={"color": _OTHER, "dash": "dash", "width": 2},
        name="Threshold",
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=result.boundaries,
        y=[result.probabilities[gap - 1] + 0.06 for gap in result.boundaries],
        mode="markers",
        marker={"color": _BOUNDARY, "symbol": "triangle-down", "size": 11},
        name="Boundary",
        hoverinfo="skip",
    )
    figure.update_layout(showlegend=True, legend={"orientation": "h", "y": 1.03, "yanchor": "bottom"})
    figure.update_layout(hoverlabel={"bgcolor": "white"})
    figure.update_xaxes(title="After sentence", dtick=1 if len(gaps) <= 12 else None, showgrid=False)
    return figure.update_yaxes(title="Probability of a change", tickformat=".0%", range=[0, 1.12])
