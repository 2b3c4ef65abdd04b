"""Words that writers share because they drew on one source: its quotations, and its scraps."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .words import FEWEST_SHARED_WORDS, SHORTEST_ANSWER, WordTable, count_holders

_PHRASE_WORDS = 6
_WRITERS_OF_A_STOCK_PHRASE = 5
_LONG_QUOTATION = 60
_LEAST_OF_A_COPY, _MOST_OF_SCRAPS, _REACH_OF_A_COPY = 0.25, 0.5, 0.6


def quoted_words(table: WordTable, quotations: Sequence[tuple[int, np.ndarray]]) -> np.ndarray:
    """Words that someone put in quotation marks are a source's, even where another writer left the marks out.

    A long quotation must be two writers', or quotation marks would hide a copy. Each comes with its writer's number.
    """
    quoted = WordTable.of([words for _, words in quotations])
    starts, phrases = quoted.runs(_PHRASE_WORDS)
    quoters = np.array([writer for writer, _ in quotations], int)[quoted.text[starts]]
    is_short = np.diff(quoted.starts)[quoted.text[starts]] < _LONG_QUOTATION
    sources = phrases[is_short | (count_holders(phrases, quoters) > 1)]
    places, hashes = table.runs(_PHRASE_WORDS)
    return table.covered(places[np.isin(hashes, sources)], _PHRASE_WORDS)


def stock_words(table: WordTable, writers: np.ndarray) -> np.ndarray:
    """Phrases that many writers have among words of their own, in stretches too short to be a copy."""
    places, hashes = table.runs(_PHRASE_WORDS)
    holders = count_holders(hashes, writers[table.text[places]])
    stock = table.covered(places[holders >= _WRITERS_OF_A_STOCK_PHRASE], _PHRASE_WORDS)
    has_own_words = table.count(~stock) >= SHORTEST_ANSWER
    # Each of a group may have changed other words, so that few phrases of its passage are everyone's.
    for start, stop in table.stretches(table.covered(places[holders > 2], _PHRASE_WORDS)):
        stock[start:stop] &= stop - start < FEWEST_SHARED_WORDS and has_own_words[table.text[start]]
    return stock


class Outsiders:
    """Finds the words of a pair's passages that other writers have in scraps, as they have a reading's."""

    def __init__(self, table: WordTable, writers: np.ndarray, without: np.ndarray) -> None:
        self._places, self._hashes = table.runs(_PHRASE_WORDS, without)
        order = np.argsort(self._hashes)
        self._sorted, self._holders = self._hashes[order], writers[table.text[self._places[order]]]
        self._scraps = lru_cache(maxsize=8)(self._find_scraps)  # in a group, a text has one passage with many

    def words_in(self, passages: tuple[range, ...], pair: Sequence[int]) -> int:
        """`passages` are places in the table."""
        scraps = [words for writer, words in self._scraps(passages).items() if writer not in pair]
        return len(set().union(*scraps)) if len(scraps) > 1 else 0

    def _find_scraps(self, passages: tuple[range, ...]) -> dict[int, list[int]]:
        """By writer. Another copier has most of the words, or after rewording has many from one end to the other."""
        words = np.concatenate([np.arange(each.start, each.stop) for each in passages])
        edges = np.searchsorted(self._places, [(each.start, each.stop - _PHRASE_WORDS + 1) for each in passages])
        runs = np.concatenate([np.arange(first, stop) for first, stop in edges])
        firsts = np.searchsorted(self._sorted, self._hashes[runs])
        stops = np.searchsorted(self._sorted, self._hashes[runs], "right")
        found = [self._holders[first:stop] for first, stop in zip(firsts, stops, strict=True)]
        writers, rows = np.unique(np.concatenate([self._holders[:0], *found]), return_inverse=True)
        starts = np.repeat(np.searchsorted(words, self._places[runs]), stops - firsts)
        held = np.zeros((len(writers), len(words)), bool)
        held[rows[:, None], starts[:, None] + np.arange(_PHRASE_WORDS)] = True
        share, reach = held.mean(axis=1), 1 - (held.argmax(axis=1) + held[:, ::-1].argmax(axis=1)) / len(words)
        has_scraps = share < np.where(reach < _REACH_OF_A_COPY, _MOST_OF_SCRAPS, _LEAST_OF_A_COPY)
        return {int(writers[row]): words[held[row]].tolist() for row in np.flatnonzero(has_scraps)}
