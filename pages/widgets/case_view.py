"""The open document: one view of it for Detect, Class and Course."""

import hashlib
import html
from dataclasses import dataclass, field
from typing import Any

import gradio as gr

from lusr_core.detect.calibration import Calibration
from lusr_core.documents import Document
from lusr_core.drafts.attempts import with_drafts
from lusr_core.errors import InputError, LusrError
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.progress import watching
from lusr_core.report.charts import reference_chart
from lusr_core.report.document_files import document_file_name, document_page
from lusr_core.report.examination import examination_html
from lusr_core.report.folders import write_page

from ..serving.turns import Abandoned
from ..serving.visitors import connection
from ..serving.work import IN_TURN, INSTANT, TURNS, Cancelled, Job, Values, shown_errors, wire_job
from .case import Case
from .case_drafts import Drafts, DraftsPanel
from .download import NOTHING_HELD, File, download_button
from .freshness import returns_to
from .inputs import delete_uploads
from .scrolling import reveal
from .workspace import Workspace

_MOST_HELD = 8
# In the browser, so that what is typed while a reply is on its way still goes to its own document.
_SWAP_NOTES = """(key, title, notes) => {
    const view = ((window.lusrNotes ??= {})[VIEW] ??= { typed: new Map() });
    view.typed.set(view.key, [title, notes]);
    view.key = key;
    return view.typed.get(key) ?? ["", ""];
}"""


@dataclass
class _Opened:
    """It is changed in place, so that a slow finding can tell that another document has been opened."""

    key: str = ""
    cases: dict[str, Case] = field(default_factory=dict)
    """The last few, since a download can reach the server after the choice of the next row."""

    def open(self, case: Case) -> None:
        """A row that is opened again keeps what was found."""
        key = _key(case.judged.document.document)
        held = self.cases.pop(key, None)
        case = held if held and held.judged is case.judged else case
        self.key, self.cases = key, dict([*self.cases.items(), (key, case)][-_MOST_HELD:])


