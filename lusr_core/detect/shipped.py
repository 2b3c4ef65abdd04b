"""The detectors that come with LUSR. A calibration that was made with any of them keeps working, on those weights."""

import json
import shutil
import threading
from functools import cache
from pathlib import Path

from ..calibration.binding import CALIBRATION_FILE
from ..encoder.config import ADAPTER_FILE, ENCODER_FILE, Precision
from ..locations import DETECTOR_WEIGHTS, SENTENCE_WEIGHTS
from ..signals.fusion import FAST_FOLDER
from ..signals.interface import Signal
from .loading import load_signal


class ShippedSignals:
    """Loads each when it is first needed."""

    def __init__(self, device: str | None = None, precision: Precision | None = None) -> None:
        self._device, self._precision = device, precision
        self._loaded: dict[Path, Signal] = {}
        self._lock = threading.Lock()

    def signal(self, folder: Path) -> Signal:
        with self._lock:
            if folder not in self._loaded:
                self._loaded[folder] = load_signal(folder, self._device, self._precision)
            return self._loaded[folder]

    @property
    def edited(self) -> Signal | None:
        """The DeepSVDD signal, if a caller has taken its encoder or head and changed them."""
        sphere = self._loaded.get(DETECTOR_WEIGHTS)
        return sphere if sphere and shipped_folder(sphere.fingerprint) != DETECTOR_WEIGHTS else None


def copy_shipped_encoder(folder: Path) -> None:
    """A saved detector's folder also opens as an encoder, for `lusr match --model` and the like."""
    for name in (ENCODER_FILE, ADAPTER_FILE):
        shutil.copyfile(DETECTOR_WEIGHTS / name, folder / name)


def shipped_folder(weights_hash: str) -> Path | None:
    """Where the shipped weights with this hash lie."""
    folders = (SENTENCE_WEIGHTS, DETECTOR_WEIGHTS, SENTENCE_WEIGHTS / FAST_FOLDER)
    return next((folder for folder in folders if _weights_hash(folder) == weights_hash), None)


@cache
def _weights_hash(folder: Path) -> str:
    return json.loads((folder / CALIBRATION_FILE).read_bytes())["weights_hash"]
