"""The weights of the second stage for prose, which weighs the head's odds with comparisons of long stretches."""

import hashlib
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator


class _Numbers(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Layer(_Numbers):
    weights: list[list[float]]
    """Inputs x outputs."""
    biases: list[float]

    @model_validator(mode="after")
    def _is_a_matrix(self) -> Self:
        if {len(row) for row in self.weights} != {len(self.biases)}:
            raise ValueError("a layer needs one weight for each input and bias")
        return self

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(np.einsum("ni,ij->nj", rows, np.array(self.weights)) + self.biases)


class StretchWeights(_Numbers):
    readers_hash: str
    """Of the shipped models whose readings are compared."""
    hidden: Layer
    output: Layer
    likeness: Layer
    """From `likeness_features` to the log-odds that two segments are by one hand."""
    alike_above: float

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def odds(self, features: np.ndarray) -> np.ndarray:
        return self.output(self.hidden(features).clip(0))[:, 0]


def with_stretches(weights_hash: str, stretches: StretchWeights | None) -> str:
    """The hash of a whole model, from that of its encoder and head."""
    return hashlib.sha256((weights_hash + stretches.hash).encode()).hexdigest()[:16] if stretches else weights_hash
