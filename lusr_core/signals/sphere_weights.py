"""The DeepSVDD signal's files, and their loading into torch when something first asks for it."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import WeightsError

if TYPE_CHECKING:
    from .sphere import SphereSignal

HEAD_CONFIG_FILE = "head.json"
HEAD_FILE = "head.safetensors"


class DeferredWeights:
    """The originals of a compiled detector."""

    def __init__(self, folder: Path, device: str | None, expected_hash: str) -> None:
        self._folder, self._device, self._expected_hash = folder, device, expected_hash
        self._loaded: SphereSignal | None = None
        self._as_loaded: object = None
        self._lock = threading.Lock()

    def signal(self) -> "SphereSignal":
        from .sphere import SphereSignal

        with self._lock:
            if self._loaded is None:
                loaded = SphereSignal.load(self._folder, self._device)
                if loaded.fingerprint != self._expected_hash:
                    raise WeightsError(f"The weights in {self._folder} have changed since they were opened.")
                self._as_loaded, self._loaded = _state(loaded), loaded
            return self._loaded

    @property
    def changed(self) -> bool:
        """Whether a caller has trained, edited or moved them, so that the compiled copy no longer stands for them."""
        return self._loaded is not None and _state(self._loaded) != self._as_loaded


def _state(signal: "SphereSignal") -> object:
    from ..encoder.weights import tensor_versions

    return signal.encoder.precision, signal.encoder.layers, tensor_versions(signal.tensors)
