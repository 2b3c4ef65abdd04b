"""The DeepSVDD signal's files, and their loading into torch when something first asks for it."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..encoder.deferred import Deferred
from ..encoder.onnx.network import changed_weights

if TYPE_CHECKING:
    from .sphere import SphereSignal

HEAD_CONFIG_FILE = "head.json"
HEAD_FILE = "head.safetensors"


class DeferredWeights(Deferred["SphereSignal"]):
    """The originals of a compiled detector."""

    def __init__(self, folder: Path, device: str | None, expected_hash: str) -> None:
        def load() -> "SphereSignal":
            from .sphere import SphereSignal

            if (loaded := SphereSignal.load(folder, device)).fingerprint != expected_hash:
                raise changed_weights(folder)
            return loaded

        super().__init__(load, _state)

    def signal(self) -> "SphereSignal":
        return self.get()


def _state(signal: "SphereSignal") -> object:
    from ..encoder.weights import tensor_versions

    return signal.encoder.precision, signal.encoder.layers, tensor_versions(signal.tensors)
