"""The Explore tab: how do these documents group?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import gradio as gr

from lusr_core.documents.row_names import named
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.explore.map_reference import SEMANTIC, STYLE
from lusr_core.explore.text_map import Collection, TextMap
from lusr_core.match.support import SupportSet, is_support_file
from lusr_core.report.groups import groups_html
from lusr_core.report.html import notice_html
from lusr_core.report.map_chart import COLOURINGS, map_chart, map_rows, neighbours_html, shared_text_html
from lusr_core.report.tables import write_csv
from lusr_core.report.templates import render

from ..serving.work import INSTANT, Cancelled, Job, Values, wire_job
from ..widgets.download import NOTHING_HELD, File, download_button
from ..widgets.freshness import Freshness
from ..widgets.inputs import ColumnChooser, OpenDocumentBox, read_uploads
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace

_SKIPPED_NAMED = 5
_CANCELLED = "Cancelled. No new map was drawn."


@dataclass
class View:
    """One visitor's map. It is changed in place, so that UMAP arrives in the colours chosen while it ran."""

    source: object = None
    """What the collection was made from, so that another layout embeds nothing again."""
    collection: Collection = field(default_factory=Collection)
    drawn: TextMap | None = None
    colouring: str = "Verdict"
    chosen: int | None = None


def build_tab(tab: gr.Tab, examiner: Examiner, own_sets: gr.State, workspace: Workspace) -> None:
    settings, job, state = workspace.settings, gr.State(Job()), gr.State(View())

    def sources(values: Values) -> object:
        sets = [each.digest for each in values[own_sets].values()]
        return values[uploads] or [], values[column], sets, open_document.signature(values), settings.signature(values)

    def coordinates_file(values: Values) -> File:
        if not values[state].drawn:
            raise InputError(NOTHING_HELD)
        return "lusr-map.csv", partial(write_csv, map_rows(values[state].drawn))

    with gr.Row(elem_id="explore"):
        with gr.Column(scale=1, min_width=280):
            uploads = gr.File(label="Documents or saved sets to map", file_count="multiple", height=150)
            column = ColumnChooser(uploads).chosen
            open_document = OpenDocumentBox(workspace.desk, "Add the open document")
            space = gr.Radio([("Style", STYLE), ("Meaning", SEMANTIC)], value=STYLE, label="Map by")
            method = gr.Radio(["UMAP", "PCA"], value="UMAP", label="Layout")
            dimensions = gr.Radio([("2D", 2), ("3D", 3)], value=2, label="Dimensions")
            with gr.Row():
                start = gr.Button("Draw map", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="explore-results", elem_classes="results"):
            fresh = Freshness("Draw map", lambda values: (sources(values), [values[each] for each in layout]))
            notice, groups = gr.HTML(), gr.HTML()
            with gr.Row():
                colour = gr.Dropdown(list(COLOURINGS), label="Colour by", filterable=False, interactive=True)
                choice = gr.Dropdown([], label="Nearest texts to", interactive=True, visible=False, scale=2)
            chart = gr.Plot(show_label=False)
            neighbours, findings = gr.HTML(), gr.HTML()
            download = download_button("Download the coordinates", coordinates_file, [state], visible=False)

    def plot(view: View) -> dict[Any, Any]:
        if not view.drawn:
            return {neighbours: ""}
        return {
            chart: map_chart(view.drawn, view.colouring, view.chosen),
            neighbours: "" if view.chosen is None else neighbours_html(view.drawn, view.chosen),
        }

    def show(view: View, drawn: TextMap, *notes: str, is_waiting: bool = False) -> dict[Any, Any]:
        view.drawn, own, skipped = drawn, view.collection.points, view.collection.skipped
        names = [(" \u00b7 ".join(filter(None, [point.author, point.name])), n) for n, point in enumerate(own)]
        summary = render("map_summary.html", drawn=drawn, own=len(own), is_waiting=is_waiting)
        left_out = [f"Left out {document.id}. {document.reason}" for document in skipped[:_SKIPPED_NAMED]]
        left_out += [f"Left out {len(skipped) - _SKIPPED_NAMED} more."] * (len(skipped) > _SKIPPED_NAMED)
        return plot(view) | {
            notice: summary + notice_html(*notes, *left_out),
            groups: groups_html(view.collection.memberships, own),
            choice: gr.update(choices=names, value=view.chosen, visible=bool(own)),
            findings: shared_text_html(view.collection),
            download: gr.update(visible=True),
        }

    def open_tab(view: View) -> Any:
        """Drawn when the tab opens: Plotly cannot size a chart that is hidden."""
        if view.drawn:
            return gr.skip()
        first = STYLE if examiner.mapper.has_reference(STYLE) else SEMANTIC
        return show(view, examiner.mapper.draw(Collection(), first, 2))

    def collect(values: Values, progress: gr.Progress) -> Collection:
        work, paths, chosen = values[job], values[uploads] or [], settings.read(values)
        saved = [SupportSet.load(path) for path in paths if is_support_file(path)]
        others = [path for path in paths if not is_support_file(path)]
        uploaded = read_uploads(others, values[column], work.reading(progress))
        documents = [*open_document.documents(values), *map(named, uploaded)]
        with work.doing(progress, "Reading the texts"):
            collection = examiner.mapper.collect(documents, [*values[own_sets].values(), *saved], **chosen)
        collection.find_groups(examiner.writer_baseline.habits)
        return collection

    def draw(values: Values, progress: gr.Progress = gr.Progress()) -> Iterator[dict[Any, Any]]:
        view, work, source = values[state], values[job], sources(values)
        try:
            collection = view.collection if source == view.source else collect(values, progress)
            with work.doing(progress, "Placing the texts"):
                drawn = examiner.mapper.draw(collection, values[space], values[dimensions])
        except Cancelled:
            yield show(view, view.drawn, _CANCELLED) if view.drawn else {notice: notice_html(_CANCELLED)}
            return
        if collection is not view.collection:
            view.collection, view.source, view.chosen = collection, source, None
        yield show(view, drawn, is_waiting=values[method] == "UMAP") | fresh.made(values)
        if values[method] == "UMAP":
            with suppress(Cancelled):
                drawn = work.wait_for(drawn.with_umap)
            yield show(view, drawn)

    def restyle(colouring: str, chosen: int | None, view: View) -> dict[Any, Any]:
        view.colouring, view.chosen = colouring, chosen if chosen in range(len(view.collection.points)) else None
        return plot(view)

    shown, layout = [notice, groups, choice, chart, neighbours, findings, download], [space, method, dimensions]
    tab.select(open_tab, state, shown, **INSTANT)
    watched = {uploads, column, own_sets, *layout, *open_document.components, *settings.inputs}
    drew = wire_job(
        start,
        cancel,
        job,
        draw,
        inputs={*watched, state, fresh.stamp, job},
        outputs=[*shown, fresh.banner],
        show_progress_on=[uploads],
    )
    reveal(drew, "#explore-results .lusr")
    # Not on `input`, which a menu sends twice at once: the older drawing could then arrive last.
    chose, restyled = [colour.change, choice.change], [chart, neighbours]
    gr.on(chose, restyle, [colour, choice, state], restyled, trigger_mode="always_last", **INSTANT)
    changes = [each.change for each in (uploads, column, open_document.box, *layout)]
    fresh.watch(watched, [drew.success, *changes, *settings.triggers])
