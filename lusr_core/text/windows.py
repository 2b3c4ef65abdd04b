"""Cut normalised text into windows of whole sentences."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from .sentences import split_sentences

WINDOW_WORDS = 90

_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Window:
    start: int
    end: int
    words: int
    text: str
    """What the encoder reads: the span, with line breaks as spaces."""


def count_words(text: str) -> int:
    return len(text.split())


def first_words(text: str, count: int | None) -> str:
    """On one line. None keeps them all."""
    return " ".join(text.split()[:count])


def opening(text: str, max_words: int) -> str:
    """The first sentences that fit in `max_words`, or that many words if the first does not."""
    end, words = 0, 0
    for start, stop in split_sentences(text):
        words += count_words(text[start:stop])
        if words > max_words:
            break
        end = stop
    return text[:end] or first_words(text, max_words)


def cut_windows(text: str, target_words: int = WINDOW_WORDS) -> list[Window]:
    """Windows of about equal length that hold every word exactly once."""
    units = _units(text, target_words)
    windows = []
    for group in group_sentences([words for _, _, words in units], target_words):
        start, end = units[group[0]][0], units[group[-1]][1]
        words = sum(units[index][2] for index in group)
        windows.append(Window(start, end, words, text[start:end].replace("\n", " ")))
    return windows


def group_sentences(words: Sequence[int], target_words: int = WINDOW_WORDS) -> list[range]:
    """Consecutive sentences with these numbers of `words`, in groups of about equal length."""
    words_before = [0, *accumulate(words)]
    total = words_before[-1]
    count = max(1, round(total / target_words))
    cuts = sorted({_nearest(words_before, total * share / count) for share in range(count + 1)})
    return [range(first, stop) for first, stop in pairwise(cuts)]


def _units(text: str, target_words: int) -> list[tuple[int, int, int]]:
    """`(start, end, words)` of each sentence, or of each word of a sentence too long for a window."""
    units = []
    for start, end in split_sentences(text):
        words = count_words(text[start:end])
        if words <= target_words:
            units.append((start, end, words))
        else:
            units += [(*word.span(), 1) for word in _WORD.finditer(text, start, end)]
    return units


def _nearest(ascending: list[int], value: float) -> int:
    above = min(bisect_left(ascending, value), len(ascending) - 1)
    return min((max(above - 1, 0), above), key=lambda index: abs(ascending[index] - value))
