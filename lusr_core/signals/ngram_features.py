"""Hashed word n-grams. Each is counted at the token where it ends, so a linear model's score adds up by token."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

# The line break that ends each sentence is a token too: it tells the first and the last word.
TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w ]")

_BREAK = crc32(b"\n")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Ngrams:
    buckets: np.ndarray
    """Orders x tokens: the bucket of the n-gram of each order that ends at each token."""
    starts: np.ndarray
    """The first token of each sentence."""


def hash_ngrams(sentences: Sequence[str], orders: int, bits: int) -> Ngrams:
    """Of sentences that hold no line break, into `2 ** bits` buckets."""
    tokens = TOKEN.findall("\n".join([*sentences, ""]).encode(errors="replace").decode())
    words = np.fromiter(map(crc32, map(str.encode, tokens)), np.uint64, len(tokens))
    hashes = [(words + np.uint64(1)) * _MIXER]
    for _ in range(orders - 1):
        # The text is read as a ring, so that its first sentence follows a break as the others do.
        shorter = np.concatenate([hashes[-1][-1:], hashes[-1][:-1]])
        hashes.append((shorter ^ (shorter >> np.uint64(29)) ^ words) * _MIXER)
    breaks = np.flatnonzero(words == _BREAK)
    return Ngrams((np.stack(hashes) >> np.uint64(64 - bits)).astype(np.int32), np.concatenate([[0], breaks[:-1] + 1]))
