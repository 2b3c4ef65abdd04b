"""Which signal a folder of weights holds, and what runs it."""

from pathlib import Path

from ..errors import WeightsError
from ..extras import require
from ..models.config import Precision, asked_precision
from ..models.onnx.network import prefers_compiled
from ..models.stored_encoder import StoredEncoder
from ..signals.compiled import CompiledSphere
from ..signals.fusion import FAST_FOLDER, FUSION_FILE, FusedSignal, NgramSignal
from ..signals.interface import Signal
from ..signals.ngram_experts import NGRAM_CONFIG_FILE, NgramExperts
from ..signals.sphere_files import HEAD_CONFIG_FILE, HEAD_FILE

SIGNAL_FILES = (FUSION_FILE, NGRAM_CONFIG_FILE, HEAD_CONFIG_FILE)
"""Each says which kind of signal its folder holds."""


def holds_signal(folder: Path) -> bool:
    return any((folder / name).is_file() for name in SIGNAL_FILES)


def fast_folder(folder: Path) -> Path:
    """Where a detector keeps its cheap signals, with their own calibration."""
    for place in (folder / FAST_FOLDER, folder):
        if (place / NGRAM_CONFIG_FILE).is_file():
            return place
    raise WeightsError(f"The detector in {folder} has no n-gram experts, so it has no fast mode.")


def load_signal(folder: Path, device: str | None = None, precision: Precision | None = None) -> Signal:
    """The signal in `folder`. ONNX Runtime runs it if the `device` is a CPU and no `precision` is asked for."""
    if not holds_signal(folder):
        raise WeightsError(
            f"{folder} has no detector head. To make a detector from a plain encoder, run "
            "`lusr calibrate HUMAN --machine MACHINE --model ENCODER --out FOLDER`."
        )
    precision = asked_precision(precision)
    if (folder / FUSION_FILE).is_file():
        return FusedSignal.load(folder, device, precision)
    if (folder / NGRAM_CONFIG_FILE).is_file():
        return NgramSignal(NgramExperts.load(folder))
    if prefers_compiled(device, precision) and (stored := StoredEncoder.open(folder, (HEAD_CONFIG_FILE, HEAD_FILE))):
        return CompiledSphere(stored)

    require("torch")
    from ..signals.sphere import SphereSignal

    signal = SphereSignal.load(folder, device, precision)
    signal.encoder.inference_model()  # built now, so that the first text does not wait for it
    return signal
