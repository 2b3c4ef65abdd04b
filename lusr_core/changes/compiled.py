"""The change model on ONNX Runtime and NumPy, compiled on first use and then read from the cache without torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load, save

from ..encoder.onnx.cache import CacheEntry, Parts
from ..encoder.onnx.network import SUMMARY_PART, CompiledNetwork, compiled_entry, on_every_core
from ..encoder.onnx.runtime import GRAPH_STYLE, layer_output
from ..text.habits import content_stems, count_habits
from ..text.normalise import normalise
from .layout import (
    CHANGE_CONFIG_FILE,
    CHANGE_FILE,
    COMMON_TOKENS,
    OPENING_TOKENS,
    marked_tokens,
    overlapping_readings,
    overlapping_windows,
    shortened,
)
from .numpy_head import window_odds
from .stretch_weights import StretchWeights

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder

_HEAD_PART = "head.safetensors"
# Of the sample's vectors, as a share of their spread. The margin for a second reading was measured below this.
_MAX_RELATIVE_ERROR = 0.1


class _Readings(BaseModel):
    first_token: int
    separator: int
    room: int


class _Summary(BaseModel):
    weights_hash: str | None = None
    """None if these weights cannot be compiled, which is remembered too."""
    depth: int = 0
    pan_threshold: float = 0.5
    precision: str = "fp32"
    readings: _Readings | None = None
    """None if each sentence is read alone."""
    stretches: StretchWeights | None = None


class CompiledChanges:
    def __init__(self, entry: CacheEntry, summary: _Summary) -> None:
        self.weights_hash, self.precision = str(summary.weights_hash), summary.precision
        self.pan_threshold, self.stretches, self._readings = summary.pan_threshold, summary.stretches, summary.readings
        self._outputs = [GRAPH_STYLE, layer_output(summary.depth // 3), layer_output(summary.depth - 1)]
        self._head = load(entry.read(_HEAD_PART))
        self._network = CompiledNetwork(entry, self._head["offset"].shape[1])
        self._network.session(self.precision)

    @classmethod
    def open(cls, folder: Path) -> Self | None:
        """None for weights that need torch."""
        entry = compiled_entry(folder, (CHANGE_CONFIG_FILE, CHANGE_FILE), _compile)
        summary = _Summary.model_validate_json(entry.read(SUMMARY_PART))
        return cls(entry, summary) if summary.weights_hash else None

    def odds(
        self, sentences: Sequence[str], is_pan: bool, precision: str, on_batch: Callable[[float], None] | None = None
    ) -> np.ndarray:
        """The log-odds of a new author at each gap."""
        vectors = (self._in_context if self._readings else self._alone)(sentences, precision, on_batch)
        habits, stems = np.array(list(map(count_habits, sentences)), np.float32), list(map(content_stems, sentences))
        with np.errstate(all="ignore"):  # the caller reports odds that are not a number
            return np.concatenate(
                [
                    window_odds(self._head, vectors[window], habits[window], stems[window], is_pan)[kept]
                    for window, kept in overlapping_windows(len(sentences))
                ]
            )

    def _alone(self, sentences: Sequence[str], precision: str, on_batch: Callable[[float], None] | None) -> np.ndarray:
        """As `sentence_vectors` does."""
        table, session = self._network.table, self._network.session(precision)

        def read(sentence: str) -> np.ndarray:
            pieces = table.ids(shortened(normalise(sentence)))
            states = [np.array(session.run(table.embedded(ids), self._outputs)) for ids in pieces]
            return _pooled(np.hstack(list(map(_token_weights, pieces))), np.hstack(states)).astype(np.float16)

        distinct = list(dict.fromkeys(sentences))
        vectors = dict(zip(distinct, on_every_core(read, distinct, on_batch), strict=True))
        return np.stack([vectors[sentence] for sentence in sentences])

    def _in_context(
        self, sentences: Sequence[str], precision: str, on_batch: Callable[[float], None] | None
    ) -> np.ndarray:
        """As `vectors_in_context` does."""
        table, session, layout = self._network.table, self._network.session(precision), self._readings
        assert layout
        tokens = [
            marked_tokens(table.bare_ids(f" {shortened(text)}"), layout.separator, layout.room) for text in sentences
        ]

        def read(reading: tuple[range, range]) -> list[np.ndarray]:
            among, kept = reading
            ids = [layout.first_token, *(token for index in among for token in tokens[index])]
            style, subject = session.run(table.embedded(ids), self._outputs[:2])
            ends = np.cumsum([len(tokens[index]) for index in among])
            states = np.split(np.stack([style, subject, style])[:, 1:], ends, axis=1)
            return [_pooled(_token_weights(tokens[index]), states[index - among.start]) for index in kept]

        readings = overlapping_readings(list(map(len, tokens)), layout.room)
        return np.stack([vectors for own in on_every_core(read, readings, on_batch) for vectors in own])


def _token_weights(ids: list[int]) -> np.ndarray:
    """Views x tokens."""
    rarity = np.log((np.array(ids) / COMMON_TOKENS).clip(1.01))
    return np.array([np.ones(len(ids)), rarity, np.arange(len(ids)) <= OPENING_TOKENS], np.float32)


def _pooled(weights: np.ndarray, states: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("vt,vtd->vd", weights, states) / weights.sum(axis=1, keepdims=True))


def _compile(folder: Path) -> Parts:
    from ..encoder.onnx.export import export
    from ..encoder.style_encoder import StyleEncoder
    from .in_context import markers
    from .torch_model import TorchChanges

    summary, head = _Summary(), {}

    def load_encoder() -> "StyleEncoder":
        model = TorchChanges.load(folder, StyleEncoder.from_pretrained(folder, device="cpu", precision="fp32"))
        summary.weights_hash, summary.pan_threshold = model.weights_hash, model.pan_threshold
        summary.depth = model.encoder.model.config.num_hidden_layers
        summary.stretches = model.stretches
        if model.head.in_context:
            first_token, separator = markers(model.encoder)
            summary.readings = _Readings(
                first_token=first_token, separator=separator, room=model.encoder.max_tokens - 1
            )
        head.update({name: tensor.numpy() for name, tensor in model.head.state_dict().items()})
        return model.encoder

    if (exported := export(load_encoder)) is None:
        return {SUMMARY_PART: _Summary().model_dump_json().encode()}
    exact, rounded = (exported.trials[name].vectors / head["scale"][0] for name in ("fp32", "int8"))
    if exported.int8_is_faster and np.sqrt(np.square(rounded - exact).mean()) <= _MAX_RELATIVE_ERROR:
        summary.precision = "int8"
    return {**exported.parts, _HEAD_PART: save(head), SUMMARY_PART: summary.model_dump_json().encode()}
