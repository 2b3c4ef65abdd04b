"""How much multiplying a model needs for some texts, and how much this CPU can do in a second."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from lusr_core.models.host import thread_count
from lusr_core.models.hub import locate
from lusr_core.models.onnx.graph import Graph
from lusr_core.models.onnx.runtime import GRAPH_INPUT, GRAPH_OUTPUT, Session

_SIZE = 1536
_REPEATS, _TRIES = 4, 5


def operations(model: str, texts: Sequence[str], predicts_tokens: bool) -> int:
    """Two for each weight of a linear layer and each token. Attention, padding and second readings are not counted."""
    folder = locate(model)
    with safe_open(folder / "model.safetensors", "numpy") as tensors:
        shapes = {name: tensors.get_slice(name).get_shape() for name in tensors.keys()}  # noqa: SIM118
    # A small language model's head is its embedding table.
    weights = sum(
        math.prod(shape) for name, shape in shapes.items() if len(shape) == 2 and (predicts_tokens or ".layer." in name)
    )
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return 2 * weights * sum(len(tokenizer.encode(text).ids) for text in texts)


def peak_rates() -> dict[str, float]:
    """Operations a second on all threads, for large square matrices. In fp32, the better of two libraries."""
    square = np.random.default_rng(0).standard_normal((_SIZE, _SIZE), dtype=np.float32)

    def on_runtime(operator: str, *constants: np.ndarray) -> float:
        graph = Graph()
        graph.add(operator, GRAPH_INPUT, *constants, name=GRAPH_OUTPUT)
        session = Session(graph.serialised([GRAPH_OUTPUT]))
        return _best_rate(lambda _: session.run(square), thread_count())

    return {
        "fp32": max(on_runtime("MatMul", square), _best_rate(lambda _: square @ square, callers=1)),
        "int8": on_runtime("DynamicQuantizeMatMul", (10 * square).astype(np.int8), np.ones(1, np.float32)),
    }


def _best_rate(multiply: Callable[[int], object], callers: int) -> float:
    seconds = []
    with ThreadPoolExecutor(callers) as pool:
        for _ in range(_TRIES):
            start = time.perf_counter()
            list(pool.map(multiply, range(_REPEATS * callers)))
            seconds.append(time.perf_counter() - start)
    return 2 * _SIZE**3 * _REPEATS * callers / min(seconds)
