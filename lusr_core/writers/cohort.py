"""What many other writers teach: which directions tell people apart, and which styles are too common to count."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import WeightsError
from ..models.arrays import digest, read_arrays, write_arrays

COHORT_FILE = "cohort.safetensors"

_NEAREST = 40


@dataclass(frozen=True)
class Cohort:
    vectors: np.ndarray
    """Their style vectors, as `project` gives them."""
    centre: np.ndarray
    matrix: np.ndarray
    machine_axis: np.ndarray
    """From people toward generators, among style vectors. Its length is the weight that a move along it has."""
    genre_axes: np.ndarray
    """The directions in which letter habits differ most between genres, as orthonormal rows."""

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = read_arrays(path)
        if set(arrays) != {field.name for field in fields(cls)}:
            raise WeightsError(f"{path} does not hold a writer baseline's cohort.")
        return cls(**{name: array.astype(np.float32) for name, array in arrays.items()})

    def save(self, path: Path) -> None:
        write_arrays(path, self._arrays)

    @property
    def hash(self) -> str:
        return digest(self._arrays.values())

    @property
    def _arrays(self) -> dict[str, np.ndarray]:
        return {name: array.astype(np.float16) for name, array in vars(self).items()}

    def project(self, styles: np.ndarray) -> np.ndarray:
        """Style vectors lean toward what tells generators apart. These unit vectors lean toward people."""
        moved = (styles - self.centre) @ self.matrix
        return moved / np.linalg.norm(moved, axis=1, keepdims=True)

    def without_genre(self, habits: np.ndarray) -> np.ndarray:
        """Two strangers are alike in letter habits if both are typical of one genre. These unit vectors are not."""
        rest = habits - habits @ self.genre_axes.T @ self.genre_axes
        return rest / np.linalg.norm(rest, axis=1, keepdims=True)

    def commonness(self, styles: np.ndarray) -> np.ndarray:
        """For each row, its mean cosine to the nearest of the cohort."""
        return np.sort(self.project(styles) @ self.vectors.T, axis=1)[:, -_NEAREST:].mean(axis=1)


def genre_axes(genres: Iterable[np.ndarray], count: int) -> np.ndarray:
    """From the letter habits of each genre's texts."""
    return np.linalg.svd(np.stack([own.mean(axis=0) for own in genres]), full_matrices=False).Vh[:count]


def drift(leanings: np.ndarray) -> float:
    """What is taken from the first text's likeness to the others, for how much more it leans toward machines."""
    return float(leanings[0] - leanings[1:].mean())


def discount(first: np.ndarray, second: np.ndarray) -> float:
    """What is taken from the likeness of two sides, given the commonness of each one's texts."""
    return float(first.mean() + second.mean()) / 2
