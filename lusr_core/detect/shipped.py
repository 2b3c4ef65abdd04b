"""Which of the detectors that come with LUSR a hash names."""

import json
from functools import cache
from pathlib import Path

from ..calibration.binding import CALIBRATION_FILE
from ..locations import DETECTOR_WEIGHTS, SENTENCE_WEIGHTS
from ..signals.fusion import FAST_FOLDER


def shipped_folder(weights_hash: str) -> Path | None:
    """Where the shipped weights with this hash lie."""
    folders = (SENTENCE_WEIGHTS, DETECTOR_WEIGHTS, SENTENCE_WEIGHTS / FAST_FOLDER)
    return next((folder for folder in folders if _weights_hash(folder) == weights_hash), None)


@cache
def _weights_hash(folder: Path) -> str:
    return json.loads((folder / CALIBRATION_FILE).read_bytes())["weights_hash"]
