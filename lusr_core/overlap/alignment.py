"""Which pairs of texts may share a passage, and where exactly they do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .words import WordTable

PARTNERS = 40
"""A run of words pairs its text with at most this many later ones, which keeps the time linear."""

_SEED_WORDS = 4
_FEWEST_SEEDS = 4
# Insertions and deletions shift one side against the other by a few words.
_SHIFT_WORDS = 24
# A run that so many texts have is a common phrase, unless a longer run says that they hold one passage.
_COMMON_PHRASE = 8
_LONG_SEED_WORDS = 10
_RUN_WORDS = 3
_MOST_REPEATS = 8
_LONGEST_GAP = 8
_SHORTEST_PASSAGE = 12


@dataclass
class Alignment:
    """A passage's words in each of two texts, and how many of them are the same."""

    first: range
    second: range
    words: int


def candidate_pairs(table: WordTable, writers: np.ndarray, without: np.ndarray) -> list[tuple[int, int]]:
    """The pairs of texts, by two writers, that have several runs of words at about the same distance apart."""
    keys = np.concatenate(
        [
            _crowded_shifts(table, writers, *table.runs(_SEED_WORDS, without), _COMMON_PHRASE),
            _crowded_shifts(table, writers, *table.runs(_LONG_SEED_WORDS, without), len(table.words)),
        ]
    )
    return [divmod(key, len(writers)) for key in np.unique(keys).tolist()]


def _crowded_shifts(
    table: WordTable, writers: np.ndarray, places: np.ndarray, hashes: np.ndarray, most: int
) -> np.ndarray:
    order = np.argsort(hashes, kind="stable")
    places, hashes = places[order], hashes[order]
    is_first = np.ones(len(places), bool)  # of its text, so that a text which repeats itself fills no one's partners
    is_first[1:] = (hashes[1:] != hashes[:-1]) | (table.text[places[1:]] != table.text[places[:-1]])
    places, hashes = places[is_first], hashes[is_first]
    counts = np.unique(hashes, return_counts=True)[1]
    is_seed = np.repeat((counts > 1) & (counts <= most), counts)
    places, hashes = places[is_seed], hashes[is_seed]

    shifts = 2 * len(table.words) // _SHIFT_WORDS + 2
    keys, tallies = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for step in range(1, min(most, PARTNERS + 1)):
        is_same = hashes[:-step] == hashes[step:]
        first, second = places[:-step][is_same], places[step:][is_same]
        pairs = table.text[first] * len(writers) + table.text[second]
        differ = writers[table.text[first]] != writers[table.text[second]]
        found, tally = np.unique((pairs * shifts + (second - first) // _SHIFT_WORDS)[differ], return_counts=True)
        keys.append(found)
        tallies.append(tally)
    found, inverse = np.unique(np.concatenate(keys), return_inverse=True)
    return found[np.bincount(inverse, np.concatenate(tallies)) >= _FEWEST_SEEDS] // shifts


def align(first: Sequence[int], second: Sequence[int]) -> list[Alignment]:
    """The passages that two texts share, in the first one's order. A word of 0 matches nothing.

    difflib would miss paragraphs that were moved, and takes quadratic time on long texts.
    """
    passages: list[Alignment] = []
    for run in _same_runs(first, second):
        if passages and _continues(passages[-1], run):
            last = passages[-1]
            last.first = range(last.first.start, run.first.stop)
            last.second = range(last.second.start, max(last.second.stop, run.second.stop))
            last.words += run.words
        elif not passages or run.words > _RUN_WORDS or run.first.start - passages[-1].first.stop > _LONGEST_GAP:
            passages.append(run)
    return [passage for passage in passages if passage.words >= _SHORTEST_PASSAGE]


def _continues(passage: Alignment, run: Alignment) -> bool:
    gaps = run.first.start - passage.first.stop, run.second.start - passage.second.stop
    return all(-_RUN_WORDS < gap <= _LONGEST_GAP for gap in gaps)


def _same_runs(first: Sequence[int], second: Sequence[int]) -> Iterator[Alignment]:
    """From each place the longest, and of equals the one nearest to where the last run ended."""
    places: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for place, run in enumerate(zip(*(second[offset:] for offset in range(_RUN_WORDS)), strict=False)):
        if all(run):
            places[run].append(place)

    def length(start: int, other: int) -> int:
        words, most = _RUN_WORDS, min(len(first) - start, len(second) - other)
        while words < most and first[start + words] == second[other + words] != 0:
            words += 1
        return words

    start = ended = 0
    while start < len(first):
        if others := places.get(tuple(first[start : start + _RUN_WORDS])):
            nearest = sorted(others, key=lambda other: abs(other - ended))[:_MOST_REPEATS]
            words, other = max(((length(start, other), other) for other in nearest), key=lambda run: run[0])
            yield Alignment(range(start, start + words), range(other, other + words), words)
            start, ended = start + words, other + words
        else:
            start += 1
