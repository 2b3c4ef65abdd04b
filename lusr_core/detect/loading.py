"""Which signal a folder of weights holds, and what runs it."""

from contextlib import suppress
from pathlib import Path

from ..calibration.binding import bound_calibration, load_calibration
from ..encoder.config import ENCODER_FILE, Precision, asked_precision
from ..errors import CalibrationError, WeightsError
from ..signals.compiled import CompiledDetector, prefers_compiled
from ..signals.interface import Signal
from ..signals.sphere_weights import HEAD_CONFIG_FILE, DeferredWeights
from .calibration import Calibration
from .fast_path import FastPath


def load_signal(folder: Path, device: str | None = None, precision: Precision | None = None) -> Signal:
    """The signal in `folder`. ONNX Runtime runs it if the `device` is a CPU and no `precision` is asked for."""
    if not (folder / HEAD_CONFIG_FILE).is_file():
        raise WeightsError(
            f"{folder} has no detector head. To make a detector from a plain encoder, run "
            "`lusr calibrate HUMAN --machine MACHINE --model ENCODER --out FOLDER`."
        )
    precision = asked_precision(precision)
    if prefers_compiled(device, precision) and (fast := _open_fast_path(folder.resolve(), device)):
        return fast

    from ..signals.sphere import SphereSignal

    signal = SphereSignal.load(folder, device, precision)
    signal.encoder.inference_model()  # built now, so that the first text does not wait for it
    return signal


def _open_fast_path(folder: Path, device: str | None) -> FastPath | None:
    """Weights without a calibration of their own stay on torch: nothing says which of their scores are close calls."""
    with suppress(CalibrationError):
        own = load_calibration(Calibration, folder, None)
        if own and (folder / ENCODER_FILE).is_file() and (model := CompiledDetector.open(folder)):
            originals = DeferredWeights(folder, device, model.weights_hash)
            return FastPath(model, bound_calibration(own, model.weights_hash), originals)
    return None
