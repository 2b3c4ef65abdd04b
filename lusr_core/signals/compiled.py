"""The DeepSVDD signal on ONNX Runtime. It stays in fp32, since int8 would move texts across its threshold."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..models.arrays import read_arrays
from ..models.compiled import CompiledEncoder
from ..models.onnx.network import on_every_core
from ..models.stored_encoder import StoredEncoder
from ..prepared import PreparedDocument
from .interface import Passage, scored_passages
from .sphere_files import HEAD_FILE, HeadConfig


class CompiledSphere:
    def __init__(self, stored: StoredEncoder) -> None:
        self._stored, width = stored, stored.checkpoint.dimensions
        projection = HeadConfig.for_encoder(stored.folder, stored.weights_hash).projection
        shapes: dict[str, tuple[int, ...]] = {"offset": (width,), "scale": (width,), "centre": (projection or width,)}
        shapes |= {"project.weight": (projection, width)} if projection else {}
        self._head, self.encoder = read_arrays(stored.folder / HEAD_FILE, shapes), CompiledEncoder(stored, exact=True)
        self.fingerprint, self.back_end = stored.checkpoint.digest(*self._head.values()), self.encoder.network.name

    def save_pretrained(self, folder: Path) -> None:
        self._stored.copy_to(folder)

    def score(self, documents: Iterable[PreparedDocument]) -> Iterator[list[Passage]]:
        for document in documents:
            scores = on_every_core(self._closeness, [window.text for window in document.own_windows])
            yield scored_passages(document.text, document.own_windows, scores)

    def _closeness(self, window: str) -> float:
        """`SphereHead`'s score. einsum keeps BLAS from starting threads beside ours."""
        head = self._head
        with np.errstate(all="ignore"):  # the caller reports a score that is not a number
            point = (self.encoder.network.pool(window) - head["offset"]) / head["scale"]
            if "project.weight" in head:
                point = np.einsum("ij,j->i", head["project.weight"], point)
            return float(1 - np.linalg.norm(point / np.linalg.norm(point) - head["centre"]) / 2)
