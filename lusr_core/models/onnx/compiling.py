"""Compile a checkpoint into a graph: exactly, or in int8 if a sample text shows that to be quick and close."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from ..checkpoint import Checkpoint
from .graph import AddLinear, Architecture, Graph, Linear, add_fp32, write_encoder
from .quantising import Quantiser, largest_weight
from .runtime import GRAPH_OUTPUT, GRAPH_STYLE, Session, layer_output

# Below this gain, int8 is not worth its error.
_LEAST_SPEED_UP = 1.4


@dataclass(frozen=True)
class _Trial:
    vectors: np.ndarray
    seconds: float
    """Of CPU time, for a token of the median window."""
    inputs: dict[str, np.ndarray]
    """What each linear layer read."""


def sample_windows() -> list[str]:
    return files(__package__).joinpath("sample.txt").read_text(encoding="utf-8").splitlines()


def exact_graph(checkpoint: Checkpoint) -> bytes:
    return _written(_architecture(checkpoint), add_fp32)


def rounded_graph(
    checkpoint: Checkpoint, sample: Sequence[np.ndarray], is_close: Callable[[np.ndarray, np.ndarray], bool]
) -> bytes:
    """If `is_close` refuses, the layers that round worst stay in fp32. Empty if that fails too, or is slow."""
    model, layers = _architecture(checkpoint), list[str]()

    def add_noted(graph: Graph, inputs: str, linear: Linear) -> str:
        layers.append(linear.name)
        return add_fp32(graph, inputs, linear)

    exact = _try(Session(_written(model, add_noted, layers)), sample, layers)
    quantiser = Quantiser(exact.inputs, largest_weight())
    for add_linear in (quantiser.add_int8, quantiser.add_mixed):
        graph = _written(model, add_linear)
        rounded = _try(Session(graph), sample)
        if is_close(exact.vectors, rounded.vectors):
            return graph if exact.seconds > _LEAST_SPEED_UP * rounded.seconds else b""
    return b""


def _architecture(checkpoint: Checkpoint) -> Architecture:
    config = checkpoint.config
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    heads, epsilon = config["num_attention_heads"], config["layer_norm_eps"]
    return Architecture(checkpoint.merged(), heads, epsilon, first_position, checkpoint.layers)


def _written(model: Architecture, add_linear: AddLinear, more_outputs: Sequence[str] = ()) -> bytes:
    graph, states = write_encoder(model, add_linear), map(layer_output, range(max(model.pooled_layers) + 1))
    return graph.serialised([GRAPH_OUTPUT, GRAPH_STYLE, *states, *more_outputs])


def _try(session: Session, pieces: Sequence[np.ndarray], layers: Sequence[str] = ()) -> _Trial:
    outputs, seconds = [], []
    for piece in pieces:
        start = time.thread_time()
        outputs.append(session.run(piece, [GRAPH_OUTPUT, *layers]))
        seconds.append((time.thread_time() - start) / len(piece))
    totals, *read = zip(*outputs, strict=True)
    vectors = np.stack([total / len(piece) for total, piece in zip(totals, pieces, strict=True)])
    inputs = {name: np.concatenate(rows) for name, rows in zip(layers, read, strict=True)}
    return _Trial(vectors, float(np.median(seconds)), inputs)
