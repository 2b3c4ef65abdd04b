import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import CalibrationError, InputError
from .options import Device, Limit, Model, TextColumn
from .output import print_table, warn, with_progress

if TYPE_CHECKING:
    from ..detectors.zero_shot import ZeroShotDetector
    from ..evaluation.corpus import LabelledText

_CENTRE_TEXTS = 100


def calibrate(
    human: Annotated[list[Path], typer.Argument(help="Texts known to be human, which the model was not trained on.")],
    out: Annotated[
        Path, typer.Option(help="A .json file for the calibration alone, or a folder for the whole detector.")
    ],
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="The share of human texts that may be flagged: 0.01, or 0.02 with --changes.")
    ] = None,
    machine: Annotated[
        list[Path] | None, typer.Option(help="Machine texts: for the app's chart, and for a plain encoder's centre.")
    ] = None,
    limit: Limit = None,
    machine_limit: Annotated[int | None, typer.Option(min=1, help="--limit for the machine texts alone.")] = None,
    text_column: TextColumn = None,
    model: Model = None,
    device: Device = None,
    changes: Annotated[
        bool, typer.Option("--changes", help="Calibrate the style-change model, on texts with one author each.")
    ] = False,
) -> None:
    """Fit thresholds to a false-alarm rate, on your own human texts or for another model."""
    from ..detectors.calibration import DEFAULT_FALSE_ALARM_RATE, texts_needed
    from ..detectors.change_calibration import DEFAULT_BOUNDARY_RATE
    from ..detectors.sphere import HEAD_CONFIG_FILE
    from ..detectors.zero_shot import ZeroShotDetector
    from ..encoder.hub import locate
    from ..encoder.style_encoder import StyleEncoder
    from ..evaluation.corpus import sample_corpus
    from ..evaluation.references import read_references
    from ..locations import DETECTOR_WEIGHTS
    from .calibrate_changes import calibrate_changes

    if false_alarm_rate is None:
        false_alarm_rate = DEFAULT_BOUNDARY_RATE if changes else DEFAULT_FALSE_ALARM_RATE
    needed = texts_needed(false_alarm_rate)
    if changes and machine:
        raise InputError("--changes is calibrated on human texts alone, so it takes no --machine.")
    if not changes and out.is_dir() and any(out.iterdir()) and not (out / HEAD_CONFIG_FILE).is_file():
        raise InputError(f"{out} holds other files. Give a new folder, or a .json file, as --out.")
    humans = sample_corpus(read_references(human, "human", text_column, warn), limit)
    machines = sample_corpus(read_references(machine or [], "machine", text_column, warn), machine_limit or limit)
    if len(humans) < needed:
        raise CalibrationError(f"This false-alarm rate needs at least {needed} usable human texts; got {len(humans)}.")
    if changes:
        calibrate_changes(humans, out, false_alarm_rate, model, device)
        return
    folder = locate(model or DETECTOR_WEIGHTS)
    if (folder / HEAD_CONFIG_FILE).is_file():
        detector = ZeroShotDetector.from_pretrained(folder, device=device)
    elif not machines or out.suffix == ".json":
        raise InputError(f"{model} is a plain encoder. To make a detector of it, give --machine and a folder as --out.")
    else:
        encoder = StyleEncoder.from_pretrained(model, device=device)
        # The texts that place the centre are spent: their scores would not be like a new text's.
        spent, humans = _split_off(humans, spare=min(len(humans) - needed, len(humans) // 4))
        detector = ZeroShotDetector.from_encoder(encoder, spent, _split_off(machines, len(machines))[0])

    populations = {
        source: with_progress([row.text for row in humans if row.source == source], f"Scoring {source}")
        for source in dict.fromkeys(row.source for row in humans)
    }
    machine_texts = with_progress([row.own_text for row in machines], "Scoring machine texts")
    calibration = detector.calibrate(populations, machine_texts, false_alarm_rate)
    if out.suffix == ".json":
        calibration.save(out)
    else:
        _save_detector(detector, folder, out)
    print_table(
        [
            {
                "From words": band.min_words,
                "Human texts": len(calibration.band(band.min_words).human),
                "Threshold": calibration.band(band.min_words).threshold(false_alarm_rate),
            }
            for band in calibration.bands
        ]
    )
    warn(f"Saved. Use it with {'--calibration' if out.suffix == '.json' else '--model'} {out}")


def _split_off(rows: list["LabelledText"], spare: int) -> tuple[list[str], list["LabelledText"]]:
    """Some of the texts, to place a centre with, and the rows that are left."""
    if spare < 1:
        raise CalibrationError("A plain encoder needs a few more human texts than the rate does, to place its centre.")
    shuffled = random.Random(0).sample(rows, len(rows))
    count = min(spare, _CENTRE_TEXTS)
    return [row.own_text for row in shuffled[:count]], shuffled[count:]


def _save_detector(detector: "ZeroShotDetector", source: Path, out: Path) -> None:
    from ..report.model_card import write_model_card
    from ..training.record import copy_training_record

    detector.save_pretrained(out)
    copy_training_record(source, out)
    write_model_card(out)
