"""The Explore tab: how do these documents group?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import gradio as gr

from lusr_core.examine import Examiner
from lusr_core.explore.map_reference import SEMANTIC, STYLE
from lusr_core.explore.text_map import Collection, TextMap
from lusr_core.match.support import SupportSet, is_support_file
from lusr_core.report.html import notice_html
from lusr_core.report.map_chart import COLOURINGS, map_chart, map_rows, neighbours_html
from lusr_core.report.tables import write_csv
from lusr_core.report.templates import render

from ..serving.work import INSTANT, Cancelled, Job, shown_errors, wire_job
from ..widgets.inputs import ColumnChooser, read_uploads
from ..widgets.results_table import cached_download

_SKIPPED_NAMED = 5


@dataclass
class View:
    """One visitor's map. It is changed in place, so that UMAP arrives in the colours chosen while it ran."""

    source: object = None
    """What the collection was made from, so that another layout embeds nothing again."""
    collection: Collection = field(default_factory=Collection)
    drawn: TextMap | None = None
    colouring: str = "Verdict"
    chosen: int | None = None


def build_tab(tab: gr.Tab, examiner: Examiner, own_sets: gr.State) -> None:
    job, state = gr.State(Job()), gr.State(View())
    with gr.Row(elem_id="explore"):
        with gr.Column(scale=1, min_width=280):
            uploads = gr.File(label="Documents or saved sets to map", file_count="multiple", height=150)
            column = ColumnChooser(uploads).chosen
            space = gr.Radio([("Style", STYLE), ("Meaning", SEMANTIC)], value=STYLE, label="Group by")
            method = gr.Radio(["UMAP", "PCA"], value="UMAP", label="Layout")
            dimensions = gr.Radio([("2D", 2), ("3D", 3)], value=2, label="Dimensions")
            with gr.Row():
                start = gr.Button("Draw map", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="explore-results"):
            notice = gr.HTML()
            with gr.Row():
                colour = gr.Dropdown(list(COLOURINGS), label="Colour by", filterable=False, interactive=True)
                choice = gr.Dropdown([], label="Nearest texts to", interactive=True, visible=False, scale=2)
            chart = gr.Plot(show_label=False)
            neighbours = gr.HTML()
            download = gr.DownloadButton("Download the coordinates", size="md", visible=False)

    def plot(view: View) -> dict[Any, Any]:
        if not view.drawn:
            return {neighbours: ""}
        return {
            chart: map_chart(view.drawn, view.colouring, view.chosen),
            neighbours: "" if view.chosen is None else neighbours_html(view.drawn, view.chosen),
        }

    def show(view: View, drawn: TextMap, is_waiting: bool = False) -> dict[Any, Any]:
        view.drawn, own, skipped = drawn, view.collection.points, view.collection.skipped
        names = [(" \u00b7 ".join(filter(None, [point.author, point.name])), n) for n, point in enumerate(own)]
        summary = render("map_summary.html", drawn=drawn, own=len(own), is_waiting=is_waiting)
        notes = [f"Left out {document.id}. {document.reason}" for document in skipped[:_SKIPPED_NAMED]]
        notes += [f"Left out {len(skipped) - _SKIPPED_NAMED} more."] * (len(skipped) > _SKIPPED_NAMED)
        file = cached_download(download, "lusr-map.csv", lambda path: write_csv(map_rows(drawn), path))
        return plot(view) | {
            notice: summary + notice_html(*notes),
            choice: gr.update(choices=names, value=view.chosen, visible=bool(own)),
            download: gr.update(value=file, visible=True),
        }

    def open_tab(view: View) -> Any:
        """Drawn when the tab opens: Plotly cannot size a chart that is hidden."""
        if view.drawn:
            return gr.skip()
        first = STYLE if examiner.mapper.has_reference(STYLE) else SEMANTIC
        return show(view, examiner.mapper.draw(Collection(), first, 2, lambda _: None))

    def draw(
        paths: list[str] | None,
        text_column: str | None,
        sets: dict[str, SupportSet],
        embedding: str,
        layout: str,
        axes: int,
        view: View,
        work: Job,
        progress: gr.Progress = gr.Progress(),
    ) -> Iterator[dict[Any, Any]]:
        with shown_errors(), suppress(Cancelled):
            on_share, paths = work.on_share(progress, "Reading the texts"), paths or []
            collection, source = view.collection, (paths, text_column, sets)
            if source != view.source:
                saved = [SupportSet.load(path) for path in paths if is_support_file(path)]
                others = [path for path in paths if not is_support_file(path)]
                documents = read_uploads(others, text_column, on_file=lambda: on_share(0))
                collection = examiner.mapper.collect(documents, [*sets.values(), *saved], on_share)
            drawn = examiner.mapper.draw(collection, embedding, axes, on_share)
            if collection is not view.collection:
                view.collection, view.source, view.chosen = collection, source, None
            yield show(view, drawn, is_waiting=layout == "UMAP")
            if layout == "UMAP":
                yield show(view, drawn.with_umap())

    def restyle(colouring: str, chosen: int | None, view: View) -> dict[Any, Any]:
        view.colouring, view.chosen = colouring, chosen if chosen in range(len(view.collection.points)) else None
        return plot(view)

    shown = [notice, choice, chart, neighbours, download]
    tab.select(open_tab, state, shown, **INSTANT)
    wire_job(
        start,
        cancel,
        job,
        draw,
        inputs=[uploads, column, own_sets, space, method, dimensions, state, job],
        outputs=shown,
        show_progress_on=[uploads],
    )
    gr.on([colour.input, choice.input], restyle, [colour, choice, state], [chart, neighbours], **INSTANT)
