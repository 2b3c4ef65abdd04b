"""Load identical encoder weights once, for all the models that read with them."""

import copy
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from .cache import cache_key
from .compiled import CompiledEncoder
from .config import ADAPTER_FILE, BACKBONE_FOLDER, ENCODER_FILE, EncoderConfig, Precision, asked_precision
from .hub import locate
from .onnx.network import prefers_compiled
from .stored_encoder import StoredEncoder

if TYPE_CHECKING:
    from .torch.style_encoder import StyleEncoder

    Encoder = StyleEncoder | CompiledEncoder

LOADING = threading.RLock()
"""One model at a time: transformers changes torch's global state while it loads."""


class EncoderPool:
    """Its encoders share one network wherever their folders hold the same one, so they are not for training."""

    def __init__(self, device: str | None = None, precision: Precision | None = None) -> None:
        self._device, self._precision = device, precision
        self._loaded: dict[str, StyleEncoder] = {}
        self._compiled: dict[Path, CompiledEncoder | None] = {}

    @property
    def compiles(self) -> bool:
        """Whether its device and precision call for ONNX Runtime."""
        return prefers_compiled(self._device, asked_precision(self._precision))

    def fastest(self, name_or_folder: str | Path) -> "Encoder":
        """As `load`, but on ONNX Runtime for LUSR weights on a CPU."""
        folder = locate(name_or_folder).resolve()
        if folder not in self._compiled and self.compiles:
            stored = StoredEncoder.open(folder)
            self._compiled[folder] = CompiledEncoder(stored) if stored else None
        return self._compiled.get(folder) or self.load(name_or_folder)

    def load(self, name_or_folder: str | Path) -> "StyleEncoder":
        """An encoder for the weights in `name_or_folder`, with its own whitening and a network that may be shared."""
        from .torch.style_encoder import StyleEncoder
        from .torch.whitening import Whitening

        folder = locate(name_or_folder)
        config = EncoderConfig.load(folder / ENCODER_FILE) if (folder / ENCODER_FILE).is_file() else None
        key = _network_key(folder, config) if config else str(folder.resolve())
        with LOADING:
            if key not in self._loaded:
                first = StyleEncoder.from_pretrained(name_or_folder, device=self._device, precision=self._precision)
                first.inference_model()  # built now, so that the copies share it and the first text does not wait
                self._loaded[key] = first
        encoder = copy.copy(self._loaded[key])
        encoder.whitening = Whitening.load(folder, encoder.dimensions) if config and config.whitened else None
        return encoder


def _network_key(folder: Path, config: EncoderConfig) -> str:
    """Whitening comes after the network, so it may differ."""
    files = [folder / ADAPTER_FILE, *sorted(folder.glob(f"{BACKBONE_FOLDER}/*"))]
    return cache_key(filter(Path.is_file, files), config.model_dump_json(exclude={"whitened"}))
