"""The record of one protocol: several models' figures on the same texts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..baselines.interface import Embedder, Scorer
from ..errors import InputError
from ..storage import StoredModel
from .metrics import Estimate

Figures = dict[str, dict[str, Estimate]]
"""By table, then by column."""
OnShare = Callable[[float], None]

_TEXTS_AT_ONCE = {"encode": 256, "score": 16}


class Trial(Protocol):
    """A protocol with its texts drawn."""

    description: str
    """Which texts, and how many."""

    def measure(self, model: Any, on_share: OnShare) -> Figures:
        """`model` is what the protocol's loader gives."""


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    model: str
    """As it was given to `--detector`."""
    weights_hash: str | None = None
    figures: Figures


class Benchmark(StoredModel):
    FORMAT = "lusr-benchmark"

    protocol: str
    corpus: str
    description: str
    entries: list[Entry] = Field(default_factory=list)

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(table for entry in self.entries for table in entry.figures))

    def resumed(self, path: Path) -> Self:
        """The record in the file, which must be of the same trial, or else this one."""
        if not path.exists():
            return self
        earlier = self.load(path)
        if earlier.model_copy(update={"entries": []}) != self:
            raise InputError(f"{path} holds figures for other texts or settings. Choose another --out.")
        return earlier

    def with_entry(self, entry: Entry) -> Self:
        by_name = {each.name: each for each in [*self.entries, entry]}
        return self.model_copy(update={"entries": list(by_name.values())})


def embed(model: Scorer | Embedder, texts: Sequence[str], on_share: OnShare) -> np.ndarray:
    if not isinstance(model, Embedder):
        raise InputError("This protocol compares vectors, so it needs an encoder, such as sbert or encoder:FOLDER.")
    return _each_once(model.encode, texts, _TEXTS_AT_ONCE["encode"], on_share)


def score(model: Scorer | Embedder, texts: Sequence[str], on_share: OnShare) -> np.ndarray:
    if not isinstance(model, Scorer):
        raise InputError("This protocol needs scores. For an encoder, use --protocol knn.")
    return _each_once(model.score, texts, _TEXTS_AT_ONCE["score"], on_share)


def _each_once(
    run: Callable[[Sequence[str]], np.ndarray | list[float]], texts: Sequence[str], size: int, on_share: OnShare
) -> np.ndarray:
    distinct = list(dict.fromkeys(texts))
    parts = []
    for start in range(0, len(distinct), size):
        parts.append(np.asarray(run(distinct[start : start + size])))
        on_share(min(1, (start + size) / len(distinct)))
    values, place = np.concatenate(parts), {text: index for index, text in enumerate(distinct)}
    if not np.isfinite(values).all():
        raise InputError("The model gave a value that is not a number, so no figure can be stated.")
    return values[[place[text] for text in texts]]
