"""A detector's weights, compiled for ONNX Runtime on first use and then read from the cache without torch."""

import hashlib
import threading
from collections import OrderedDict
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load, save

from ..encoder.config import ADAPTER_FILE, BACKBONE_FOLDER, ENCODER_FILE, EncoderConfig, Precision
from ..encoder.host import cpu_kind, has_cuda
from ..encoder.onnx.cache import CacheEntry, Parts, cache_key
from ..encoder.onnx.runtime import GRAPH_PARTS, RUNTIME_VERSION, TABLE_PART, TOKENIZER_PART, Session, TokenTable
from ..errors import WeightsError
from .sphere_weights import HEAD_CONFIG_FILE, HEAD_FILE

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder

# Raise this whenever a build would give other parts: for a new graph, quantiser or sample text.
_VERSION = 1
_SUMMARY_PART, _HEAD_PART = "summary.json", "head.safetensors"
# Below this gain, or past this error as a share of the scores' spread, second looks would use up what int8 saves.
_LEAST_SPEED_UP = 1.4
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
        self._entry = entry
        self._head = load(entry.read(_HEAD_PART))
        self._table = TokenTable(entry.read(TOKENIZER_PART), entry.read(TABLE_PART), len(self._head["offset"]))
        self._sessions: dict[str, Session] = {}
        self._scores: OrderedDict[tuple[str, bytes], float] = OrderedDict()
        self._loading, self._remembering = threading.Lock(), threading.Lock()
        self._session(self.precision)

    @classmethod
    def open(cls, folder: Path) -> Self | None:
        """None for weights that need torch."""
        key = _key(folder)

        def build() -> Parts:
            parts = _compile(folder)
            if _key(folder) != key:  # a lost part is built again, perhaps days later
                raise WeightsError(f"The weights in {folder} have changed since they were opened.")
            return parts

        entry = CacheEntry(key, build)
        summary = _Summary.model_validate_json(entry.read(_SUMMARY_PART))
        return cls(entry, summary.weights_hash, summary.int8_error) if summary.weights_hash else None

    def score(self, window: str, precision: str) -> float:
        """Recent scores are kept, so another tab or rate reads a text for free. The text itself is not kept."""
        key = precision, hashlib.blake2b(window.encode(errors="surrogatepass"), digest_size=16).digest()
        if (score := self._scores.get(key)) is None:
            score = _closeness(self._head, self._session(precision).pool(self._table.pieces(window)))
            with self._remembering:
                self._scores[key] = score
                if len(self._scores) > _REMEMBERED_WINDOWS:
                    self._scores.popitem(last=False)
        return score

    def _session(self, precision: str) -> Session:
        if precision not in self._sessions:
            with self._loading:
                if precision not in self._sessions:
                    self._sessions[precision] = Session(self._entry.read(GRAPH_PARTS[precision]))
        return self._sessions[precision]


def prefers_compiled(device: str | None, precision: Precision | None) -> bool:
    """On a CPU, unless a precision was asked for: that is a request for torch."""
    return precision is None and (device == "cpu" or (device is None and not has_cuda()))


def _key(folder: Path) -> str:
    """A hub backbone is known by its digest in the encoder's file. One in a folder may have been replaced."""
    files = [folder / name for name in (ENCODER_FILE, ADAPTER_FILE, HEAD_CONFIG_FILE, HEAD_FILE)]
    files += sorted(folder.glob("whitening.safetensors"))
    backbones = [folder / BACKBONE_FOLDER, Path(EncoderConfig.load(folder / ENCODER_FILE).backbone)]
    files += next((sorted(each.iterdir()) for each in backbones if each.is_dir()), [])
    return cache_key(filter(Path.is_file, files), str(_VERSION), cpu_kind(), RUNTIME_VERSION)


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
        return {_SUMMARY_PART: _Summary().model_dump_json().encode()}
    exact, rounded = exported.trials["fp32"], exported.trials["int8"]
    scores = np.array([[_closeness(head, vector) for vector in trial.vectors] for trial in (exact, rounded)])
    error = float(np.sqrt(np.square(scores[1] - scores[0]).mean()))
    if exact.seconds > _LEAST_SPEED_UP * rounded.seconds and error <= _MAX_RELATIVE_ERROR * scores[0].std():
        summary.int8_error = error
    return {**exported.parts, _HEAD_PART: save(head), _SUMMARY_PART: summary.model_dump_json().encode()}
