"""A map of texts as a chart, as rows, and as a list of neighbours."""

import html
import textwrap
from collections import Counter
from collections.abc import Callable
from itertools import cycle

import plotly.graph_objects as go

from ..detect.results import Verdict
from ..explore.text_map import Collection, Point, TextMap
from .charts import blank_figure, wrapped
from .overlaps import pairs_html, shared_pairs
from .tables import Row
from .templates import render
from .wording import HEADLINES


def _group_name(point: Point) -> str:
    if point.not_grouped_because:
        return "Too short to group"
    return f"Group {point.group}" if point.group else "No group" if point.text else point.set


COLOURINGS: dict[str, Callable[[Point], str]] = {
    "Verdict": lambda point: HEADLINES[point.verdict] if point.verdict else point.set,
    "Author": lambda point: point.author or point.set,
    "Set": lambda point: point.set,
    "Generator": lambda point: point.generator or point.set,
    "Group": _group_name,
}

_FORMAT_VERSION = 1
_MOST_GROUPS = 12
_OTHERS = "Others"
_COLOURS = {
    "Reference: human": "#3b82c4",
    "Reference: machine": "#e08a1e",
    HEADLINES[Verdict.LIKELY_MACHINE]: "#d97706",
    HEADLINES[Verdict.MIXED]: "#a855f7",
    HEADLINES[Verdict.INCONCLUSIVE]: "#64748b",
    HEADLINES[Verdict.NO_EVIDENCE]: "#3b82c4",
    _OTHERS: "#8b93a1",
    "No group": "#8b93a1",
}
# Without orange or blue, which read as verdicts.
_PALETTE = [
    *("#1b9e77", "#7f3c8d", "#e7298a", "#66a61e", "#8c564b", "#17becf"),
    *("#bcbd22", "#f4a6d7", "#0f5c46", "#b39ddb", "#8b1a3a", "#9fd8a8"),
]


def map_chart(drawn: TextMap, colouring: str, chosen: int | None = None) -> go.Figure:
    """The visitor's texts are large diamonds, and the reference texts small dots."""
    groups = _groups(drawn.points, COLOURINGS[colouring])
    # On a phone, each name has a row or two of the legend.
    figure, is_flat = blank_figure(height=480 + 20 * len(groups)), drawn.coordinates.shape[1] == 2

    def add(indices: list[int], **trace: object) -> None:
        axes = dict(zip("xyz", drawn.coordinates[indices].T.tolist(), strict=False))
        figure.add_trace((go.Scatter if is_flat else go.Scatter3d)(**axes, **trace))

    palette = cycle(_PALETTE)
    for name, indices in reversed(groups.items()):
        own = [bool(drawn.points[index].text) for index in indices]
        marker = {
            "color": _COLOURS.get(name) or next(palette),
            "size": [14 if is_own else 7 for is_own in own],
            "symbol": ["diamond" if is_own else "circle" for is_own in own],
            "opacity": 0.95 if any(own) else 0.55,
            "line": {"width": int(any(own)), "color": "#94a3b8"},
        }
        hover = [_hover(drawn.points[index]) for index in indices]
        add(indices, mode="markers", name=wrapped(name, 32, lines=2), marker=marker, hovertext=hover, hoverinfo="text")
    if chosen is not None:
        spokes = [index for other, _ in drawn.neighbours(chosen) for index in (chosen, other)]
        line = {"color": "#8b93a1", "width": 1.5 if is_flat else 5}
        add(spokes, mode="lines", name="To its nearest texts", line=line, hoverinfo="skip")
        ring = {"symbol": "circle-open", "size": 28, "color": "#6366f1", "line": {"width": 3}}
        add([chosen], mode="markers", name="The chosen text", marker=ring, hoverinfo="skip")
    bare = {"showticklabels": False, "title": {"text": ""}, "gridcolor": "rgba(139,147,161,0.2)", "zeroline": False}
    figure.update_layout(
        showlegend=True,
        legend={"orientation": "h", "y": -0.02, "yanchor": "top", "traceorder": "reversed"},
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        hoverlabel={"bgcolor": "white", "align": "left"},
        xaxis=bare | {"fixedrange": False, "visible": is_flat},
        yaxis=bare | {"fixedrange": False, "visible": is_flat},
        scene={f"{axis}axis": bare for axis in "xyz"},
    )
    return figure


def map_rows(drawn: TextMap) -> list[Row]:
    return [
        {
            "Document or source": point.id or point.name,
            "Set": point.set,
            "Author": point.author,
            "Generator": point.generator,
            "Verdict": HEADLINES[point.verdict] if point.verdict else None,
            **dict(zip("xyz", place, strict=False)),
            "Embedding": drawn.space,
            "Layout": drawn.method,
            "Format version": _FORMAT_VERSION,
            "Group": point.group,
            "Not grouped because": point.not_grouped_because,
        }
        for point, place in zip(drawn.points, drawn.coordinates.round(5).tolist(), strict=True)
    ]


def neighbours_html(drawn: TextMap, chosen: int) -> str:
    nearest = [(drawn.points[index], cosine) for index, cosine in drawn.neighbours(chosen)]
    return render("neighbours.html", chosen=drawn.points[chosen], nearest=nearest, space=drawn.space)


def shared_text_html(collection: Collection) -> str:
    repeated = render("map_repeated.html", passages=collection.repeated) if collection.repeated else ""
    return repeated + pairs_html(shared_pairs(collection.overlaps))


def _groups(points: list[Point], name_of: Callable[[Point], str]) -> dict[str, list[int]]:
    """Past a dozen, colours cannot be told apart. The visitor's own groups are the last to be merged."""
    names = list(map(name_of, points))
    sizes, own = Counter(names), {name for name, point in zip(names, points, strict=True) if point.text}
    kept = sorted(sizes, key=lambda name: (name not in _COLOURS, name not in own, -sizes[name]))[:_MOST_GROUPS]
    groups: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        groups.setdefault(name if name in kept else _OTHERS, []).append(index)
    return groups


def _hover(point: Point) -> str:
    about = ", ".join(filter(None, [point.set, point.author, point.generator]))
    lines = [about[:100], *([HEADLINES[point.verdict]] if point.verdict else []), *textwrap.wrap(point.excerpt, 45)]
    return "<br>".join([f"<b>{_plain(point.name[:60])}</b>", *map(_plain, lines)])


def _plain(text: str) -> str:
    """Plotly reads labels as HTML."""
    return html.escape(text, quote=False)
