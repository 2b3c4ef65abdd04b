"""Links between accounts that write alike.

Letter habits told planted campaigns apart better than style vectors did, in a fortieth of the time.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ... import progress
from ...groups.likeness import centred, habit_likeness
from ...groups.linkage import linked_groups
from ...writers.letter_habits import LetterHabits
from .results import Link

_LINKED = 2.6
# Every pair of a shortlist is compared in full: the accounts with the nearest neighbours, and others to judge them by.
_NEAREST, _ORDINARY = 1500, 1000
_NEIGHBOURS = 4
_SKETCH, _BLOCK = 2000, 20_000
_AT_ONCE = 250


def habit_links(accounts: Mapping[str, str], habits: LetterHabits) -> Iterator[Link]:
    """From each account's texts as one. Each member of a group is linked to the likest of those before it."""
    names, texts = list(accounts), list(accounts.values())
    with progress.part(0, 0.8 * (len(texts) > _NEAREST + _ORDINARY)):
        chosen = _shortlist(texts, habits)
    own = [texts[index] for index in chosen]
    with progress.part(0.8 * (len(own) < len(texts)), 1):
        alike = habit_likeness(own, np.vstack(list(_encoded(own, habits))))
    for members in linked_groups(alike, _LINKED, among=len(texts)):
        for place, member in enumerate(members[1:], start=1):
            other = members[alike[member, members[:place]].argmax()]
            yield Link(names[chosen[other]], names[chosen[member]], likeness=round(float(alike[member, other]), 1))


def _encoded(texts: Sequence[str], habits: LetterHabits) -> Iterator[np.ndarray]:
    for first in range(0, len(texts), _AT_ONCE):
        progress.report(first / len(texts))
        yield habits.encode(texts[first : first + _AT_ONCE])


def _shortlist(texts: Sequence[str], habits: LetterHabits) -> list[int]:
    """Neighbours are sought in blocks, among short sketches of the vectors, which keeps the time linear."""
    if len(texts) <= _NEAREST + _ORDINARY:
        return list(range(len(texts)))
    sketches = centred(np.vstack([_sketch(vectors) for vectors in _encoded(texts, habits)]))
    blocks = np.array_split(sketches, -(-len(texts) // _BLOCK))
    nearness = np.concatenate([own for block in blocks for own in _nearness(block)])
    ordinary = np.linspace(0, len(texts) - 1, _ORDINARY).astype(int)
    return list(map(int, np.union1d(np.argsort(-nearness)[:_NEAREST], ordinary)))


def _sketch(vectors: np.ndarray) -> np.ndarray:
    """Sums with random signs keep the cosines, but for a little noise."""
    signed = vectors * np.random.default_rng(0).choice(np.array([-1, 1], np.float32), vectors.shape[1])
    padded = np.pad(signed, ((0, 0), (0, -vectors.shape[1] % _SKETCH)))
    return np.asarray(padded.reshape(len(vectors), -1, _SKETCH).sum(axis=1))


def _nearness(sketches: np.ndarray) -> Iterator[np.ndarray]:
    for first in range(0, len(sketches), _AT_ONCE):
        progress.pause()
        cosines = sketches[first : first + _AT_ONCE] @ sketches.T
        yield np.partition(cosines, -_NEIGHBOURS - 1)[:, -_NEIGHBOURS - 1 :].sum(axis=1)  # with its own, which is 1
