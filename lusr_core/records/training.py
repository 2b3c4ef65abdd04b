"""What a run leaves beside its weights, for the model card."""

import shutil
from pathlib import Path
from typing import Any

from ..storage import StoredModel

TRAINING_FILE = "training.json"
FITTING_FILE = "fitting.json"
WHITENING_RECORD_FILE = "whitening.json"


class TrainingRecord(StoredModel):
    FORMAT = "lusr-training-record"

    recipe: dict[str, Any]
    hardware: str
    minutes: float
    steps: int
    best_step: int
    validation: list[dict[str, float]]
    sources: dict[str, int]


class FittingRecord(StoredModel):
    """Of a detector that is fitted and calibrated in one go, without steps."""

    FORMAT = "lusr-fitting-record"

    recipe: dict[str, Any]
    minutes: float
    sources: dict[str, int]


class WhiteningRecord(StoredModel):
    FORMAT = "lusr-whitening-record"
    VERSION = 2

    strength: float
    sources: dict[str, int]
    by_author: bool = False
    """Whether it is the projection that tells authors, and any generators, apart."""


def copy_training_record(source: Path, out: Path) -> None:
    """Weights made from others keep their record."""
    for name in (TRAINING_FILE, FITTING_FILE):
        if (source / name).is_file():
            shutil.copyfile(source / name, out / name)
