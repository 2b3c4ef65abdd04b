"""Load identical encoder weights once, for all the models that read with them."""

import copy
from pathlib import Path

from .config import ADAPTER_FILE, BACKBONE_FOLDER, ENCODER_FILE, EncoderConfig, Precision
from .hub import locate
from .onnx.cache import cache_key
from .style_encoder import StyleEncoder
from .whitening import Whitening


class EncoderPool:
    """Its encoders share one network wherever their folders hold the same one, so they are not for training."""

    def __init__(self, device: str | None = None, precision: Precision | None = None) -> None:
        self._device, self._precision = device, precision
        self._loaded: dict[str, StyleEncoder] = {}

    def load(self, name_or_folder: str | Path) -> StyleEncoder:
        """An encoder for the weights in `name_or_folder`, with its own whitening and a network that may be shared."""
        folder = locate(name_or_folder)
        config = EncoderConfig.load(folder / ENCODER_FILE) if (folder / ENCODER_FILE).is_file() else None
        key = _network_key(folder, config) if config else str(folder.resolve())
        if key not in self._loaded:
            first = StyleEncoder.from_pretrained(name_or_folder, device=self._device, precision=self._precision)
            first.inference_model()  # built now, so that the copies share it and the first text does not wait for it
            self._loaded[key] = first
        encoder = copy.copy(self._loaded[key])
        encoder.whitening = Whitening.load(folder, encoder.dimensions) if config and config.whitened else None
        return encoder


def _network_key(folder: Path, config: EncoderConfig) -> str:
    """Whitening comes after the network, so it may differ."""
    files = [folder / ADAPTER_FILE, *sorted(folder.glob(f"{BACKBONE_FOLDER}/*"))]
    return cache_key(filter(Path.is_file, files), config.model_dump_json(exclude={"whitened"}))
