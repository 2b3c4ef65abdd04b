"""Style vectors from ONNX Runtime, as `StyleEncoder.encode` gives them from torch."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import WeightsError
from ..prepared import PreparedDocument
from .batching import windows_of
from .checkpoint import Checkpoint
from .hub import locate
from .onnx.network import Network, on_every_core
from .onnx.runtime import layer_output
from .stored_encoder import StoredEncoder
from .weight_folders import ENCODER_PARTS, weight_folder

# Between the sample's vectors in int8 and in fp32, on average.
_LEAST_COSINE = 0.995


class CompiledEncoder:
    """It reads in int8 where that is quick and close, unless it must be `exact`."""

    device = "cpu"

    def __init__(self, stored: StoredEncoder, *, exact: bool = False) -> None:
        self._stored, self.weights_hash, self.dimensions = stored, stored.weights_hash, stored.checkpoint.dimensions
        self.network = Network(stored.checkpoint, None if exact else (self.weights_hash, self._is_close))
        self.precision = self.network.precision

    def encode(self, texts: str | Sequence[str | PreparedDocument]) -> np.ndarray:
        if isinstance(texts, str):
            return self.encode([texts])[0]
        return self._finished(_document_means(self.network.pool, texts, self.dimensions))

    def layer_means(self, sentences: Sequence[str]) -> np.ndarray:
        network, outputs = self.network, list(map(layer_output, range(max(self.network.checkpoint.layers) + 1)))

        def read(sentence: str) -> np.ndarray:
            return np.hstack([network.run(ids, outputs) for ids in network.pieces(sentence)]).mean(axis=1)

        return np.stack(list(on_every_core(read, sentences)), axis=1)

    def save_pretrained(self, folder: str | Path) -> None:
        with weight_folder(folder, *ENCODER_PARTS).writing() as new:
            self._stored.copy_to(new)

    def _finished(self, pooled: np.ndarray) -> np.ndarray:
        """einsum keeps BLAS from starting threads beside ours."""
        own = self._stored.whitening
        return unit(np.einsum("ni,ij->nj", pooled - own["mean"], own["matrix"]) if own else pooled)

    def _is_close(self, exact: np.ndarray, rounded: np.ndarray) -> bool:
        return bool((self._finished(exact) * self._finished(rounded)).sum(axis=1).mean() >= _LEAST_COSINE)


class MeaningEncoder:
    """A sentence-transformers model that pools by the mean and then scales to unit length, as MiniLM does."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.network = Network(checkpoint)

    @classmethod
    def open(cls, name: str) -> Self:
        if not (checkpoint := Checkpoint.of_backbone(locate(name))):
            raise WeightsError(f"The copy of {name} is not a whole BERT model. Delete it, so that it downloads again.")
        return cls(checkpoint)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        network = self.network
        return unit(_document_means(lambda window: unit(network.pool(window)), texts, network.checkpoint.dimensions))


def _document_means(
    read: Callable[[str], np.ndarray],
    texts: Sequence[str | PreparedDocument],
    dimensions: int,
) -> np.ndarray:
    """Of each text's windows, weighted by words."""
    documents = windows_of(texts)
    pooled = on_every_core(read, [window.text for windows in documents for window in windows])
    means = [np.average(list(islice(pooled, len(own))), 0, [window.words for window in own]) for own in documents]
    return np.array(means, np.float32).reshape(-1, dimensions)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
