"""Words that writers share because they had one source: a prompt, a template or a reading."""

import numpy as np

from .words import WordTable

MOST_COPIERS = 4
"""More writers than this, each with an answer of their own, have a passage from a common source."""

_PHRASE_WORDS = 6
_FEWEST_FOR_A_TEMPLATE = 3
_MOST_OF_THE_WRITERS = 2 / 3
_SHORTEST_ANSWER = 15
_ANSWER_RUN = 12


def quoted_words(table: WordTable, quotations: WordTable) -> np.ndarray:
    """Words that someone put in quotation marks are a source's, even where another writer left the marks out."""
    places, hashes = table.runs(_PHRASE_WORDS)
    return table.covered(places[np.isin(hashes, quotations.runs(_PHRASE_WORDS)[1])], _PHRASE_WORDS)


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
