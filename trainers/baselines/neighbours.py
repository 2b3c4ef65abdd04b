"""Nearest-neighbour detection over any embedder (LUSR paper, appendix C)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .embedders import Embedder

_QUERIES_AT_ONCE = 256


def machine_shares(queries: np.ndarray, known: np.ndarray, is_machine: np.ndarray, most: int) -> np.ndarray:
    """For each query, the share of machine texts among its nearest 1, 2, ... `most` known ones, by cosine."""
    most = min(most, len(known))
    shares = []
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        distances = -queries[start : start + _QUERIES_AT_ONCE] @ known.T
        near = distances.argpartition(most - 1, axis=1)[:, :most]
        ordered = np.take_along_axis(near, np.take_along_axis(distances, near, axis=1).argsort(axis=1), axis=1)
        shares.append(is_machine[ordered].cumsum(axis=1) / np.arange(1, most + 1))
    return np.concatenate(shares)


@dataclass(frozen=True)
class NeighbourScorer:
    embedder: Embedder
    known: np.ndarray
    is_machine: np.ndarray
    neighbours: int

    def score(self, texts: Sequence[str]) -> list[float]:
        return machine_shares(self.embedder.encode(texts), self.known, self.is_machine, self.neighbours)[:, -1].tolist()
