"""The Benchmarks tab: the recorded results beside the paper's."""

from typing import Any

import gradio as gr

from lusr_core.report.benchmark_chart import benchmark_chart
from lusr_core.report.results import recorded_sections, section_heading_html, section_tables_html
from lusr_core.report.templates import render


def build(tab: gr.Tab) -> None:
    sections = {section.title: section for section in recorded_sections()}
    gr.HTML(render("benchmarks_welcome.html"))
    choice = gr.Radio(list(sections), value=next(iter(sections)), label="Experiment")
    with gr.Column(elem_id="benchmark"):
        heading = gr.HTML()
        with gr.Row():
            charts = [gr.Plot(show_label=False, min_width=340) for _ in range(2)]
        tables = gr.HTML()

    def show(title: str) -> list[Any]:
        section = sections[title]
        figures = [benchmark_chart(section.benchmark, table) for table in section.benchmark.tables]
        shown = [gr.update(value=figure, visible=figure is not None) for figure in [*figures, None][: len(charts)]]
        return [section_heading_html(section), *shown, section_tables_html(section)]

    # Drawn when the tab opens: Plotly cannot size a chart that is hidden.
    gr.on(
        [tab.select, choice.change],
        show,
        choice,
        [heading, *charts, tables],
        trigger_mode="always_last",
        api_visibility="private",
    )
