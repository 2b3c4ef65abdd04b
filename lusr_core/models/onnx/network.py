"""The one runner of LUSR's networks on a CPU. A graph is compiled on first use, and then read from the cache."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from tokenizers import Tokenizer

from ...progress import report
from ..arrays import as_float32
from ..cache import CacheEntry
from ..checkpoint import TABLE, Checkpoint
from ..config import Precision
from ..host import cpu_kind, has_cuda, thread_count
from .runtime import GRAPH_OUTPUT, RUNTIME_VERSION, Session

# Raise this whenever a build would give another graph: for a new writer, quantiser or sample text.
_VERSION = 4
_GRAPH_PART = "graph.onnx"

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
IsClose = Callable[[np.ndarray, np.ndarray], bool]
"""Whether a sample text's vectors in int8, which come second, can stand for those in fp32."""


def prefers_compiled(device: str | None, precision: Precision | None) -> bool:
    """On a CPU, unless a precision was asked for: that is a request for torch."""
    return precision is None and (device == "cpu" or (device is None and not has_cuda()))


def for_windows(tokenizer: Tokenizer, max_tokens: int) -> Tokenizer:
    """Set to give unpadded rows, with the rest of a long window in its overflow."""
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    tokenizer.encode_special_tokens = True  # "<s>" in an essay is three characters
    return tokenizer


class Network:
    """Reads one unpadded row of tokens at a time, on any number of threads.

    Args:
        checkpoint: The weights.
        rounding: The hash of the model that wants int8, and its test. Without it, the network stays in fp32.
        max_tokens: A longer window is read in pieces. By default, the backbone's limit.
    """

    def __init__(
        self, checkpoint: Checkpoint, rounding: tuple[str, IsClose] | None = None, max_tokens: int | None = None
    ) -> None:
        self.checkpoint, self.max_tokens = checkpoint, min(checkpoint.max_tokens, max_tokens or checkpoint.max_tokens)
        self.tokenizer = for_windows(checkpoint.tokenizer(), self.max_tokens)
        self._table, self._loading = checkpoint.pretrained[TABLE], threading.Lock()
        rounded = self._graph(*rounding) if rounding else b""
        self._sessions = {"int8": Session(rounded)} if rounded else {"fp32": Session(self._graph())}
        (self.precision,) = self._sessions
        self.name = f"ONNX Runtime, cpu, {self.precision}"

    def pieces(self, window: str) -> list[list[int]]:
        """Its token ids, in several rows if it is past the limit."""
        encoded = self.tokenizer.encode(window)
        return [piece.ids for piece in (encoded, *encoded.overflowing)]

    def bare_ids(self, text: str) -> list[int]:
        """Whole, and with no special tokens."""
        encoded = self.tokenizer.encode(text, add_special_tokens=False)
        return [token for piece in (encoded, *encoded.overflowing) for token in piece.ids]

    def run(self, ids: Sequence[int], outputs: Sequence[str], precision: str | None = None) -> list[np.ndarray]:
        if precision == "fp32" and precision not in self._sessions:
            with self._loading:
                self._sessions[precision] = self._sessions.get(precision) or Session(self._graph())
        return self._sessions[precision or self.precision].run(self._embedded(ids), outputs)

    def pool(self, window: str) -> np.ndarray:
        """The mean state of a window's tokens."""
        pieces = self.pieces(window)
        return np.sum([self.run(ids, [GRAPH_OUTPUT])[0] for ids in pieces], axis=0) / sum(map(len, pieces))

    def _embedded(self, ids: Sequence[int]) -> np.ndarray:
        return as_float32(self._table[list(ids)])

    def _graph(self, rounded_for: str = "", is_close: IsClose | None = None) -> Path | bytes:
        """Empty if int8 is asked for, and is not worth using."""

        def build() -> dict[str, bytes]:
            from . import compiling  # onnx takes a third of a second to import

            if is_close is None:
                return {_GRAPH_PART: compiling.exact_graph(self.checkpoint)}
            sample = [self._embedded(self.pieces(window)[0]) for window in compiling.sample_windows()]
            return {_GRAPH_PART: compiling.rounded_graph(self.checkpoint, sample, is_close)}

        key = self.checkpoint.key(_VERSION, RUNTIME_VERSION, rounded_for, cpu_kind() if is_close else "")
        return CacheEntry(key, build).file(_GRAPH_PART)  # a session would keep bytes, and copy them


def on_every_core(work: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """In order. Each call has its own threads, and stays only a little ahead, so that it can be paused."""
    threads = thread_count()
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(items), 16 * threads):
            for done, outcome in enumerate(pool.map(work, items[first : first + 16 * threads]), first + 1):
                report(done / len(items))
                yield outcome
