"""Style vectors from ONNX Runtime, as `StyleEncoder.encode` gives them from torch."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load, save

from ..prepared import PreparedDocument
from .batching import windows_of
from .deferred import Deferred
from .onnx.cache import CacheEntry, Parts
from .onnx.network import SUMMARY_PART, CompiledNetwork, changed_weights, compiled_entry, on_every_core

if TYPE_CHECKING:
    from .style_encoder import StyleEncoder

_WHITENING_PART = "whitening.safetensors"
# Between the sample's vectors in int8 and in fp32, on average.
_LEAST_COSINE = 0.995


class _Summary(BaseModel):
    weights_hash: str | None = None
    """None if these weights cannot be compiled, which is remembered too."""
    dimensions: int = 0
    precision: str = "fp32"


class CompiledEncoder:
    """It stands for a `StyleEncoder`, which takes over if a caller fetches it and changes it."""

    device = "cpu"

    def __init__(self, entry: CacheEntry, summary: _Summary, original: Deferred["StyleEncoder"]) -> None:
        self.original, self.dimensions, self.precision = original, summary.dimensions, summary.precision
        self._weights_hash, self._whitening = str(summary.weights_hash), load(entry.read(_WHITENING_PART))
        self._network = CompiledNetwork(entry, summary.dimensions)
        self._session = self._network.session(summary.precision)

    @classmethod
    def open(cls, folder: Path, load_original: Callable[[], "StyleEncoder"]) -> Self | None:
        """None for weights that need torch."""
        entry = compiled_entry(folder, (), _compile)
        summary = _Summary.model_validate_json(entry.read(SUMMARY_PART))

        def unchanged() -> "StyleEncoder":
            if (encoder := load_original()).weights_hash != summary.weights_hash:
                raise changed_weights(folder)
            return encoder

        return cls(entry, summary, Deferred(unchanged, lambda own: own.state)) if summary.weights_hash else None

    @property
    def weights_hash(self) -> str:
        return self.original.get().weights_hash if self.original.changed else self._weights_hash

    def encode(
        self, texts: str | Sequence[str | PreparedDocument], on_batch: Callable[[float], None] | None = None
    ) -> np.ndarray:
        if self.original.changed:
            return self.original.get().encode(texts, on_batch)
        if isinstance(texts, str):
            return self.encode([texts], on_batch)[0]
        documents = windows_of(texts)
        pooled = on_every_core(self._pool, [window.text for windows in documents for window in windows], on_batch)
        means = [np.average(list(islice(pooled, len(own))), 0, [window.words for window in own]) for own in documents]
        return _finished(self._whitening, np.array(means, np.float32).reshape(-1, self.dimensions))

    def _pool(self, window: str) -> np.ndarray:
        return self._session.pool(self._network.table.pieces(window))


class HoldsEncoder:
    """For a model that reads with either kind of encoder."""

    embedder: "StyleEncoder | CompiledEncoder"
    """What gives the vectors."""

    @property
    def encoder(self) -> "StyleEncoder":
        """The encoder in torch, which loads when this is first read. Once it is edited, it gives the vectors."""
        return self.embedder.original.get() if isinstance(self.embedder, CompiledEncoder) else self.embedder

    @encoder.setter
    def encoder(self, encoder: "StyleEncoder") -> None:
        self.embedder = encoder


def _finished(whitening: dict[str, np.ndarray], pooled: np.ndarray) -> np.ndarray:
    """einsum keeps BLAS from starting threads beside ours."""
    vectors = np.einsum("ni,ij->nj", pooled - whitening["mean"], whitening["matrix"]) if whitening else pooled
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)


def _compile(folder: Path) -> Parts:
    from .onnx.export import export
    from .style_encoder import StyleEncoder

    summary, whitening = _Summary(), dict[str, np.ndarray]()

    def load_encoder() -> StyleEncoder:
        encoder = StyleEncoder.from_pretrained(folder, device="cpu", precision="fp32")
        summary.weights_hash, summary.dimensions = encoder.weights_hash, encoder.dimensions
        if encoder.whitening:
            whitening.update(mean=encoder.whitening.mean.numpy(), matrix=encoder.whitening.matrix.numpy())
        return encoder

    def is_close(exact: np.ndarray, rounded: np.ndarray) -> bool:
        return bool((_finished(whitening, exact) * _finished(whitening, rounded)).sum(axis=1).mean() >= _LEAST_COSINE)

    if (exported := export(load_encoder, is_close)) is None:
        return {SUMMARY_PART: _Summary().model_dump_json().encode()}
    if exported.int8_is_faster and is_close(exported.trials["fp32"].vectors, exported.trials["int8"].vectors):
        summary.precision = "int8"
    return {**exported.parts, _WHITENING_PART: save(whitening), SUMMARY_PART: summary.model_dump_json().encode()}
