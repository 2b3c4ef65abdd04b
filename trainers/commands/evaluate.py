import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from lusr_core.cli.options import DETECTOR_HELP, CalibrationFile, Device, Fast, Limit, Model
from lusr_core.errors import InputError


def evaluate(
    corpus: Annotated[list[Path], typer.Argument(help="Corpus files or folders. docs/researchers.md has the formats.")],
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
        Literal[
            "zero-shot",
            "few-shot",
            "robustness",
            "transfer",
            "knn",
            "verification",
            "stel",
            "pan",
            "boundaries",
            "joins",
        ],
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
        Path | None, typer.Option(help="A .json record. A paper's protocol adds rows, and puts its chart beside it.")
    ] = None,
    source: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Take only this source's texts. Repeat it for more.")
    ] = None,
    twin: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="With --out: how --model differs from the weights whose card is to show the record."
        ),
    ] = None,
    fast: Fast = False,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="For the record: the texts' generators and their dates.")
    ] = None,
) -> None:
    """Measure a detector or an encoder on labelled texts, with 95% intervals."""
    if out and out.suffix != ".json":
        raise InputError("--out takes a .json file.")
    if protocol == "zero-shot":
        if detector or words or train or validation:
            raise InputError("--detector, --words, --train and --validation need a --protocol, such as transfer.")
        if twin and not out:
            raise InputError("--twin describes a record for other weights' card, so it needs --out.")
        if record is not None and not re.fullmatch(r"[\w-]+", record):
            raise InputError("--record takes a name of letters, digits and hyphens.")
        if record and (twin or calibration or (model and not Path(model).is_dir())):
            raise InputError("--record describes a local folder's weights with their own calibration.")

        from lusr_core.detect.detector import ZeroShotDetector
        from lusr_core.records.evaluation import Evaluation
        from lusr_core.report.model_card import card_file, write_model_card

        from ..evaluation.drawn_texts import DrawnTexts
        from .error_rates import measure, print_evaluation, record_file

        recorded = record_file(record, model, fast) if record else None
        files = [path for path in (out, recorded) if path]
        for path in files:
            Evaluation.output(path).check()
        if recorded:
            card_file(recorded.parents[1]).check()
        texts = DrawnTexts.read(corpus, source or [], limit)
        loaded = ZeroShotDetector.from_pretrained(model, calibration=calibration, device=device, fast=fast)
        evaluation = measure(loaded, texts, by, twin).model_copy(update={"note": note})
        for path in files:
            evaluation.save(path)
        if recorded:
            write_model_card(recorded.parents[1])
        print_evaluation(evaluation, texts, as_json)
        return
    if record or calibration:
        raise InputError("--record and --calibration belong to the zero-shot protocol. The others write to --out.")
    if fast or note:
        raise InputError("--fast and --note belong to the zero-shot protocol.")
    if source or twin:
        raise InputError("--source and --twin belong to the zero-shot protocol.")

    from ..evaluation.protocols.selection import Selection
    from .protocol import run_protocol

    selection = Selection(corpus, limit, words, trials, train or [], validation or [])
    run_protocol(protocol, selection, detector or [], model, out, as_json, device)
