"""`lusr calibrate --changes`: thresholds for the style-change model."""

from pathlib import Path

from ..changes.calibration import DEFAULT_BOUNDARY_RATE
from ..changes.detector import StyleChangeDetector
from ..changes.head import CHANGE_CONFIG_FILE
from ..datasets.corpus import sample_corpus
from ..datasets.references import check_enough, read_references
from ..datasets.rows import grouped
from ..encoder.hub import locate
from ..locations import CHANGE_WEIGHTS
from ..report.model_card import write_change_card
from ..training.record import copy_training_record
from .options import OR_JSON, check_out_folder
from .output import print_table, warn, with_progress

_LENGTHS_SHOWN = (10, 30, 100, 1000)


def calibrate_changes(
    paths: list[Path],
    out: Path,
    false_alarm_rate: float | None,
    limit: int | None,
    text_column: str | None,
    model: str | None,
    device: str | None,
) -> None:
    rate = DEFAULT_BOUNDARY_RATE if false_alarm_rate is None else false_alarm_rate
    check_out_folder(out, CHANGE_CONFIG_FILE, OR_JSON)
    humans = sample_corpus(read_references(paths, "human", text_column, warn), limit)
    check_enough(humans, rate)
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
