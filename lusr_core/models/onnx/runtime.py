"""Run an exported encoder on ONNX Runtime, without torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped, unused-ignore]

RUNTIME_VERSION: str = onnxruntime.__version__
GRAPH_INPUT, GRAPH_OUTPUT = "tokens", "total"
GRAPH_STYLE = "style"
"""Each token's state, averaged over the pooled layers."""


def layer_output(layer: int) -> str:
    """The name of the tokens' states after a layer. 0 is the embedding."""
    return f"layer{layer}"


class Session:
    """Each run reads one piece on one thread: there is no padding, and no neighbour to share an int8 scale with."""

    def __init__(self, graph: Path | bytes) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length
        options.log_severity_level = 3
        # On a CPU the fused kernel takes five times as long as the two that it replaces.
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def run(self, piece: np.ndarray, outputs: Sequence[str] = (GRAPH_OUTPUT,)) -> list[np.ndarray]:
        return self._session.run(outputs, {GRAPH_INPUT: piece})
