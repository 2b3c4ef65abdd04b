"""Turn a loaded encoder into the parts that `runtime` runs, and try them against torch on a sample text."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from tokenizers import Tokenizer

from ..style_encoder import StyleEncoder
from .graph import Architecture, Graph, Linear, add_fp32, is_writable, write_encoder
from .quantising import Quantiser, largest_weight
from .runtime import (
    GRAPH_OUTPUT,
    GRAPH_PARTS,
    GRAPH_STYLE,
    TABLE_PART,
    TOKENIZER_PART,
    Session,
    TokenTable,
    layer_output,
)

# Building holds several copies of the weights. roberta-base has 124 million.
_MAX_PARAMETERS = 150_000_000
_TOLERANCE = 1e-3
# Below this gain, second looks in fp32 would use up what int8 saves.
_LEAST_SPEED_UP = 1.4


@dataclass(frozen=True)
class SampleReading:
    """One graph's reading of the sample."""

    vectors: np.ndarray
    seconds: float
    """Of CPU time, for a token of the median window."""


@dataclass(frozen=True)
class Export:
    parts: dict[str, bytes]
    trials: dict[str, SampleReading]

    @property
    def int8_is_faster(self) -> bool:
        return self.trials["fp32"].seconds > _LEAST_SPEED_UP * self.trials["int8"].seconds


def export(
    load: Callable[[], StyleEncoder], is_close: Callable[[np.ndarray, np.ndarray], bool] | None = None
) -> Export | None:
    """None for an encoder that the graph does not reproduce. `load` gives it in fp32 on the CPU.

    The encoder is loaded here, so that its memory is free again before the graphs are written. `is_close` judges
    the sample's vectors in fp32 and in int8. If it refuses, the layers that round worst stay in fp32.
    """
    windows = files(__package__).joinpath("sample.txt").read_text(encoding="utf-8").splitlines()
    encoder = load()
    if not _is_supported(encoder):
        return None
    checked = [windows[0], "Caf\u00e9 <s> [SEP] \u4f60"]
    expected = encoder.encode_windows(checked).numpy()
    model, parts = _take_apart(encoder)
    table = TokenTable(parts[TOKENIZER_PART], parts[TABLE_PART], encoder.dimensions)
    del encoder

    outputs = [GRAPH_OUTPUT, GRAPH_STYLE, *map(layer_output, range(max(model.pooled_layers)))]
    layers: list[str] = []

    def add_noted(graph: Graph, inputs: str, linear: Linear) -> str:
        layers.append(linear.name)
        return add_fp32(graph, inputs, linear)

    parts[GRAPH_PARTS["fp32"]] = write_encoder(model, add_noted).serialised([*outputs, *layers])
    session = Session(parts[GRAPH_PARTS["fp32"]])
    if not np.allclose([session.pool(table.pieces(window)) for window in checked], expected, atol=_TOLERANCE):
        return None
    pieces = [table.pieces(window)[0] for window in windows]
    exact, samples = _try(session, pieces, layers)
    del session
    quantiser = Quantiser(samples, largest_weight())
    for add_linear in (quantiser.add_int8, quantiser.add_mixed):
        parts[GRAPH_PARTS["int8"]] = write_encoder(model, add_linear).serialised(outputs)
        rounded = _try(Session(parts[GRAPH_PARTS["int8"]]), pieces)[0]
        if is_close is None or is_close(exact.vectors, rounded.vectors):
            break
    return Export(parts, {"fp32": exact, "int8": rounded})


def _is_supported(encoder: StyleEncoder) -> bool:
    return (
        is_writable(encoder.model.config)
        and encoder.tokenizer.is_fast
        and encoder.model.num_parameters() <= _MAX_PARAMETERS
    )


def _take_apart(encoder: StyleEncoder) -> tuple[Architecture, dict[str, bytes]]:
    tokenizer = Tokenizer.from_str(encoder.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(encoder.max_tokens, direction=encoder.tokenizer.truncation_side)
    tensors = {name: tensor.numpy() for name, tensor in encoder.inference_model().state_dict().items()}
    table = tensors.pop("embeddings.word_embeddings.weight").astype("<f4", copy=False)
    config = encoder.model.config
    model = Architecture.of(config, tensors, encoder.layers or [config.num_hidden_layers])
    return model, {TOKENIZER_PART: tokenizer.to_str().encode(), TABLE_PART: table.tobytes()}


def _try(
    session: Session, pieces: Sequence[np.ndarray], layers: Sequence[str] = ()
) -> tuple[SampleReading, dict[str, np.ndarray]]:
    """And what each of the layers read."""
    outputs, seconds = [], []
    for piece in pieces:
        start = time.thread_time()
        outputs.append(session.run(piece, [GRAPH_OUTPUT, *layers]))
        seconds.append((time.thread_time() - start) / len(piece))
    totals, *read = zip(*outputs, strict=True)
    vectors = np.stack([total / len(piece) for total, piece in zip(totals, pieces, strict=True)])
    return SampleReading(vectors, float(np.median(seconds))), {
        name: np.concatenate(rows) for name, rows in zip(layers, read, strict=True)
    }
