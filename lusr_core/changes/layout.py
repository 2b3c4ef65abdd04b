"""What the change model reads, and its file: the parts that torch and the compiled path share."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from pydantic import Field, PositiveInt

from ..errors import WeightsError
from ..storage import StoredModel

CHANGE_CONFIG_FILE = "change.json"
CHANGE_FILE = "change.safetensors"

VIEWS = ("style", "subject", "opening")
OPENING_TOKENS = 2
COMMON_TOKENS = 100
"""Vocabularies list frequent tokens first, so a token's id says how much it tells about the subject."""
WINDOW_SENTENCES = 48
REACHES = (1, 2, 4, 12)
"""How many sentences on each side of a gap are compared."""

_MARGIN = 12
_HEAD_WORDS, _TAIL_WORDS = 60, 20
_LONGEST_READING = 1000  # characters: one "word" can be a whole pasted file


class ChangeConfig(StoredModel):
    FORMAT = "lusr-change-head"
    VERSION = 2
    ERROR = WeightsError

    encoder_hash: str
    width: PositiveInt
    pan_threshold: float = Field(ge=0, le=1)
    in_context: bool = False
    """Whether the encoder reads each sentence among its neighbours, or alone."""


def overlapping_windows(sentences: int) -> list[tuple[slice, slice]]:
    """The sentences of each window, and which of its gaps to keep: every gap once, and none near a cut."""
    windows, done = [], 0
    while done < sentences - 1:
        first = max(0, min(done + 1 - _MARGIN, sentences - WINDOW_SENTENCES))
        stop = first + WINDOW_SENTENCES
        until = sentences - 1 if stop >= sentences else stop - _MARGIN
        windows.append((slice(first, stop), slice(done - first, until - first)))
        done = until
    return windows


def shared_stems(stems: Sequence[frozenset[str]], size: int) -> np.ndarray:
    """The cosines between sentences' sets of words, padded to `size`. A word that fills the window counts for less."""
    holders = defaultdict(list)
    for index, own in enumerate(stems):
        for stem in own:
            holders[stem].append(index)
    shared = sorted(sharers for sharers in holders.values() if len(sharers) > 1)
    bags = np.zeros((size, len(shared)), dtype=np.float32)
    for column, rows in enumerate(shared):
        bags[rows, column] = (2 / len(rows)) ** 0.25
    sizes = np.sqrt([1 + len(own) for own in stems] + [1] * (size - len(stems)))
    cosines = (bags @ bags.T / np.outer(sizes, sizes)).astype(np.float32)
    np.fill_diagonal(cosines[: len(stems), : len(stems)], 1)
    return cosines


def shortened(sentence: str) -> str:
    words = sentence.split()
    if len(words) > _HEAD_WORDS + _TAIL_WORDS:
        words = words[:_HEAD_WORDS] + words[-_TAIL_WORDS:]
    return " ".join(words)[:_LONGEST_READING]
