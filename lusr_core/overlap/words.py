"""Every document's words as one array of numbers, and its runs of words as hashes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=50_000)
def word_key(word: str) -> str:
    """Without case or punctuation."""
    return _NOT_ALPHANUMERIC.sub("", word).lower()


class Vocabulary(dict[str, int]):
    def __missing__(self, key: str) -> int:
        self[key] = len(self) + 1
        return self[key]


@dataclass(frozen=True)
class WordTable:
    """Texts end to end. Each array has one entry a word."""

    words: np.ndarray
    text: np.ndarray
    """The index of the text that holds it."""
    starts: np.ndarray
    """Where each text starts, and where the last one ends."""

    @classmethod
    def of(cls, texts: Sequence[np.ndarray]) -> "WordTable":
        lengths = [len(words) for words in texts]
        words = np.concatenate([np.zeros(0, np.uint64), *texts])
        return cls(words, np.repeat(np.arange(len(texts)), lengths), np.cumsum([0, *lengths]))

    def runs(self, length: int, without: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The place and hash of every run of `length` words in one text, but for those that touch a word `without`."""
        count = max(0, len(self.words) - length + 1)
        hashes, is_whole = np.zeros(count, np.uint64), self.text[:count] == self.text[length - 1 :]
        for offset in range(length):
            hashes = (hashes + self.words[offset : offset + count]) * _MULTIPLIER
            hashes ^= hashes >> np.uint64(29)
            if without is not None:
                is_whole &= ~without[offset : offset + count]
        return np.flatnonzero(is_whole), hashes[is_whole]

    def covered(self, places: np.ndarray, length: int) -> np.ndarray:
        """Whether each word is in one of the runs that start at `places`."""
        covered = np.zeros(len(self.words), bool)
        for offset in range(length):
            covered[places + offset] = True
        return covered

    def count(self, chosen: np.ndarray) -> np.ndarray:
        """How many of each text's words are `chosen`."""
        return np.bincount(self.text[chosen], minlength=len(self.starts) - 1)
