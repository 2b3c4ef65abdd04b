"""Text that repeats across a class: a prompt or a template, as against an essay that several people handed in."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from .own_words import REPEATED_WORDS, Phrase, phrases_of

_FEWEST_WRITERS = 3
# In a large class, a few people share a phrase by chance.
_SMALLEST_SHARE = 0.1
_MOST_OF_THE_CLASS = 2 / 3
_SHORTEST_ANSWER = 15
_COPIED_SHARE = 0.5


@dataclass(frozen=True)
class Repetition:
    template: frozenset[Phrase]
    copied: tuple[bool, ...]
    """For each text, whether another writer has most of what is left of it without the template."""


def find_repetition(texts: Sequence[str], writers: Sequence[Hashable]) -> Repetition:
    """A template is what several writers have beside an answer of their own. A copied essay has none beside it.

    Unless most of the class has it, the answer must also be the longer part, so that a new opening hides no copy.
    """
    hashed = [[hash(phrase) for phrase in phrases_of(text)] for text in texts]
    size = len({writer for writer, phrases in zip(writers, hashed, strict=True) if phrases})
    needed = max(_FEWEST_WRITERS, math.ceil(_SMALLEST_SHARE * size))
    holders = _count_writers(zip(writers, hashed, strict=True))
    shared = {phrase for phrase, count in holders.items() if count >= needed}
    general = {phrase for phrase in shared if holders[phrase] >= _MOST_OF_THE_CLASS * size}
    rarer = shared - general

    vouched: list[tuple[Hashable, Iterable[int]]] = []
    for writer, phrases in zip(writers, hashed, strict=True):
        answer = _words_in_long_gaps(_covered(phrases, shared))
        if answer >= _SHORTEST_ANSWER:
            vouched.append((writer, (shared if answer > sum(_covered(phrases, rarer)) else general) & set(phrases)))
    template = {phrase for phrase, count in _count_writers(vouched).items() if count >= needed}

    elsewhere = {phrase for phrase, count in holders.items() if count > 1} - template
    return Repetition(
        frozenset(phrase for text in texts for phrase in phrases_of(text) if hash(phrase) in template),
        tuple(_is_copied(_covered(phrases, elsewhere), _covered(phrases, template)) for phrases in hashed),
    )


def _count_writers(texts: Iterable[tuple[Hashable, Iterable[int]]]) -> Counter[int]:
    """Several attempts by one writer count once."""
    by_writer: dict[Hashable, list[int]] = defaultdict(list)
    for writer, phrases in texts:
        by_writer[writer] += phrases
    return Counter(phrase for phrases in by_writer.values() for phrase in set(phrases))


def _covered(phrases: Sequence[int], wanted: Collection[int]) -> list[bool]:
    """For each word, whether it is in one of the wanted phrases."""
    covered = [False] * (len(phrases) + REPEATED_WORDS - 1 if phrases else 0)
    for start, phrase in enumerate(phrases):
        if phrase in wanted:
            covered[start : start + REPEATED_WORDS] = [True] * REPEATED_WORDS
    return covered


def _words_in_long_gaps(covered: Sequence[bool]) -> int:
    """A name, or a word changed here and there, is no answer."""
    gaps = (len(list(run)) for is_covered, run in groupby(covered) if not is_covered)
    return sum(gap for gap in gaps if gap >= REPEATED_WORDS)


def _is_copied(elsewhere: Sequence[bool], template: Sequence[bool]) -> bool:
    rest = [copied for copied, left_out in zip(elsewhere, template, strict=True) if not left_out]
    return len(rest) >= _SHORTEST_ANSWER and sum(rest) > _COPIED_SHARE * len(rest)
