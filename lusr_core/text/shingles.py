"""Runs of words as hashes, whatever their case and punctuation: the one way in which wording is compared."""

import re
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np

Phrase = int
"""The hash of a run of words. It is the same in every process."""

REPEATED_WORDS = 8
"""The length of a phrase that tells a copy or a template. A whole sentence tells it from `SHORTEST_QUESTION` words."""
SHORTEST_QUESTION = 3

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=50_000)
def word_key(word: str) -> str:
    """Without case or punctuation."""
    return _NOT_ALPHANUMERIC.sub("", word).lower()


def word_hashes(words: Iterable[str]) -> np.ndarray:
    """Of those that have a letter or a digit. Courses store these."""
    return np.array([crc32(key.encode(errors="replace")) for key in map(word_key, words) if key], np.uint32)


def shingles(words: np.ndarray, length: int) -> np.ndarray:
    """From `word_hashes`: the `Phrase` of `length` words that starts at each word."""
    count = max(0, len(words) - length + 1)
    hashes = np.zeros(count, np.uint64)
    for offset in range(length):
        hashes = (hashes + words[offset : offset + count].astype(np.uint64, copy=False)) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
    return hashes
