"""Compare the stretches of text on the two sides of each gap, from a few sentences to a page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from ..writers.letter_habits import LetterHabits
from .stretch_readers import Described, StretchReaders

REACH_WORDS = (50, 150, 450)

# Letter habits say little of a shorter stretch.
_HABIT_WORDS = 150
_NEIGHBOURS, _SURROUNDINGS = 2, 6
_GAPS_AT_ONCE = 128


def gap_features(odds: np.ndarray, compared: np.ndarray) -> np.ndarray:
    """Gaps x features: a head's `odds` at and around each gap, and what has been `compared` besides."""
    padded = np.pad(odds, _NEIGHBOURS, constant_values=odds.min())
    columns = [padded[shift : shift + len(odds)] for shift in range(2 * _NEIGHBOURS + 1)]
    level = _around(odds, 2 * _SURROUNDINGS).mean(axis=1, dtype=float).astype(odds.dtype)
    return np.column_stack([*columns, _below_peak(odds), level, compared])


def compare_sides(sentences: Sequence[str], readers: StretchReaders) -> np.ndarray:
    """Gaps x features: all that the `readers` find."""
    stretches = stretch_features(readers.describe(sentences), readers.habits)
    return gap_features(readers.frozen_odds(sentences), stretches)


def stretch_features(described: Described, habits: LetterHabits) -> np.ndarray:
    """Gaps x features. None says which side came first."""
    columns = []
    for reach in REACH_WORDS:
        left, right = sides(described.words, reach)
        leanings = np.stack([(_shares(side, described.words) @ described.evidence).max(1) for side in (left, right)])
        sizes = np.log([side @ described.words for side in (left, right)])
        contrasts = [np.ptp(leanings, axis=0) * np.exp(sizes.min(axis=0) / 2)]
        if reach >= _HABIT_WORDS:
            contrasts.append(_habit_distances(left, right, described.runs, habits))
        columns += [*contrasts, *map(_below_peak, contrasts), *np.sort(leanings, axis=0), *np.sort(sizes, axis=0)]
    return np.column_stack(columns)


def sides(words: np.ndarray, reach: int) -> tuple[Any, Any]:
    """Sparse gaps x sentences: on either side of each gap, the fewest sentences that hold `reach` words, or all."""
    before, gaps = np.concatenate([[0], words.cumsum()]), np.arange(1, len(words))
    firsts = (np.searchsorted(before, before[gaps] - reach, "right") - 1).clip(0)
    stops = np.searchsorted(before, before[gaps] + reach).clip(max=len(words))
    return _bands(firsts, gaps, len(words)), _bands(gaps, stops, len(words))


def _bands(firsts: np.ndarray, stops: np.ndarray, sentences: int) -> Any:
    columns = np.concatenate(list(map(np.arange, firsts, stops)))
    starts = np.concatenate([[0], (stops - firsts).cumsum()])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(firsts), sentences))


def _shares(side: Any, words: np.ndarray) -> Any:
    return sparse.diags_array(1 / (side @ words)) @ side @ sparse.diags_array(words.astype(float))


def _habit_distances(left: Any, right: Any, runs: Any, habits: LetterHabits) -> np.ndarray:
    def chunk(first: int) -> np.ndarray:
        one, other = (habits.of_counts(side[first : first + _GAPS_AT_ONCE] @ runs) for side in (left, right))
        return np.asarray(1 - np.einsum("gd,gd->g", one, other))

    return np.concatenate([chunk(first) for first in range(0, left.shape[0], _GAPS_AT_ONCE)])


def _below_peak(values: np.ndarray) -> np.ndarray:
    """A change raises a long stretch's contrast at every gap near it, but most at its own."""
    return np.asarray(values - _around(values, _SURROUNDINGS).max(axis=1))


def _around(values: np.ndarray, reach: int) -> np.ndarray:
    """Each value with its neighbours, which are mirrored at the ends."""
    return sliding_window_view(np.pad(values, reach, "symmetric"), 2 * reach + 1)