class CaseView:
    """The verdict shows at once, and the other findings follow. The report holds what the page shows."""

    def __init__(self, examiner: Examiner, workspace: Workspace, with_report: bool = True) -> None:
        self._examiner, self._workspace = examiner, workspace
        self._deletes_uploads = not with_report  # Detect's own box may hold the same file
        self._opened = gr.State(_Opened())
        self._key = gr.Textbox(visible="hidden", container=False)
        self._page = gr.HTML(elem_classes="case")
        self._panel = DraftsPanel()
        with gr.Accordion("Where it falls among the reference texts", open=False, visible=False) as self._fold:
            self._chart = gr.Plot(show_label=False)
        self.inputs = {self._opened, self._key, workspace.desk, workspace.own_sets, workspace.settings.own}
        with gr.Column(visible=False) as self.actions:
            if with_report:
                self._build_report()
        self.outputs = [self._key, self._page, self._fold, self.actions, *self._panel.outputs]
        self._wire_drafts()
        # Drawn when the fold opens: Plotly cannot size a chart that is hidden.
        self._fold.expand(self._draw_chart, self.inputs, self._chart, **INSTANT)

    def _wire_drafts(self) -> None:
        panel, job, shown = self._panel, gr.State(Job()), [self._key, self._page, *self._panel.outputs]

        def compare(values: Values, progress: gr.Progress = gr.Progress()) -> Any:
            try:
                self._add_drafts(values, values[job], progress)
            except LusrError as error:  # as an error, it would cover the box in which to try again
                gr.Warning(html.escape(str(error), quote=False))
                return gr.skip()
            return self._with_panel(values[self._opened], empties=values[self._key] == values[self._opened].key)

        @shown_errors()
        def remove(values: Values) -> dict[Any, Any]:
            case = self._case(values)
            case.drafts.write([])
            case.follow_drafts()
            return self._with_panel(values[self._opened], empties=False)

        inputs = {*self.inputs, *panel.inputs, job}
        event: dict[str, Any] = {"inputs": inputs, "outputs": shown, "show_progress_on": [panel.pasted]}
        reveal(wire_job(panel.start, panel.cancel, job, compare, **event), ".drafts")
        self._complete_on(panel.remove.click(remove, self.inputs, shown, **INSTANT).success)

    def _add_drafts(self, values: Values, work: Job, progress: gr.Progress) -> None:
        """They are held only once they have been compared, so a bad file or a Cancel changes nothing."""
        case, new = self._case(values), self._panel.read(values, work.reading(progress))
        if not new and not case.drafts.exist:
            raise InputError("Add a draft first: upload its file, or paste its text.")
        drafts = with_drafts(case.drafts.read(), new)
        with work.doing(progress, "Comparing"):
            case.drafts.compare(self._examiner, self._calibration(values, case), drafts)
        case.drafts.write(drafts)
        case.follow_drafts()
        if self._deletes_uploads:
            delete_uploads(values[self._panel.files] or [])

    def _build_report(self) -> None:
        with gr.Accordion("Give the report a title and notes", open=False):
            self._title = gr.Textbox(label="Title of the report", max_lines=1)
            self._notes = gr.Textbox(label="Examiner's notes", lines=3)
        typed, swap = [self._title, self._notes], _SWAP_NOTES.replace("VIEW", str(id(self)))
        self._key.change(None, [self._key, *typed], typed, js=swap, **INSTANT)
        download_button("Download the report", self._report, {*self.inputs, *typed})

    def show(
        self,
        values: Values,
        examination: Examination | None,
        calibration: Calibration | None = None,
        wrapper: str = "{}",
        hides_names: bool = False,
        drafts: Drafts | None = None,
    ) -> dict[Any, Any]:
        """`calibration` is the one that judged. The page takes the place of the braces in `wrapper`."""
        opened, desk = values[self._opened], values[self._workspace.desk]
        before = opened.key
        if examination:
            case = Case(examination, drafts or Drafts.on_desk(desk, examination), calibration, wrapper, hides_names)
            case.use(values[self._workspace.own_sets])
            opened.open(case)
            desk.document = examination.document.document
        else:
            opened.key, opened.cases = "", {}
        has_chart = bool(calibration and examination and examination.detection and not examination.detection.reason)
        # A draft that waits in the panel must not go to the next document.
        return self._with_panel(opened, empties=opened.key != before) | {
            self._fold: gr.update(visible=has_chart, open=False),
            self.actions: gr.update(visible=examination is not None),
        }

    def shown(self, values: Values) -> Examination:
        """What the page held when the `values` of `inputs` were sent. It runs no model."""
        return self._case(values).examination

    def complete_after(self, *events: Any) -> None:
        self._complete_on(*(event.success for event in events), *returns_to(self._page))

    def _case(self, values: Values) -> Case:
        if case := values[self._opened].cases.get(values[self._key]):
            return case
        raise InputError(NOTHING_HELD)

    def _calibration(self, values: Values, case: Case) -> Calibration | None:
        """A kept result no longer has its own, so the visitor's judges its drafts."""
        return case.calibration or values[self._workspace.settings.own]

    def _with_panel(self, opened: _Opened, empties: bool) -> dict[Any, Any]:
        case = opened.cases.get(opened.key)
        return self._drawn(opened) | self._panel.shown(case.drafts if case else None, empties)

    def _complete_on(self, *triggers: Any) -> None:
        last: dict[str, Any] = {"trigger_mode": "always_last", **INSTANT, **IN_TURN}
        for trigger in triggers:
            trigger(self._complete, self.inputs, [self._key, self._page], **last)

    def _drawn(self, opened: _Opened) -> dict[Any, Any]:
        key = opened.key
        case = opened.cases.get(key)
        return {self._key: key, self._page: case.wrapper.format(examination_html(case.examination)) if case else ""}

    def _complete(self, values: Values) -> Any:
        opened = values[self._opened]
        if not (case := opened.cases.get(opened.key)):
            return gr.skip()

        def stop_if_closed(_: float) -> None:
            if opened.cases.get(opened.key) is not case:
                raise Cancelled

        try:
            with case.searching:
                case.use(values[self._workspace.own_sets])
                if case.is_waiting:
                    with (
                        TURNS.place(stop_if_closed, connection()) as place,
                        TURNS.running(place),
                        watching(stop_if_closed),
                    ):
                        case.complete(self._examiner, self._calibration(values, case))
        except (Cancelled, Abandoned):
            return gr.skip()
        except LusrError as error:
            case.failure = str(error)
        return self._drawn(opened)

    def _report(self, values: Values) -> File:
        examination = self.shown(values)
        page = document_page(examination, values[self._title], values[self._notes] or "")
        return document_file_name(examination), lambda path: write_page(path, page)

    def _draw_chart(self, values: Values) -> Any:
        case = values[self._opened].cases.get(values[self._key])
        return reference_chart(case.judged.detection, case.calibration) if case and case.calibration else None


def _key(document: Document) -> str:
    return hashlib.sha256(ascii([document.id, document.author, document.file, document.text]).encode()).hexdigest()
