"""`lusr calibrate --changes`: thresholds for the style-change model."""

import random
from pathlib import Path

from ..calibration.conformal import texts_needed
from ..changes.calibration import DEFAULT_BOUNDARY_RATE, ChangeCalibration
from ..changes.detector import StyleChangeDetector
from ..changes.head import CHANGE_CONFIG_FILE
from ..datasets.corpus import sample_corpus
from ..datasets.references import check_enough, read_references
from ..datasets.rows import grouped
from ..datasets.splices import LONG_WORDS, long_documents
from ..errors import CalibrationError
from ..locations import CHANGE_WEIGHTS
from ..models.hub import locate
from ..models.weight_folders import CARD_PARTS, CHANGE_PARTS, weight_folder
from ..records.training import copy_training_record
from ..report.model_card import write_change_card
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
    join_authors: bool = False,
) -> None:
    rate = DEFAULT_BOUNDARY_RATE if false_alarm_rate is None else false_alarm_rate
    whole = weight_folder(out, *CHANGE_PARTS, *CARD_PARTS, marks=[CHANGE_CONFIG_FILE])
    (ChangeCalibration.output(out) if out.suffix == ".json" else whole).check()
    references = read_references(paths, "human", text_column, warn)
    humans = sample_corpus(references, limit)
    check_enough(humans, rate)
    long = long_documents((row.author, row.text) for row in references if row.author) if join_authors else []
    long = random.Random(0).sample(long, len(long))[:limit]
    if join_authors and len(long) < texts_needed(rate):
        raise CalibrationError(
            f"--join-authors needs {texts_needed(rate)} documents of {LONG_WORDS:,} words at this rate, and the texts "
            f"that name an author make {len(long)}."
        )
    detector = StyleChangeDetector.from_pretrained(model, device=device)
    populations = {
        source: with_progress([row.text for row in rows], f"Reading {source}")
        for source, rows in grouped(humans, lambda row: row.source).items()
    }
    calibration = detector.calibrate(
        populations, rate, long=with_progress(long, "Reading long documents") if long else ()
    )
    if out.suffix == ".json":
        calibration.save(out)
    else:
        with whole.writing() as new:
            detector.save_pretrained(new)
            copy_training_record(locate(model or CHANGE_WEIGHTS), new)
            write_change_card(new, detector.weights_hash, out)
    print_table([{"Sentences": each, "Threshold": calibration.threshold(each - 1, rate)} for each in _LENGTHS_SHOWN])
    warn(f"Saved. Use it with lusr changes {'--calibration' if out.suffix == '.json' else '--model'} {out}")
