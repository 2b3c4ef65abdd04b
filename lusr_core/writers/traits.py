"""What the writer baseline reads of one text, in a form that can be stored."""

import zlib
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from safetensors.numpy import load, save

from ..text.own_words import phrases_of


@dataclass(frozen=True, eq=False)
class Traits:
    VERSION: ClassVar[int] = 2
    """Raise it when a part is worked out in another way, so that courses read their texts again."""

    words: int
    phrases: np.ndarray
    """Their hashes, which tell a copy or a draft."""
    style: np.ndarray
    counts: np.ndarray
    """Of the runs that letter habits are made of."""

    def to_bytes(self) -> bytes:
        return zlib.compress(save({name: np.ascontiguousarray(part) for name, part in vars(self).items()}))

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = load(zlib.decompress(stored))
        return cls(arrays.pop("words").item(), **arrays)


def phrase_hashes(text: str) -> np.ndarray:
    return np.array(phrases_of(text), np.uint64).astype(np.uint32)


UNUSABLE = Traits(0, phrase_hashes(""), np.zeros(0), np.zeros(0))
"""Of a text that is unreadable or too short."""
