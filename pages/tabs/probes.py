"""The Probes tab: the recorded punctuation experiments, and probes on a visitor's own texts."""

from typing import Any

import gradio as gr

from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.explore.probes import DEFAULT_SENTENCES, FEWEST_EXAMPLES, Probes
from lusr_core.locations import PUNCTUATION_RESULTS
from lusr_core.prepared import PreparedDocument
from lusr_core.progress import pause
from lusr_core.records.association import Association
from lusr_core.records.benchmark import Benchmark
from lusr_core.report.association_chart import association_chart
from lusr_core.report.benchmark_chart import benchmark_chart
from lusr_core.report.figures import association_rows, benchmark_tables
from lusr_core.report.html import notice_html
from lusr_core.report.results import recorded_sections, section_heading_html
from lusr_core.report.templates import render

from ..serving.work import INSTANT, PRIVATE, Cancelled, Job, Values, wire_job
from ..widgets.freshness import Freshness
from ..widgets.inputs import TextInputs
from ..widgets.scrolling import reveal

_ASSOCIATION = "Chi-squared tests"
_WELCOME = [
    "Press \u201cRun probes\u201d to try the example. "
    f"In your own texts, a marker needs at least {FEWEST_EXAMPLES} sentences with it and {FEWEST_EXAMPLES} without it."
]


def build_tab(tab: gr.Tab, examiner: Examiner) -> None:
    gr.HTML(render("probes_welcome.html"))
    with gr.Column(elem_id="recorded-probes"):
        _recorded(tab)
    _own(examiner)


def _recorded(tab: gr.Tab) -> None:
    sections = {section.title: section for section in recorded_sections(PUNCTUATION_RESULTS)}
    association = Association.load(PUNCTUATION_RESULTS / "chi-squared.json")
    titles = [*sections, _ASSOCIATION]
    choice = gr.Radio(titles, value=titles[0], label="Recorded experiment")
    heading = gr.HTML()
    part = gr.Dropdown(label="Table", filterable=False, interactive=True)
    chart, tables = gr.Plot(show_label=False), gr.HTML()

    def show_table(title: str, name: str | None) -> list[Any]:
        if title == _ASSOCIATION:
            return [association_chart(association), render("tables.html", tables=[association_rows(association)])]
        section = sections[title]
        name = name if name in section.tables else section.benchmark.tables[0]
        shown = filter(None, [section.tables[name], section.paper])
        return [benchmark_chart(section.benchmark, name), render("tables.html", tables=shown)]

    def show(title: str) -> list[Any]:
        if title == _ASSOCIATION:
            top, names = render("association.html", corpus=association.corpus), []
        else:
            top, names = section_heading_html(sections[title]), sections[title].benchmark.tables
        offered = gr.update(choices=names, value=next(iter(names), None), visible=len(names) > 1)
        return [top, offered, *show_table(title, None)]

    # Drawn when the tab opens: Plotly cannot size a chart that is hidden.
    # By default, a choice made during that first drawing would be dropped.
    gr.on(
        [tab.select, choice.change], show, choice, [heading, part, chart, tables], trigger_mode="always_last", **PRIVATE
    )
    part.change(show_table, [choice, part], [chart, tables], **INSTANT)


def _own(examiner: Examiner) -> None:
    job, record = gr.State(Job()), gr.State(None)
    with gr.Row():
        with gr.Column(scale=2):
            inputs = TextInputs.build("Texts to probe", "probe.txt", lines=8)
            with gr.Row():
                start = gr.Button("Run probes", variant="primary")
                cancel = gr.Button("Cancel", variant="stop", visible=False)
        with gr.Column(scale=3, elem_id="own-probes", elem_classes="results"):
            fresh = Freshness("Run probes", inputs.signature)
            notice = gr.HTML(render("question_welcome.html", title="Probe your own texts", lines=_WELCOME))
            marker = gr.Radio(label="Marker", visible=False, interactive=True)
            chart, table = gr.Plot(show_label=False, visible=False), gr.HTML()

    def show(measured: Benchmark, name: str) -> dict[Any, Any]:
        return {
            chart: gr.update(value=benchmark_chart(measured, name), visible=True),
            table: render("tables.html", tables=[benchmark_tables(measured)[name]]),
        }

    def run(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
        documents = inputs.read(values, values[job].reading(progress))
        lines = [f"Left out {document.id}: {document.reason}" for document in documents if document.reason]
        nothing = {marker: gr.update(visible=False), chart: gr.update(visible=False), table: ""} | fresh.cleared(values)
        try:
            with values[job].doing(progress, "Probing"):
                pause()  # `read` does not pass a cancel on
                sentences = (sentence for each in documents for sentence in PreparedDocument(each.text).sentence_texts)
                probes = Probes(sentences, DEFAULT_SENTENCES)
                entries = probes.measure("Style weights", examiner.matcher.encoder)
        except InputError as error:
            return nothing | {notice: notice_html(*lines, str(error))}
        except Cancelled:
            return nothing | {notice: notice_html("Cancelled. Nothing was probed.")}
        measured = Benchmark(protocol="probes", corpus="", description=probes.description, entries=entries)
        return (
            {record: measured, notice: notice_html(*lines, probes.description)}
            | {marker: gr.update(choices=measured.tables, value=measured.tables[0], visible=True)}
            | show(measured, measured.tables[0])
            | fresh.made(values)
        )

    everything, shown = {*inputs.components, fresh.stamp, job}, [record, notice, marker, chart, table, fresh.banner]
    done = wire_job(start, cancel, job, run, inputs=everything, outputs=shown, show_progress_on=[inputs.pasted])
    reveal(done, "#own-probes .lusr")
    marker.input(show, [record, marker], [chart, table], trigger_mode="always_last", **INSTANT)
    fresh.watch(inputs.components, [done.success, *inputs.triggers])
