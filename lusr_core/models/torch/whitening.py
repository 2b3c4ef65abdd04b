"""Centre style vectors on human text, and shrink the directions in which that text varies most."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch

from ..config import WHITENING_FILE
from .weights import read_tensors, write_tensors


@dataclass(frozen=True)
class Whitening:
    mean: torch.Tensor
    matrix: torch.Tensor

    @classmethod
    def fit(cls, vectors: torch.Tensor, strength: float) -> Self:
        """Strength 0 only centres, and 1 whitens.

        The mean variance is added to every direction's own, or those that the sample barely spans would drown the rest.
        """
        variances, axes = torch.linalg.eigh(vectors.double().T.cov())
        gains = (1 + variances / variances.mean()) ** (-strength / 2)
        return cls(vectors.mean(dim=0), ((axes * gains) @ axes.T).float())

    def __call__(self, vectors: torch.Tensor) -> torch.Tensor:
        return (vectors - self.mean) @ self.matrix

    def save(self, folder: Path) -> None:
        write_tensors(folder / WHITENING_FILE, {"mean": self.mean, "matrix": self.matrix})

    @classmethod
    def load(cls, folder: Path, dimensions: int) -> Self:
        expected = {"mean": torch.empty(dimensions), "matrix": torch.empty(dimensions, dimensions)}
        return cls(**read_tensors(folder / WHITENING_FILE, expected))
