"""The Corpus tab: how much of a table is generated, which accounts wrote it, and which of them act together."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

import gradio as gr

from lusr_core.accounts.analysis import CorpusAnalyser
from lusr_core.accounts.study import CorpusStudy
from lusr_core.errors import InputError
from lusr_core.examine import Examiner
from lusr_core.report import corpus, corpus_tables
from lusr_core.report.campaigns import campaigns_html, link_rows
from lusr_core.report.folders import write_page
from lusr_core.report.html import notice_html
from lusr_core.report.tables import Row, write_csv
from lusr_core.report.templates import render
from lusr_core.report.wording import percent

from ..serving.work import INSTANT, Cancelled, Job, Values, showing_errors, wire_job
from ..widgets.download import NOTHING_HELD, File, download_button
from ..widgets.freshness import Freshness
from ..widgets.inputs import ColumnChooser, read_uploads
from ..widgets.results_table import ResultsTable, table_block, table_html
from ..widgets.scrolling import reveal
from ..widgets.workspace import Workspace
from .corpus_source import CorpusSource, CorpusVisit

_BUTTON = "Analyse corpus"
_WELCOME = [
    "Drop a table with one text a row, such as reviews, comments or posts, and confirm its columns. "
    "The texts can be short, since each account is judged by all of its texts together.",
    "You get the generated share, over time too, the accounts that read as machine-run, "
    "the accounts that share passages or write alike, and a report.",
]
_DISCOVERY_RATES = [("No limit", 0), *((percent(rate), rate) for rate in (0.2, 0.1, 0.05))]
_CANCELLED = f"Cancelled. Press \u201c{_BUTTON}\u201d to go on from where it stopped."
_NOT_USED = "Your own calibration and the prompt in Settings are for single texts, and were not used here."


class CorpusTab:
    def __init__(self, examiner: Examiner, workspace: Workspace) -> None:
        self._examiner, self._settings = examiner, workspace.settings
        self._job, self._visit = gr.State(Job()), gr.State(CorpusVisit())
        with gr.Row(elem_id="corpus"):
            with gr.Column(scale=1, min_width=280):
                self._source = CorpusSource(self._visit)
                with gr.Row():
                    start = gr.Button(_BUTTON, variant="primary")
                    cancel = gr.Button("Cancel", variant="stop", visible=False)
                example = gr.Button("Try an example", size="md")
                self._draw_options()
            with gr.Column(scale=3, elem_id="corpus-results", elem_classes="results"):
                self._fresh = Freshness(_BUTTON, self._signature)
                self._draw_results()
        options = (self._reference, self._reference_column, self._discovery, self._settings.rate)
        watched = {*self._source.inputs, *options}
        done = wire_job(
            start,
            cancel,
            self._job,
            self._analyse,
            also_on=[self._source.on_example(example)],
            inputs={*watched, *self._settings.inputs, self._fresh.stamp, self._job},
            outputs=[*self._shown, self._fresh.banner],
            show_progress_on=[self._source.upload],
        )
        reveal(done, "#corpus-results .lusr")
        chose = self._table.select(
            showing_errors(self._open), self._visit, self._account, trigger_mode="always_last", **INSTANT
        )
        reveal(chose, "#corpus .account")
        self._fresh.watch(watched, [done.success, *self._source.triggers, *(each.change for each in options)])

    def _draw_options(self) -> None:
        with gr.Accordion("Add known human texts", open=False):
            self._reference = gr.File(label="Human texts of the same kind", file_count="multiple", height=150)
            self._reference_column = ColumnChooser(self._reference).chosen
        with gr.Accordion("Limit the false flags", open=False):
            self._discovery = gr.Dropdown(
                _DISCOVERY_RATES,
                label="False-discovery rate",
                info="The share of the flagged accounts that may be people's.",
                filterable=False,
            )

    def _draw_results(self) -> None:
        self._notice = gr.HTML()
        self._share = gr.HTML(
            render("question_welcome.html", title="How much of a corpus is generated?", lines=_WELCOME)
        )
        self._accounts, self._table = gr.HTML(), table_block()
        self._account, self._campaigns = gr.HTML(), gr.HTML()
        with gr.Column(visible=False) as self._downloads:
            with gr.Accordion("Give the client's report a title and notes", open=False):
                self._title = gr.Textbox(label="Title for the client", max_lines=1)
                self._notes = gr.Textbox(label="Notes for the client", lines=3)
            with gr.Row(equal_height=True):
                download_button("Download the client's report", self._report, [self._visit, self._title, self._notes])
                self._csv_button("Download your table with results", "texts", corpus_tables.text_rows)
                self._accounts_file = self._csv_button("Download the accounts", "accounts", corpus_tables.account_rows)
                self._links_file = self._csv_button("Download the links", "links", _links)
        cards = [self._notice, self._share, self._accounts, self._table, self._account, self._campaigns]
        self._shown = [*cards, self._downloads, self._accounts_file, self._links_file]

    def _signature(self, values: Values) -> object:
        reference = values[self._reference] or [], values[self._reference_column]
        return self._source.signature(values), reference, values[self._discovery], values[self._settings.rate]

    def _analyse(self, values: Values, progress: gr.Progress = gr.Progress()) -> dict[Any, Any]:
        visit, job, settings = values[self._visit], values[self._job], self._settings.read(values)
        visit.require_idle()
        analysis, columns = self._source.read(values)
        signature = self._signature(values)  # another table may be dropped meanwhile
        rates = {
            "false_alarm_rate": settings["false_alarm_rate"],
            "false_discovery_rate": values[self._discovery] or None,
        }
        visit.is_busy = True
        try:
            reference = read_uploads(values[self._reference], values[self._reference_column], job.reading(progress))
            with job.doing(progress, f"Analysing {len(analysis.table.frame):,} texts"):
                analyser = CorpusAnalyser.of(self._examiner.detector, self._examiner.weights)
                visit.study = analysis.study(analyser, columns, reference, **rates)
        except Cancelled:
            return {self._notice: notice_html(_CANCELLED + " The results below are from before." * bool(visit.study))}
        finally:
            visit.is_busy = False
        values[self._fresh.stamp].made_from = signature
        notice = notice_html(_NOT_USED) if settings["calibration"] or settings["prompt"] else ""
        return self._show(visit.study) | {self._notice: notice, self._fresh.banner: ""}

    def _show(self, study: CorpusStudy) -> dict[Any, Any]:
        rows = list(enumerate(corpus_tables.account_rows(study)))
        # Gradio would not draw an equal table again, and the row that was chosen in the last would stay marked.
        table = f'<div data-drawn="{uuid4()}">{table_html(rows, corpus_tables.ONLY_IN_THE_FILE)}</div>'
        return {
            self._share: corpus.share_html(study),
            self._accounts: corpus.accounts_html(study),
            self._table: table if rows else "",
            self._account: "",
            self._campaigns: campaigns_html(study.campaigns) if study.campaigns else "",
            self._downloads: gr.update(visible=True),
            self._accounts_file: gr.update(visible=bool(rows)),
            self._links_file: gr.update(visible=bool(_links(study))),
        }

    def _open(self, visit: CorpusVisit, event: gr.SelectData) -> str:
        study = _held(visit)
        return corpus.account_html(
            study, ResultsTable.chosen_of(study.accounts.accounts if study.accounts else (), event)
        )

    def _report(self, values: Values) -> File:
        page = corpus.corpus_page(_held(values[self._visit]), values[self._title] or "", values[self._notes] or "")
        return "lusr-corpus-report.html", partial(write_page, page=page)

    def _csv_button(self, label: str, name: str, rows: Callable[[CorpusStudy], list[Row]]) -> gr.Button:
        def file(values: Values) -> File:
            return f"lusr-{name}.csv", partial(write_csv, rows(_held(values[self._visit])))

        return download_button(label, file, [self._visit])


def _links(study: CorpusStudy) -> list[Row]:
    return link_rows(study.campaigns) if study.campaigns else []


def _held(visit: CorpusVisit) -> CorpusStudy:
    if not visit.study:
        raise InputError(NOTHING_HELD)
    return visit.study
