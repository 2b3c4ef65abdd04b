"""Every document's words as one array of numbers, and its runs of words as hashes."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..text.shingles import shingles

FEWEST_SHARED_WORDS = 40
SHORTEST_ANSWER = 15

_CHANGED_WORDS = 3


def numbered(writers: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in writers], int)


def count_holders(hashes: np.ndarray, writers: np.ndarray) -> np.ndarray:
    """For each run of words, how many of the runs' `writers` have it."""
    runs, size = np.unique(hashes, return_inverse=True)[1], writers.max(initial=0) + 1
    return np.bincount(np.unique(runs * size + writers) // size)[runs]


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
        hashes = shingles(self.words, length)
        is_whole = self.text[: len(hashes)] == self.text[length - 1 :]
        if without is not None:
            for offset in range(length):
                is_whole &= ~without[offset : offset + len(hashes)]
        return np.flatnonzero(is_whole), hashes[is_whole]

    def covered(self, places: np.ndarray, length: int | np.ndarray) -> np.ndarray:
        """Whether each word is in one of the runs that start at `places`."""
        opened, closed = (np.bincount(edges, minlength=len(self.words) + 1) for edges in (places, places + length))
        return np.cumsum(opened - closed)[:-1] > 0

    def stretches(self, chosen: np.ndarray) -> list[tuple[int, int]]:
        """The start and stop of each stretch of `chosen` words in one text. A changed word or two does not end one."""
        places = np.flatnonzero(chosen)
        cuts = np.flatnonzero((np.diff(places) > _CHANGED_WORDS + 1) | (np.diff(self.text[places]) > 0)) + 1
        return [(int(part[0]), int(part[-1]) + 1) for part in np.split(places, cuts) if len(part)]

    def count(self, chosen: np.ndarray) -> np.ndarray:
        """How many of each text's words are `chosen`."""
        return np.bincount(self.text[chosen], minlength=len(self.starts) - 1)
