"""Group a text's segments by hand: which of them read alike?"""

from collections.abc import Sequence

import numpy as np

from ..text.windows import count_words
from .stretch_readers import StretchReaders

# Beyond this length, a segment's habits are known no better than in the documents that the weights were fitted to.
_ENOUGH_WORDS = 600


def likeness_features(segments: Sequence[str], readers: StretchReaders) -> np.ndarray:
    """Segments x segments x features. No neural network runs, so segments can be grouped again at any threshold."""
    habits = readers.habits.encode(segments)
    cosines, leanings = habits @ habits.T, readers.experts.evidence(segments).max(axis=1)
    sizes = np.log([min(max(count_words(text), 1), _ENOUGH_WORDS) for text in segments])
    shorter, longer = np.minimum.outer(sizes, sizes), np.maximum.outer(sizes, sizes)
    apart = np.abs(np.subtract.outer(leanings, leanings))
    return np.stack([cosines, cosines * shorter, apart, apart * shorter, shorter, longer], axis=2)


def group_hands(alike: np.ndarray) -> tuple[int, ...]:
    """A number from 1 for each segment, where `alike` is above 0 for two that read alike.

    A segment joins the earlier hand that it is most like, if it is like all of that hand's segments. It never joins
    the segment before it, since a boundary lies between them.
    """
    hands: list[int] = []
    for segment, row in enumerate(alike):
        offers = {hand: row[:segment][np.equal(hands, hand)].min() for hand in set(hands) - set(hands[-1:])}
        best = max(offers, key=offers.__getitem__, default=None)
        hands.append(best if best is not None and offers[best] > 0 else max(hands, default=0) + 1)
    return tuple(hands)
