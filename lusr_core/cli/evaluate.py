import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import InputError
from .options import DETECTOR_HELP, CalibrationFile, Device, Limit, Model
from .output import print_json, print_table, warn, with_progress


def evaluate(
    corpus: Annotated[list[Path], typer.Argument(help="Corpus files or folders. docs/evaluation.md has the formats.")],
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
    protocol: Annotated[
        Literal["zero-shot", "few-shot", "robustness", "transfer", "knn", "verification", "stel", "pan", "boundaries"],
        typer.Option(help="zero-shot gives error rates at the calibrated threshold. The rest are the papers'."),
    ] = "zero-shot",
    detector: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[LABEL=]NAME",
            help=f"A row of the table; repeat it for more. {DETECTOR_HELP} "
            "For pan: changes, pairs:FOLDER or solutions:FOLDER.",
        ),
    ] = None,
    words: Annotated[
        int | None, typer.Option(min=2, help="Read only each text's first words. For few-shot trials, 100 by default.")
    ] = None,
    trials: Annotated[int, typer.Option(min=1, help="Few-shot trials for each domain and generator.")] = 1000,
    train: Annotated[
        list[Path] | None, typer.Option(help="For transfer, what counts as seen. For knn, the texts to look up.")
    ] = None,
    validation: Annotated[list[Path] | None, typer.Option(help="For knn, the texts that choose k.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="The protocol's .json record, which gains rows. The chart goes beside it.")
    ] = None,
) -> None:
    """Measure a detector or an encoder on labelled texts, with 95% intervals."""
    if protocol == "zero-shot":
        if detector or words or train or validation or out:
            raise InputError(
                "--detector, --words, --train, --validation and --out need a --protocol, such as transfer."
            )
        _error_rates(corpus, by, limit, as_json, record, model, calibration, device)
        return
    if record or calibration:
        raise InputError("--record and --calibration belong to the zero-shot protocol. The others write to --out.")
    if out and out.suffix != ".json":
        raise InputError("--out takes a .json file.")

    from ..evaluation.selection import Selection
    from .protocol import run_protocol

    selection = Selection(corpus, limit, words, trials, train or [], validation or [])
    run_protocol(protocol, selection, detector or [], model, out, as_json, device)


def _error_rates(
    corpus: list[Path],
    by: str,
    limit: int | None,
    as_json: bool,
    record: str | None,
    model: str | None,
    calibration: Path | None,
    device: str | None,
) -> None:
    if record is not None and not re.fullmatch(r"[\w-]+", record):
        raise InputError("--record takes a name of letters, digits and hyphens.")
    if record and (calibration or (model and not Path(model).is_dir())):
        raise InputError("--record describes a local folder's weights with their own calibration.")

    from ..detectors.zero_shot import ZeroShotDetector
    from ..evaluation.corpus import corpus_name, read_corpus, sample_corpus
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
        corpus=corpus_name(corpus),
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
