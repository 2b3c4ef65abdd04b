"""What a protocol is once its texts are drawn, and how it runs a model on them."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from lusr_core.errors import InputError
from lusr_core.progress import steps
from lusr_core.records.benchmark import Figures

from ...baselines.embedders import Embedder
from ...baselines.interface import Scorer

_TEXTS_AT_ONCE = {"encode": 256, "score": 16}


class Trial(Protocol):
    """A protocol with its texts drawn."""

    description: str
    """Which texts, and how many."""

    def measure(self, model: Any) -> Figures:
        """`model` is what the protocol's loader gives."""


def embed(model: Scorer | Embedder, texts: Sequence[str]) -> np.ndarray:
    if not isinstance(model, Embedder):
        raise InputError("This protocol compares vectors, so it needs an encoder, such as sbert or encoder:FOLDER.")
    return _each_once(model.encode, texts, _TEXTS_AT_ONCE["encode"])


def score(model: Scorer | Embedder, texts: Sequence[str]) -> np.ndarray:
    if not isinstance(model, Scorer):
        raise InputError("This protocol needs scores. For an encoder, use --protocol knn.")
    return _each_once(model.score, texts, _TEXTS_AT_ONCE["score"])


def _each_once(run: Callable[[Sequence[str]], np.ndarray | list[float]], texts: Sequence[str], size: int) -> np.ndarray:
    distinct = list(dict.fromkeys(texts))
    starts = range(0, len(distinct), size)
    parts = list(steps((np.asarray(run(distinct[start : start + size])) for start in starts), len(starts)))
    values, place = np.concatenate(parts), {text: index for index, text in enumerate(distinct)}
    if not np.isfinite(values).all():
        raise InputError("The model gave a value that is not a number, so no figure can be stated.")
    return values[[place[text] for text in texts]]
