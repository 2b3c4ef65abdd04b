"""Style vectors of many unrelated writers. A likeness counts for less in a style that many of them share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ..encoder.arrays import digest, read_arrays, write_arrays

COHORT_FILE = "cohort.safetensors"

_NEAREST = 40


@dataclass(frozen=True)
class Cohort:
    vectors: np.ndarray

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(read_arrays(path)["vectors"].astype(np.float32))

    def save(self, path: Path) -> None:
        write_arrays(path, {"vectors": self.vectors.astype(np.float16)})

    @property
    def hash(self) -> str:
        return digest([self.vectors.astype(np.float16)])

    def commonness(self, styles: np.ndarray) -> np.ndarray:
        """For each row, its mean cosine to the nearest of the cohort."""
        return np.sort(styles @ self.vectors.T, axis=1)[:, -_NEAREST:].mean(axis=1)


def discount(first: np.ndarray, second: np.ndarray) -> float:
    """What is taken from the likeness of two sides, given the commonness of each one's texts."""
    return float(first.mean() + second.mean()) / 2
