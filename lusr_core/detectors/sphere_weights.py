"""A zero-shot detector's encoder and head in torch, loaded only when something asks for them."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from ..encoder.config import Precision
from ..errors import WeightsError

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder
    from .sphere import SphereHead

HEAD_CONFIG_FILE = "head.json"
HEAD_FILE = "head.safetensors"


def load_weights(folder: Path, device: str | None, precision: Precision | None) -> tuple["StyleEncoder", "SphereHead"]:
    from ..encoder.style_encoder import StyleEncoder
    from .sphere import SphereHead

    encoder = StyleEncoder.from_pretrained(folder, device=device, precision=precision)
    return encoder, SphereHead.load(folder, encoder.dimensions, encoder.weights_hash)


def weights_hash(encoder: "StyleEncoder", head: "SphereHead") -> str:
    from ..encoder.weights import digest

    return digest([*encoder.parameters(), *head.state_dict().values()])


class DeferredWeights:
    """The originals of a compiled detector. Its copies share them."""

    def __init__(self, folder: Path, device: str | None, expected_hash: str) -> None:
        self._folder, self._device, self._expected_hash = folder, device, expected_hash
        self._loaded: tuple[StyleEncoder, SphereHead] | None = None
        self._as_loaded: object = None
        self._lock = threading.Lock()

    def get(self) -> tuple["StyleEncoder", "SphereHead"]:
        with self._lock:
            if self._loaded is None:
                loaded = load_weights(self._folder, self._device, None)
                if weights_hash(*loaded) != self._expected_hash:
                    raise WeightsError(f"The weights in {self._folder} have changed since they were opened.")
                self._as_loaded, self._loaded = _state(*loaded), loaded
            return self._loaded

    @property
    def changed(self) -> bool:
        """Whether a caller has trained, edited or moved them, so that the compiled copy no longer stands for them."""
        return self._loaded is not None and _state(*self._loaded) != self._as_loaded


def _state(encoder: "StyleEncoder", head: "SphereHead") -> object:
    tensors = [*encoder.parameters(), *head.parameters(), *head.buffers()]
    return encoder.precision, encoder.layers, [(each.data_ptr(), each._version) for each in tensors]
