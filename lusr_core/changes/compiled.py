"""The change model on ONNX Runtime and NumPy."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import WeightsError
from ..models.arrays import read_arrays
from ..models.onnx.network import Network, on_every_core
from ..models.onnx.runtime import GRAPH_STYLE, layer_output
from ..models.stored_encoder import StoredEncoder
from ..text.normalise import normalise
from .counts import content_stems, count_habits
from .layout import (
    CHANGE_FILE,
    COMMON_TOKENS,
    OPENING_TOKENS,
    VIEWS,
    ChangeConfig,
    marked_tokens,
    overlapping_readings,
    overlapping_windows,
    shortened,
)
from .numpy_head import window_odds
from .stretch_weights import with_stretches

# Of the sample's vectors, as a share of their spread. The margin for a second reading was measured below this.
_MAX_RELATIVE_ERROR = 0.1


class CompiledChanges:
    def __init__(self, stored: StoredEncoder) -> None:
        config, checkpoint = ChangeConfig.for_encoder(stored.folder, stored.weights_hash), stored.checkpoint
        self._stored, self._head = stored, read_arrays(stored.folder / CHANGE_FILE)
        if np.shape(self._head.get("scale", ())) != (len(VIEWS), checkpoint.dimensions):
            raise WeightsError(f"The weights in {stored.folder / CHANGE_FILE} do not fit this model.")
        self.pan_threshold, self.stretches, self._in_context = config.pan_threshold, config.stretches, config.in_context
        self.weights_hash = with_stretches(checkpoint.digest(*self._head.values()), config.stretches)
        self._network, depth = Network(checkpoint, (self.weights_hash, self._is_close)), max(checkpoint.layers)
        self.precision = self._network.precision
        self._outputs = [GRAPH_STYLE, layer_output(depth // 3), layer_output(depth - 1)]

    def save(self, folder: Path) -> None:
        self._stored.copy_to(folder)

    def _is_close(self, exact: np.ndarray, rounded: np.ndarray) -> bool:
        return bool(np.sqrt(np.square((rounded - exact) / self._head["scale"][0]).mean()) <= _MAX_RELATIVE_ERROR)

    def odds(self, sentences: Sequence[str], is_pan: bool, precision: str | None = None) -> np.ndarray:
        """The log-odds of a new author at each gap."""
        vectors = (self._together if self._in_context else self._alone)(sentences, precision or self.precision)
        habits, stems = np.array(list(map(count_habits, sentences)), np.float32), list(map(content_stems, sentences))
        with np.errstate(all="ignore"):  # the caller reports odds that are not a number
            return np.concatenate(
                [
                    window_odds(self._head, vectors[window], habits[window], stems[window], is_pan)[kept]
                    for window, kept in overlapping_windows(len(sentences))
                ]
            )

    def _alone(self, sentences: Sequence[str], precision: str) -> np.ndarray:
        """As `sentence_vectors` does."""

        def read(sentence: str) -> np.ndarray:
            pieces = self._network.pieces(shortened(normalise(sentence)))
            states = [np.array(self._network.run(ids, self._outputs, precision)) for ids in pieces]
            return _pooled(np.hstack(list(map(_token_weights, pieces))), np.hstack(states)).astype(np.float16)

        distinct = list(dict.fromkeys(sentences))
        vectors = dict(zip(distinct, on_every_core(read, distinct), strict=True))
        return np.stack([vectors[sentence] for sentence in sentences])

    def _together(self, sentences: Sequence[str], precision: str) -> np.ndarray:
        """As `vectors_in_context` does."""
        network, room = self._network, self._network.max_tokens - 1
        ((first_token, separator),) = network.pieces("")
        tokens = [marked_tokens(network.bare_ids(f" {shortened(text)}"), separator, room) for text in sentences]

        def read(reading: tuple[range, range]) -> list[np.ndarray]:
            among, kept = reading
            ids = [first_token, *(token for index in among for token in tokens[index])]
            style, subject = network.run(ids, self._outputs[:2], precision)
            ends = np.cumsum([len(tokens[index]) for index in among])
            states = np.split(np.stack([style, subject, style])[:, 1:], ends, axis=1)
            return [_pooled(_token_weights(tokens[index]), states[index - among.start]) for index in kept]

        readings = overlapping_readings(list(map(len, tokens)), room)
        return np.stack([vectors for own in on_every_core(read, readings) for vectors in own])


def _token_weights(ids: list[int]) -> np.ndarray:
    """Views x tokens."""
    rarity = np.log((np.array(ids) / COMMON_TOKENS).clip(1.01))
    return np.array([np.ones(len(ids)), rarity, np.arange(len(ids)) <= OPENING_TOKENS], np.float32)


def _pooled(weights: np.ndarray, states: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("vt,vtd->vd", weights, states) / weights.sum(axis=1, keepdims=True))
