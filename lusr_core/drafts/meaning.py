"""Read sentences for what they say, with a small model that is independent of the detector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..models.compiled import MeaningEncoder, unit
from ..models.onnx.network import on_every_core
from ..models.onnx.runtime import layer_output
from ..text.function_words import FUNCTION_WORDS


@dataclass(frozen=True)
class Meaning:
    """Of one sentence. Its vectors have unit length."""

    vector: np.ndarray
    tokens: list[int]
    states: np.ndarray
    """One for each token, in its context."""
    is_content: np.ndarray
    """False for punctuation and function words."""


class MeaningReader:
    def __init__(self, model: str) -> None:
        self._network = MeaningEncoder.open(model).network
        self._output = layer_output(self._network.checkpoint.layers[-1])

    def read(self, sentences: Sequence[str]) -> dict[str, Meaning]:
        """A sentence that repeats is read once."""
        distinct = list(dict.fromkeys(sentences))
        return dict(zip(distinct, on_every_core(self.meaning, distinct), strict=True))

    def meaning(self, sentence: str) -> Meaning:
        encoded = self._network.tokenizer.encode(sentence)
        (states,) = self._network.run(encoded.ids, [self._output])
        is_content = [token.lstrip("#").isalnum() and token not in FUNCTION_WORDS for token in encoded.tokens]
        return Meaning(unit(states.mean(axis=0)), encoded.ids, unit(states), np.array(is_content))
