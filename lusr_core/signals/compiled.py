"""A detector's weights, compiled for ONNX Runtime on first use and then read from the cache without torch."""

import hashlib
import threading
from collections import OrderedDict
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load, save

from ..encoder.onnx.cache import CacheEntry, Parts
from ..encoder.onnx.network import SUMMARY_PART, CompiledNetwork, compiled_entry
from ..encoder.onnx.network import prefers_compiled as prefers_compiled
from .sphere_weights import HEAD_CONFIG_FILE, HEAD_FILE

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder

_HEAD_PART = "head.safetensors"
# Past this error, as a share of the scores' spread, second looks would use up what int8 saves.
_MAX_RELATIVE_ERROR = 0.1
_REMEMBERED_WINDOWS = 20_000


class _Summary(BaseModel):
    weights_hash: str | None = None
    """None if these weights cannot be compiled, which is remembered too."""
    int8_error: float | None = None


class CompiledDetector:
    """Scores single windows, on any number of threads."""

    def __init__(self, entry: CacheEntry, weights_hash: str, int8_error: float | None) -> None:
        self.weights_hash = weights_hash
        self.int8_error = int8_error
        """The root mean square by which int8 moves the sample's scores. None where int8 is not worth using."""
        self.precision = "fp32" if int8_error is None else "int8"
        self._head = load(entry.read(_HEAD_PART))
        self._network = CompiledNetwork(entry, len(self._head["offset"]))
        self._scores: OrderedDict[tuple[str, bytes], float] = OrderedDict()
        self._remembering = threading.Lock()
        self._network.session(self.precision)

    @classmethod
    def open(cls, folder: Path) -> Self | None:
        """None for weights that need torch."""
        entry = compiled_entry(folder, (HEAD_CONFIG_FILE, HEAD_FILE), _compile)
        summary = _Summary.model_validate_json(entry.read(SUMMARY_PART))
        return cls(entry, summary.weights_hash, summary.int8_error) if summary.weights_hash else None

    def score(self, window: str, precision: str) -> float:
        """Recent scores are kept, so another tab or rate reads a text for free. The text itself is not kept."""
        key = precision, hashlib.blake2b(window.encode(errors="surrogatepass"), digest_size=16).digest()
        if (score := self._scores.get(key)) is None:
            score = _closeness(self._head, self._network.session(precision).pool(self._network.table.pieces(window)))
            with self._remembering:
                self._scores[key] = score
                if len(self._scores) > _REMEMBERED_WINDOWS:
                    self._scores.popitem(last=False)
        return score


def _closeness(head: dict[str, np.ndarray], pooled: np.ndarray) -> float:
    """`SphereHead`'s score. einsum keeps BLAS from starting threads beside ours."""
    with np.errstate(all="ignore"):  # the caller reports a score that is not a number
        point = (pooled - head["offset"]) / head["scale"]
        if "project.weight" in head:
            point = np.einsum("ij,j->i", head["project.weight"], point)
        return float(1 - np.linalg.norm(point / np.linalg.norm(point) - head["centre"]) / 2)


def _compile(folder: Path) -> Parts:
    from ..encoder.onnx.export import export
    from .sphere import SphereSignal

    summary, head = _Summary(), {}

    def load_encoder() -> "StyleEncoder":
        signal = SphereSignal.load(folder, "cpu", "fp32")
        summary.weights_hash = signal.fingerprint
        head.update({name: tensor.numpy() for name, tensor in signal.head.state_dict().items()})
        return signal.encoder

    if (exported := export(load_encoder)) is None:
        return {SUMMARY_PART: _Summary().model_dump_json().encode()}
    exact, rounded = exported.trials["fp32"], exported.trials["int8"]
    scores = np.array([[_closeness(head, vector) for vector in trial.vectors] for trial in (exact, rounded)])
    error = float(np.sqrt(np.square(scores[1] - scores[0]).mean()))
    if exported.int8_is_faster and error <= _MAX_RELATIVE_ERROR * scores[0].std():
        summary.int8_error = error
    return {**exported.parts, _HEAD_PART: save(head), SUMMARY_PART: summary.model_dump_json().encode()}
