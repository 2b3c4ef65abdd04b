"""The second stage for prose, in use: it revises the head's odds, and groups the segments by hand."""

from collections.abc import Callable, Sequence

import numpy as np

from ..errors import WeightsError
from .hands import group_hands, likeness_features
from .stretch_readers import StretchReaders
from .stretch_weights import StretchWeights
from .stretches import compare_sides, gap_features


class SecondStage:
    def __init__(self, weights: StretchWeights, readers: StretchReaders) -> None:
        if weights.readers_hash != readers.hash:
            raise WeightsError(
                "This style-change model was fitted to other letter habits or n-grams than the shipped ones. "
                "Fit it again with trainers/cpu/stretches.toml."
            )
        self._weights, self._readers = weights, readers

    def reviser(self, sentences: Sequence[str]) -> Callable[[np.ndarray], np.ndarray]:
        """From the head's odds to the final ones. The stretches are compared once, however often it is called."""
        compared = compare_sides(sentences, self._readers)
        return lambda odds: self._weights.odds(gap_features(odds, compared))

    def hands(self, segments: Sequence[str]) -> tuple[int, ...]:
        if len(segments) < 3:
            return tuple(range(1, len(segments) + 1))
        features = likeness_features(segments, self._readers)
        odds = self._weights.likeness(features.reshape(len(segments) ** 2, -1)).reshape(len(segments), -1)
        return group_hands(odds - self._weights.alike_above)
