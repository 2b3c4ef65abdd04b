"""One account's posts as one score.

A post's height is its writer's lean, times a loading that grows with its words, plus noise. More posts average the
noise away but not the lean, so no number of posts makes a person who writes rather like a model look like one.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from .calibration import PostScale

FULL_WORDS = 8
"""Shorter posts are mostly stock phrases, whoever wrote them, so they count for less."""

# No single post, which may be a quotation or an advertisement, can outweigh many others.
_HIGHEST = 4.0
_SMALLEST_PART, _SMALLEST_REST = 3, 2
# A part is the best of many, so it must score this much more than the whole.
_PART_PENALTY = 0.4
_CLEAR_CONTRAST, _ORDINARY = 2.75, 1.3


@dataclass(frozen=True)
class Pooled:
    """Every score is in standard deviations of human accounts."""

    information: float
    whole: float
    part: float = -np.inf
    """Of the part that scores highest: the first posts, the last, or the highest wherever they are."""
    marked: tuple[int, ...] = ()
    """The part that differs most from the rest."""
    is_divided: bool = False
    """Whether it differs clearly, and the rest is ordinary."""

    @property
    def score(self) -> float:
        return max(self.whole, self.part - _PART_PENALTY)


def pool(heights: np.ndarray, words: np.ndarray, scale: PostScale) -> Pooled:
    """Of an account's distinct posts, in the order in which they were written."""
    information, count = scale.information_of(words), len(words)
    heights, trust = np.minimum(heights, _HIGHEST), np.minimum(1, words / FULL_WORDS) ** 2
    weighted, information = trust * heights * np.sqrt(information * (1 + information)), trust * information
    total = float(information.sum())
    whole = float(_standardised(weighted.sum(), total))
    if count < _SMALLEST_PART + _SMALLEST_REST:
        return Pooled(total, whole)

    places = np.arange(count)
    orders = np.stack([places[::-1], places, np.argsort(-heights, kind="stable")])
    gains, known = weighted[orders], information[orders]
    # Anyone's highest posts are high, by as much as Blom's formula gives.
    gains[-1] -= np.sqrt(known[-1]) * ndtri((count - places - 0.375) / (count + 0.25))
    sizes = slice(_SMALLEST_PART - 1, count - _SMALLEST_REST)
    inside, within = gains.cumsum(axis=1)[:, sizes], known.cumsum(axis=1)[:, sizes]
    outside, without = gains.sum(axis=1, keepdims=True) - inside, total - within
    contrasts = (inside / within - outside / without) / np.sqrt(1 / within + 1 / without)
    best = np.unravel_index(contrasts.argmax(), contrasts.shape)
    return Pooled(
        total,
        whole,
        float(_standardised(inside, within).max()),
        tuple(sorted(orders[best[0], : best[1] + _SMALLEST_PART].tolist())),
        bool(contrasts[best] > _CLEAR_CONTRAST and _standardised(outside[best], without[best]) < _ORDINARY),
    )


def _standardised(weighted: np.ndarray, information: np.ndarray | float) -> np.ndarray:
    """The lean gives a sum of weighted heights the variance `information ** 2`, and the noise gives `information`."""
    return weighted / np.sqrt(information**2 + information)
