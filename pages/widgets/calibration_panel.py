"""A visitor's settings, for every tab: the rate, the prompt, and a calibration of the visitor's own."""

from pathlib import Path
from typing import Any

import gradio as gr

from lusr_core.datasets.references import check_enough, skipped_notice, usable_references
from lusr_core.detect.calibration import Calibration
from lusr_core.errors import CalibrationError
from lusr_core.examine import Examiner
from lusr_core.progress import steps
from lusr_core.report.html import notice_html
from lusr_core.report.templates import render
from lusr_core.report.wording import calibration_notes, essays_wanted, percent, refit_notes

from ..serving.work import INSTANT, Job, Values, shown_errors, wire_job
from .download import File, download_button
from .inputs import ColumnChooser, read_uploads

_RATES = (0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)
_POPULATION = "own essays"
_LOST = (
    "Your own calibration was lost when the server restarted, so nothing was checked. "
    "In Settings, load it again or choose the built-in one."
)


class SettingsPanel:
    """The detector is shared by every visitor, so nothing here changes it."""

    def __init__(self, examiner: Examiner, status_id: str = "own-calibration") -> None:
        self._examiner = examiner
        self._built_in = examiner.stored_calibration()
        self.own = gr.State(None)
        job = gr.State(Job())
        # The browser holds this, so it outlives a restart of the server, which `own` does not.
        self._own_name = gr.Textbox("", visible=False)
        with (
            gr.Accordion(_title(self._built_in.false_alarm_rate, "", ""), open=False, elem_id="settings") as fold,
            gr.Row(),
        ):
            with gr.Column(min_width=280):
                self.rate = gr.Dropdown(
                    label="False-alarm rate",
                    info="The share of honest texts that may be flagged. A lower rate also catches less.",
                    interactive=True,
                    filterable=False,
                    **_rate_choices(self._built_in, self._built_in.false_alarm_rate),
                )
                self.prompt = gr.Textbox(
                    label="The assignment's prompt", info="Words copied from it are left out.", lines=3, max_lines=8
                )
            with gr.Column(min_width=280):
                with gr.Accordion("Calibrate on your own writers' texts", open=False):
                    wanted = gr.HTML(_wanted_html(self._built_in.false_alarm_rate))
                    self._essays = gr.File(label="Essays known to be human", file_count="multiple", height=150)
                    column = ColumnChooser(self._essays).chosen
                    with gr.Row():
                        make = gr.Button("Make calibration", size="md")
                        cancel = gr.Button("Cancel", variant="stop", size="md", visible=False)
                load = gr.UploadButton("Load calibration", size="md")
                with gr.Column(visible=False, elem_id=status_id) as self._section:
                    self._status = gr.HTML()
                    with gr.Row():
                        download_button("Download calibration", self._file, [self.own, self._own_name])
                        drop = gr.Button("Use the built-in one", size="md")
        self.inputs = {self.rate, self.prompt, self.own, self._own_name}
        shown = [self.own, self._own_name, self.rate, self._section, self._status]
        made = wire_job(
            make,
            cancel,
            job,
            self._make,
            inputs=[self._essays, column, self.rate, self.prompt, job],
            outputs=[*shown, self._essays],
            show_progress_on=[self._essays],
        )
        loaded = load.upload(self._load, [load, self.rate], shown, **INSTANT)
        dropped = drop.click(lambda rate: self._show(None, rate, []), self.rate, shown, **INSTANT)
        self.triggers = [self.rate.change, self.prompt.change, made.success, loaded.success, dropped.success]
        for trigger in self.triggers:
            trigger(
                _title_update, [self.rate, self.prompt, self._own_name], fold, trigger_mode="always_last", **INSTANT
            )
        self.rate.change(_wanted_html, self.rate, wanted, **INSTANT)

    def read(self, values: Values) -> dict[str, Any]:
        """As options of `Examiner.examine_many` and `check_class`."""
        return {
            "false_alarm_rate": values[self.rate],
            "prompt": values[self.prompt] or None,
            "calibration": self._own(values),
        }

    def signature(self, values: Values) -> object:
        return values[self.rate], (values[self.prompt] or "").strip(), values[self._own_name]

    def _own(self, values: Values) -> Calibration | None:
        if values[self._own_name] and not values[self.own]:
            raise CalibrationError(_LOST)
        return values[self.own]

    def _file(self, values: Values) -> File:
        return "lusr-calibration.json", (self._own(values) or self._built_in).save

    def _make(
        self,
        uploads: list[str] | None,
        column: str | None,
        rate: float,
        prompt: str,
        work: Job,
        progress: gr.Progress = gr.Progress(),
    ) -> Any:
        documents = read_uploads(uploads, column, work.reading(progress))
        with work.doing(progress, "Reading the essays"):
            given = ((_POPULATION, document) for document in steps(documents, len(documents)))
            essays, skipped = usable_references(given, "human", prompt)
        check_enough(essays, rate)
        with work.doing(progress, "Scoring the essays"):
            human = {_POPULATION: [essay.document for essay in essays]}
            refit = self._examiner.detector.refit(human, false_alarm_rate=rate, prompt=prompt)
        notes = [*refit_notes(refit), *skipped_notice(skipped, "human")]
        return self._show(refit.calibration, rate, notes) | {self._essays: None}

    def _load(self, path: str, rate: float) -> dict[Any, Any]:
        with shown_errors():
            try:
                calibration = self._examiner.detector.with_calibration(Calibration.load(path)).checked_calibration()
            except CalibrationError as error:
                raise CalibrationError(str(error).replace(str(path), Path(path).name)) from error
        return self._show(calibration, rate, calibration_notes(calibration))

    def _show(self, own: Calibration | None, rate: float, notes: list[str]) -> dict[Any, Any]:
        choices = _rate_choices(own or self._built_in, rate)
        if choices["value"] != rate:
            gr.Warning(
                f"This calibration has too few texts for {percent(rate)} false alarms. "
                f"The rate is now {percent(choices['value'])}, the lowest that it allows."
            )
        return {
            self.own: own,
            self.rate: gr.update(**choices),
            self._section: gr.update(visible=own is not None),
            self._status: notice_html(
                "Your own calibration is in use in every tab, until you close this page.", *notes
            ),
            self._own_name: own.hash if own else "",
        }


def _title(rate: float, prompt: str, own: str) -> str:
    parts = [f"{percent(rate)} false alarms", "your own calibration" if own else "built-in calibration"]
    return "Settings: " + ", ".join(parts + ["a prompt is left out"] * bool(prompt and prompt.strip()))


def _title_update(rate: float, prompt: str, own: str) -> Any:
    return gr.update(label=_title(rate, prompt, own))


def _rate_choices(calibration: Calibration, chosen: float) -> dict[str, Any]:
    """Only those that its references support. The `chosen` one stays, or else gives way to the nearest."""
    rates = sorted({calibration.false_alarm_rate, *filter(calibration.supports, (*_RATES, chosen))}, reverse=True)
    return {"choices": [(percent(rate), rate) for rate in rates], "value": max(chosen, rates[-1])}


def _wanted_html(rate: float) -> str:
    return render("small_print.html", text=essays_wanted(rate))
