"""Keep texts' style vectors on disk, so that fitting and measuring embed each text once."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lusr_core.locations import STYLE_WEIGHTS
from lusr_core.models.batching import encoding_groups
from lusr_core.models.pool import EncoderPool

from .writer_baseline import Encode


def cached_encoder(cache: Path, weights: str | Path = STYLE_WEIGHTS) -> Encode:
    encoder = EncoderPool().fastest(weights)
    folder = cache / encoder.weights_hash
    folder.mkdir(parents=True, exist_ok=True)

    def path(text: str) -> Path:
        return folder / f"{hashlib.sha256(text.encode()).hexdigest()}.npy"

    def encode(texts: Sequence[str]) -> np.ndarray:
        for group in encoding_groups((text for text in texts if not path(text).is_file()), encoder):
            for text, vector in zip(group, encoder.encode(group), strict=True):
                np.save(path(text), vector)
        return np.stack([np.load(path(text)) for text in texts])

    return encode
