from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .options import DETECTOR_HELP, AsJson, CalibrationFile, Device, Inputs, Model, Prompt, TextColumn, read_prompt
from .output import print_results, share_bar, warn, with_progress

if TYPE_CHECKING:
    from ..detectors.classroom import ClassResults


def score(
    inputs: Inputs,
    as_json: AsJson = False,
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="The share of human texts that may be flagged. By default 0.01, which is 1%.")
    ] = None,
    text_column: TextColumn = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
    detector: Annotated[
        str, typer.Option(metavar="NAME", help=f"A baseline, which gives scores and no flags. {DETECTOR_HELP}")
    ] = "lusr",
    reference: Annotated[
        list[Path] | None, typer.Option(help="For an encoder as --detector: the labelled corpus to look texts up in.")
    ] = None,
    neighbours: Annotated[int, typer.Option(min=1, help="How many of the nearest reference texts vote.")] = 10,
    prompt: Prompt = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Take the input as one class, and write its reports and a CSV here."),
    ] = None,
    keep_repeated: Annotated[
        bool, typer.Option("--keep-repeated", help="With --report: also score text that repeats across the class.")
    ] = False,
    hide_names: Annotated[
        bool, typer.Option("--hide-names", help="With --report: number the students in the reports.")
    ] = False,
) -> None:
    """Say whether each text reads as machine-written."""
    if not report and (keep_repeated or hide_names):
        raise InputError("--keep-repeated and --hide-names need --report FOLDER.")
    if detector != "lusr":
        if report:
            raise InputError("A baseline gives no verdicts, so it takes no --report.")
        if model or calibration or false_alarm_rate is not None:
            raise InputError("A baseline has no thresholds, and takes its models as --detector NAME:MODEL.")
        if prompt is not None:
            raise InputError("A baseline reads the whole text, so it takes no --prompt.")
        _score_with_baseline(inputs, as_json, text_column, device, detector, reference, neighbours)
        return
    if reference:
        raise InputError("--reference needs an encoder as --detector, such as sbert.")

    if report:
        _check_report_place(report, inputs)

    from ..detectors.classroom import ClassCheck
    from ..detectors.zero_shot import ZeroShotDetector
    from ..documents import read_documents
    from ..report.tables import detection_rows
    from ..report.wording import ADVICE, batch_summary

    assignment = read_prompt(prompt)
    loaded = ZeroShotDetector.from_pretrained(model, calibration=calibration, device=device)
    documents = read_documents(inputs, text_column=text_column)
    if report:
        check = ClassCheck(
            loaded,
            with_progress(documents, "Reading"),
            false_alarm_rate=false_alarm_rate,
            prompt=assignment,
            leave_out_repeated=not keep_repeated,
        )
        results = check.run()
    else:
        results = loaded.score_many(documents, false_alarm_rate=false_alarm_rate, prompt=assignment)
    shown = print_results(with_progress(results, "Scoring"), as_json, detection_rows)
    if len(shown) > 1:
        warn(batch_summary(shown))
    if flagged := next((result for result in shown if result.verdict.is_flag), None):
        warn(ADVICE[flagged.verdict])
    if report:
        _write_reports(check.results.without_names() if hide_names else check.results, report)


def _check_report_place(folder: Path, inputs: list[str]) -> None:
    from ..report.class_files import check_report_folder

    check_report_folder(folder)
    if any(folder.resolve().is_relative_to(Path(given).resolve()) for given in inputs):
        raise InputError(f"{folder} is inside the input, where reports would be read as essays. Give another folder.")


def _write_reports(results: "ClassResults", folder: Path) -> None:
    from ..report.class_files import CLASS_PAGE, write_reports

    write_reports(results, folder)
    if results.repeated:
        warn("Text that repeats across the class was left out. The class's report lists it: check that it is yours.")
    warn(f"Wrote the reports. Start at {folder / CLASS_PAGE}")


def _score_with_baseline(
    inputs: list[str],
    as_json: bool,
    text_column: str | None,
    device: str | None,
    spec: str,
    reference: list[Path] | None,
    neighbours: int,
) -> None:
    import numpy as np

    from ..baselines.interface import Scorer, score_documents
    from ..baselines.neighbours import NeighbourScorer
    from ..baselines.registry import Loader
    from ..documents import read_documents
    from ..evaluation.benchmark import embed
    from ..evaluation.corpus import read_corpus
    from ..report.tables import baseline_rows
    from ..text.normalise import normalise

    scorer = Loader(device).load(spec)
    if not isinstance(scorer, Scorer):
        rows = [row for row in read_corpus(reference or []) if normalise(row.own_text)]
        if len({row.label for row in rows}) < 2:
            raise InputError(f"{spec} is an encoder. Give it human and machine texts to look up, with --reference.")
        with share_bar("Embedding the reference") as on_share:
            known = embed(scorer, [row.own_text for row in rows], on_share)
        scorer = NeighbourScorer(scorer, known, np.array([row.label == "machine" for row in rows]), neighbours)
    warn(f"{spec} has no threshold here. Its scores only rank texts, and every verdict is `inconclusive`.")
    results = score_documents(scorer, read_documents(inputs, text_column=text_column))
    print_results(with_progress(results, "Scoring"), as_json, baseline_rows)
