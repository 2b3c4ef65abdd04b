"""Linear layers in int8. A few of RoBERTa's channels and tokens are far larger than the rest, and one scale for a
whole input would round the others away.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .graph import Graph, Linear, add_fp32
from .runtime import GRAPH_INPUT, GRAPH_OUTPUT, Session

_LEAST = 1e-6


@dataclass(frozen=True)
class Quantiser:
    samples: Mapping[str, np.ndarray]
    """What each layer reads of a sample text, in fp32: one row a token."""
    largest: int
    """The largest integer weight."""

    def add_int8(self, graph: Graph, inputs: str, linear: Linear) -> str:
        sample = self.samples[linear.name]
        mean = sample.mean(axis=0)
        if linear.after_gelu:  # a full stop can be twenty times as large as a word, so each token gets its own scale
            integers, scales = self._rounded(linear.weight)
            size = graph.add("Max", graph.add("ReduceMax", inputs, axes=[1]), np.ones(1, np.float32))
            levelled = graph.add("Mul", inputs, graph.add("Reciprocal", size))
            product = graph.add("Mul", graph.add("DynamicQuantizeMatMul", levelled, integers, scales), size)
            return graph.add("Add", product, linear.bias + _times(mean, linear.weight - integers * scales))
        # Each channel is centred, and shares its range with its weights, as in SmoothQuant (Xiao et al. 2023).
        reach, strength = np.abs(sample - mean).max(axis=0), np.sqrt(np.square(linear.weight).mean(axis=1))
        spread = np.sqrt(np.maximum(reach, _LEAST) / np.maximum(strength, _LEAST))
        spread = np.maximum(spread / np.median(spread), 0.5)  # a channel that the sample left quiet may not always be
        integers, scales = self._rounded(linear.weight * spread[:, None])
        levelled = graph.add("Mul", graph.add("Sub", inputs, mean), 1 / spread)
        bias = linear.bias + _times(mean, linear.weight)
        return graph.add("DynamicQuantizeMatMul", levelled, integers, scales, "", bias)

    def add_mixed(self, graph: Graph, inputs: str, linear: Linear) -> str:
        return (add_fp32 if linear.after_gelu else self.add_int8)(graph, inputs, linear)

    def _rounded(self, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scales = np.maximum(np.abs(weight).max(axis=0), _LEAST) / self.largest
        return np.round(weight / scales).astype(np.int8), scales


def largest_weight() -> int:
    """127, or 63 on a CPU that adds pairs of products in 16 bits, as x86 does without VNNI: more would overflow."""
    graph, size = Graph(), 64
    weights = np.full((size, size), 127, np.int8)
    graph.add("DynamicQuantizeMatMul", GRAPH_INPUT, weights, np.ones(1, np.float32), name=GRAPH_OUTPUT)
    (product,) = Session(graph.serialised([GRAPH_OUTPUT])).run(np.ones((size, size), np.float32))
    return 127 if np.allclose(product, 127 * size) else 63


def _times(row: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Without BLAS, whose rounding depends on its threads: every build must give the same graph."""
    return np.einsum("i,ij->j", row, matrix)
