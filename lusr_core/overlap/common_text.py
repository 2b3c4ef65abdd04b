"""Words that writers share because they had one source: a prompt, a template or a reading."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np

from .words import WordTable

MOST_COPIERS = 4
"""More writers than this, each with an answer of their own, have a passage from a common source."""

_PHRASE_WORDS = 6
_FEWEST_FOR_A_TEMPLATE = 3
_MOST_OF_THE_WRITERS = 2 / 3
_SHORTEST_ANSWER = 15
_ANSWER_RUN = 12
_LONG_QUOTATION = 60
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


def quoted_words(table: WordTable, quotations: Sequence[tuple[int, np.ndarray]]) -> np.ndarray:
    """Words that someone put in quotation marks are a source's, even where another writer left the marks out.

    A long quotation must be two writers', or quotation marks would hide a copy. Each comes with its writer's number.
    """
    quoted = WordTable.of([words for _, words in quotations])
    starts, phrases = quoted.runs(_PHRASE_WORDS)
    quoters = np.array([writer for writer, _ in quotations], np.uint64)[quoted.text[starts]]
    held, counts = np.unique(np.unique(np.stack([phrases, quoters]), axis=1)[0], return_counts=True)
    sources = np.concatenate([held[counts > 1], phrases[np.diff(quoted.starts)[quoted.text[starts]] < _LONG_QUOTATION]])
    places, hashes = table.runs(_PHRASE_WORDS)
    return table.covered(places[np.isin(hashes, sources)], _PHRASE_WORDS)


class Outsiders:
    """Finds the words of a pair's passages that other writers have in scraps, as they have a reading's."""

    def __init__(self, table: WordTable, writers: np.ndarray, without: np.ndarray) -> None:
        places, hashes = table.runs(_PHRASE_WORDS, without)
        order = np.argsort(hashes)
        self._places, self._hashes = places, hashes
        self._sorted, self._holders = hashes[order], writers[table.text[places[order]]]

    def words_in(self, passages: Sequence[range], pair: set[int]) -> int:
        """`passages` are places in the table. A writer who has most of them is a third copier, and no outsider."""
        holders = {}
        for passage in passages:
            first, stop = np.searchsorted(self._places, [passage.start, passage.stop - _PHRASE_WORDS + 1])
            starts, stops = (np.searchsorted(self._sorted, self._hashes[first:stop], side) for side in _SIDES)
            for place, start, end in zip(self._places[first:stop].tolist(), starts, stops, strict=True):
                holders[place] = set(self._holders[start:end].tolist()) - pair
        counts = Counter(writer for own in holders.values() for writer in own)
        outsiders = {writer for writer, count in counts.items() if count < len(holders) / 2}
        if len(outsiders) < 2:
            return 0
        return len({place + n for place, own in holders.items() if own & outsiders for n in range(_PHRASE_WORDS)})


def template_words(table: WordTable, writers: np.ndarray) -> np.ndarray:
    """An essay that many people handed in whole has no answer beside it, so it is no template."""
    places, hashes = table.runs(_PHRASE_WORDS)
    phrases = np.unique(hashes, return_inverse=True)[1]
    holders = writers[table.text[places]]
    most = np.ceil(_MOST_OF_THE_WRITERS * len(np.unique(holders)))
    needed = min(MOST_COPIERS + 1, max(_FEWEST_FOR_A_TEMPLATE, most))

    def widespread(counted: np.ndarray) -> np.ndarray:
        held = np.unique(phrases[counted] * len(writers) + holders[counted]) // len(writers)
        is_widespread = np.bincount(held, minlength=len(phrases))[phrases] >= needed
        return table.covered(places[is_widespread], _PHRASE_WORDS)

    answers = table.covered(table.runs(_ANSWER_RUN, widespread(np.ones(len(places), bool)))[0], _ANSWER_RUN)
    return widespread((table.count(answers) >= _SHORTEST_ANSWER)[table.text[places]])
