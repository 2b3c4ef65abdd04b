"""`lusr calibrate --changes`: thresholds for the style-change model."""

from pathlib import Path

from ..detectors.change_head import CHANGE_CONFIG_FILE
from ..detectors.style_change import StyleChangeDetector
from ..encoder.hub import locate
from ..errors import InputError
from ..evaluation.corpus import LabelledText
from ..evaluation.selection import grouped
from ..locations import CHANGE_WEIGHTS
from ..report.model_card import write_change_card
from ..training.record import copy_training_record
from .output import print_table, warn, with_progress

_LENGTHS_SHOWN = (10, 30, 100, 1000)


def calibrate_changes(
    humans: list[LabelledText], out: Path, rate: float, model: str | None, device: str | None
) -> None:
    if out.is_dir() and any(out.iterdir()) and not (out / CHANGE_CONFIG_FILE).is_file():
        raise InputError(f"{out} holds other files. Give a new folder, or a .json file, as --out.")
    detector = StyleChangeDetector.from_pretrained(model, device=device)
    populations = {
        source: with_progress([row.text for row in rows], f"Reading {source}")
        for source, rows in grouped(humans, lambda row: row.source).items()
    }
    calibration = detector.calibrate(populations, rate)
    if out.suffix == ".json":
        calibration.save(out)
    else:
        detector.save_pretrained(out)
        copy_training_record(locate(model or CHANGE_WEIGHTS), out)
        write_change_card(out, detector.weights_hash)
    print_table([{"Sentences": each, "Threshold": calibration.threshold(each - 1, rate)} for each in _LENGTHS_SHOWN])
    warn(f"Saved. Use it with lusr changes {'--calibration' if out.suffix == '.json' else '--model'} {out}")
