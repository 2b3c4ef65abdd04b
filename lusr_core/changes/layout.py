"""What the change model reads, and its file: the parts that torch and the compiled path share."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, PositiveInt

from ..errors import WeightsError
from ..storage import StoredModel
from .stretch_weights import StretchWeights

CHANGE_CONFIG_FILE = "change.json"
CHANGE_FILE = "change.safetensors"

VIEWS = ("style", "subject", "opening")
OPENING_TOKENS = 2
COMMON_TOKENS = 100
"""Vocabularies list frequent tokens first, so a token's id says how much it tells about the subject."""
WINDOW_SENTENCES = 48
REACHES = (1, 2, 4, 12)
"""How many sentences on each side of a gap are compared."""
VECTOR_GAIN, HABIT_GAIN, COSINE_GAIN = 1 / 3, 4, 8
"""The direct head's inputs are scaled, so that thousands of dimensions do not drown a few counts."""

HeadKind = Literal["comparing", "direct"]

_MARGIN = 12
# A sentence takes at most this share of a reading, and so does what a reading repeats of the one before.
_PARTS = 5
_HEAD_WORDS, _TAIL_WORDS = 60, 20
_LONGEST_READING = 1000  # characters: one "word" can be a whole pasted file


class ChangeConfig(StoredModel):
    FORMAT = "lusr-change-head"
    VERSION = 3
    ERROR = WeightsError

    encoder_hash: str
    width: PositiveInt
    pan_threshold: float = Field(ge=0, le=1)
    in_context: bool = False
    """Whether the encoder reads each sentence among its neighbours, or alone."""
    kind: HeadKind = "comparing"
    stretches: StretchWeights | None = None
    """The second stage for prose, if there is one."""

    @classmethod
    def for_encoder(cls, folder: Path, encoder_hash: str) -> Self:
        config = cls.load(folder / CHANGE_CONFIG_FILE)
        if config.encoder_hash != encoder_hash:
            raise WeightsError(f"The style-change head in {folder} was made for another encoder.")
        return config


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


def overlapping_readings(lengths: Sequence[int], room: int) -> list[tuple[range, range]]:
    """The sentences of each reading, and which of them to keep: each once, and with a neighbour on either side."""
    readings, done = [], 0
    while done < len(lengths):
        first, stop, used = done, done, 0
        while first and used + lengths[first - 1] <= room // _PARTS:
            first -= 1
            used += lengths[first]
        while stop < len(lengths) and used + lengths[stop] <= room:
            used += lengths[stop]
            stop += 1
        until = stop if stop == len(lengths) else stop - 1
        readings.append((range(first, stop), range(done, until)))
        done = until
    return readings


def marked_tokens(ids: list[int], separator: int, room: int) -> list[int]:
    """A sentence's part of a reading. A long one keeps its two ends, which meet its neighbours."""
    most = room // _PARTS - 1
    tail = most // 4
    return [separator, *(ids if len(ids) <= most else ids[: most - tail] + ids[len(ids) - tail :])]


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
