import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import InputError
from .options import CalibrationFile, Device, Limit, Model
from .output import print_json, print_table, warn, with_progress


def evaluate(
    corpus: Annotated[list[Path], typer.Argument(help="JSON Lines files or folders, with `text` and `label` fields.")],
    by: Annotated[
        Literal["source", "domain", "generator", "variant"], typer.Option(help="The field that makes the rows.")
    ] = "source",
    limit: Limit = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as one JSON object.")] = False,
    record: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the figures beside the weights, for the card and the app.")
    ] = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
) -> None:
    """Measure AUROC, AUROC(1), false alarms and catches on labelled texts, with 95% intervals."""
    if record is not None and not re.fullmatch(r"[\w-]+", record):
        raise InputError("--record takes a name of letters, digits and hyphens.")
    if record and (calibration or (model and not Path(model).is_dir())):
        raise InputError("--record describes a local folder's weights with their own calibration.")

    from ..detectors.zero_shot import ZeroShotDetector
    from ..evaluation.corpus import read_corpus, sample_corpus
    from ..evaluation.zero_shot import Evaluation, summarise
    from ..locations import DETECTOR_WEIGHTS
    from ..report.model_card import EVALUATIONS_FOLDER, write_model_card
    from ..report.tables import evaluation_rows
    from ..report.wording import percent

    everything = read_corpus(corpus)
    rows = sample_corpus(everything, limit)
    if not rows:
        raise InputError("The corpus has no rows.")
    detector = ZeroShotDetector.from_pretrained(model, calibration=calibration, device=device)
    thresholds = detector.checked_calibration()
    results = detector.score_many(row.own_text for row in rows)
    overall, groups = summarise(rows, with_progress(results, "Scoring", len(rows)), by)
    evaluation = Evaluation(
        corpus=", ".join("/".join(path.resolve().parts[-2:]) for path in corpus),
        limit=limit if len(rows) < len(everything) else None,
        by=by,
        calibration_hash=thresholds.hash,
        false_alarm_rate=thresholds.false_alarm_rate,
        overall=overall,
        groups=groups,
    )
    if as_json:
        print_json(evaluation.model_dump(mode="json"))
    else:
        print_table(evaluation_rows(evaluation))
    warn(
        f"{len(rows):,} of {len(everything):,} texts, at thresholds set for {percent(thresholds.false_alarm_rate)} "
        "false alarms. Rates are of the scored texts; brackets hold 95% intervals."
    )
    if record:
        folder = Path(model) if model else DETECTOR_WEIGHTS
        evaluation.save(folder / EVALUATIONS_FOLDER / f"{record}.json")
        write_model_card(folder)
