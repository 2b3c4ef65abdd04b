"""Keep texts' style vectors on disk, so that fitting and measuring embed each text once."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..encoder.pool import EncoderPool
from ..locations import STYLE_WEIGHTS
from .writer_baseline import Encode


def cached_encoder(cache: Path, weights: str | Path = STYLE_WEIGHTS) -> Encode:
    encoder = EncoderPool().fastest(weights)
    folder = cache / encoder.weights_hash
    folder.mkdir(parents=True, exist_ok=True)

    def vector(text: str) -> np.ndarray:
        path = folder / f"{hashlib.sha256(text.encode()).hexdigest()}.npy"
        if not path.is_file():
            np.save(path, encoder.encode(text))
        return np.load(path)

    def encode(texts: Sequence[str]) -> np.ndarray:
        return np.stack(list(map(vector, texts)))

    return encode
