"""Run an exported encoder on ONNX Runtime, without torch."""

from collections.abc import Sequence
from mmap import mmap

import numpy as np
import onnxruntime  # type: ignore[import-untyped, unused-ignore]
from tokenizers import Tokenizer

RUNTIME_VERSION: str = onnxruntime.__version__
TOKENIZER_PART = "tokenizer.json"
TABLE_PART = "embeddings.bin"
GRAPH_PARTS = {"fp32": "fp32.onnx", "int8": "int8.onnx"}
GRAPH_INPUT, GRAPH_OUTPUT = "tokens", "total"
GRAPH_STYLE = "style"
"""Each token's state, averaged over the pooled layers."""


def layer_output(layer: int) -> str:
    """The name of the tokens' states after a layer. 0 is the embedding."""
    return f"layer{layer}"


class TokenTable:
    """From a window to its tokens' embeddings. The table is kept out of the graphs, so that they share it."""

    def __init__(self, tokenizer: bytes, table: bytes | mmap, dimensions: int) -> None:
        self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.encode_special_tokens = True  # "<s>" in an essay is three characters
        self._table = np.frombuffer(table, dtype="<f4").reshape(-1, dimensions)

    def pieces(self, window: str) -> list[np.ndarray]:
        """Several, if the window is past the model's limit."""
        return list(map(self.embedded, self.ids(window)))

    def ids(self, window: str) -> list[list[int]]:
        encoded = self._tokenizer.encode(window)
        return [piece.ids for piece in (encoded, *encoded.overflowing)]

    def bare_ids(self, text: str) -> list[int]:
        """Whole, and with no special tokens."""
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        return [token for piece in (encoded, *encoded.overflowing) for token in piece.ids]

    def embedded(self, ids: list[int]) -> np.ndarray:
        return self._table[ids]


class Session:
    """Each run reads one piece on one thread: there is no padding, and no neighbour to share an int8 scale with."""

    def __init__(self, graph: bytes) -> None:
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

    def pool(self, pieces: Sequence[np.ndarray]) -> np.ndarray:
        """The mean state of a window's tokens."""
        return np.sum([self.run(piece)[0] for piece in pieces], axis=0) / sum(map(len, pieces))
