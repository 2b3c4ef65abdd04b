"""What a result needs of its calibration in order to be shown, also after that calibration is gone."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..calibration.binding import CALIBRATION_FILE
from ..calibration.conformal import conformal_threshold
from .calibration import Calibration
from .shipped import shipped_folder

# Shading starts above four in five human passages, so that ordinary writing stays white.
_SHADED_HUMAN_SHARE = 0.2


@dataclass(frozen=True)
class CalibrationSummary:
    hash: str
    weights_hash: str
    texts: int
    is_built_in: bool
    shaded_above: float

    @classmethod
    def of(cls, calibration: Calibration) -> "CalibrationSummary":
        name, folder, references = calibration.hash, shipped_folder(calibration.weights_hash), calibration.bands[0]
        is_built_in = folder is not None and _hash_in(folder) == name
        floor = conformal_threshold(references.human, _SHADED_HUMAN_SHARE)
        return cls(name, calibration.weights_hash, references.size, is_built_in, floor)

    @property
    def name(self) -> str:
        kind = "the built-in" if self.is_built_in else "a custom"
        return f"{kind} calibration {self.hash}, from {self.texts:,} human texts"


@cache
def _hash_in(folder: Path) -> str:
    return Calibration.load(folder / CALIBRATION_FILE).hash
