"""Vectors as points in two or three dimensions. The same vectors always give the same points."""

import threading
from functools import cache
from typing import Any
from unittest.mock import patch

import numpy as np

FEWEST_FOR_UMAP = 12

_NEIGHBOURS = 15
_EPOCHS = 200
_SEED = 0
# numba's default thread pool aborts the process when two threads enter it.
_UMAP_LOCK = threading.Lock()


def pca(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """Axes that too few points cannot span stay at zero."""
    from sklearn.decomposition import PCA

    points = np.zeros((len(vectors), dimensions))
    spanned = min(dimensions, len(np.unique(vectors, axis=0)) - 1, vectors.shape[1])
    if spanned > 0:
        points[:, :spanned] = PCA(spanned, svd_solver="full").fit_transform(vectors)
    return points


@cache
def _umap_class() -> Any:
    """Compiling takes a minute or more, and UMAP asks numba to keep little of it. Here numba is told to keep all."""
    import numba

    compile_function = numba.njit

    def keeping(*arguments: Any, **options: Any) -> Any:
        return compile_function(*arguments, **(options | {"cache": True}))

    with patch.object(numba, "njit", keeping):
        from umap import UMAP

    return UMAP


def umap(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """PCA for a handful of points, which have no neighbourhoods to keep."""
    if len(vectors) < FEWEST_FOR_UMAP:
        return pca(vectors, dimensions)
    with _UMAP_LOCK:
        neighbours = min(_NEIGHBOURS, len(vectors) - 1)
        model = _umap_class()(
            n_neighbors=neighbours,
            n_components=dimensions,
            metric="cosine",
            n_epochs=_EPOCHS,
            random_state=_SEED,
            n_jobs=1,
            compatibility_layout=True,
        )
        return np.asarray(model.fit_transform(vectors), dtype=float)
