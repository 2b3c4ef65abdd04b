"""The one rule that tells a template, which writers were given, from a passage that they copied."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..prepared import PreparedDocument
from ..text.shingles import REPEATED_WORDS, SHORTEST_QUESTION, Phrase, word_hashes, word_key
from .words import FEWEST_SHARED_WORDS, SHORTEST_ANSWER, WordTable, count_holders, numbered

_FEWEST_WRITERS = 3
_MOST_OF_THE_CLASS = 2 / 3
# In a large class, a few people share a phrase by chance.
_SHARE_FOR_A_PHRASE = 0.1
_TASK_SHARE = 0.25
_LONGEST_PROMPT, _A_CROWD = 100, 8
# A name and a date can stand above a prompt, and a name below one.
_WORDS_ABOVE, _WORDS_BELOW = 25, 5
_ENDS_A_SENTENCE = re.compile(r"[.!?:][\"')]*$|^\(?\w{1,2}\)$")
_TASK = re.compile(
    r"\W*(?:Analy[sz]e|Answer|Argue|Choose|Cite|Compare|Complete|Define|Describe|Directions|Discuss|Evaluate|Explain"
    r"|Give|Identify|Include|Instructions|List|Prompt|Provide|Read|Submit|Summari[sz]e|Support|Use|Write)\b"
)


@dataclass(frozen=True)
class Repetition:
    template: frozenset[Phrase]
    holders: tuple[int, ...]
    """The indices of the texts that have some of it."""


def find_repetition(documents: Iterable[PreparedDocument], writers: Sequence[Hashable] | None = None) -> Repetition:
    """A template is text that three or more writers have beside answers of their own, and that either

    - most of them have, or
    - asks questions or sets a task, or
    - stands at the start or the end of a longer answer, and is short, asks something or is in many texts.

    Whatever else they share is left for the search for copies. Texts with one key in `writers` count once.
    """
    read = [_read(document) for document in documents]
    table = WordTable.of([words for words, _, _ in read])
    if not len(table.words):
        return Repetition(frozenset(), ())
    opens, asks = (np.concatenate([text[part] for text in read]) for part in (1, 2))
    places, lengths, hashes = _phrases(table, opens)
    by_whom = numbered(writers or range(len(read)))[table.text]
    size, holders = len(np.unique(by_whom)), count_holders(hashes, by_whom[places])

    def words_of(chosen: np.ndarray) -> np.ndarray:
        return table.covered(places[chosen], lengths[chosen])

    is_general = holders >= max(_FEWEST_WRITERS, _MOST_OF_THE_CLASS * size)
    is_shared = is_general | ((holders >= _FEWEST_WRITERS) & (lengths == REPEATED_WORDS))
    shared, general = words_of(is_shared), words_of(is_general)
    rarer, popular = shared & ~general, words_of(is_shared & (holders >= _SHARE_FOR_A_PHRASE * size))
    crowded = words_of(is_shared & (holders >= _A_CROWD))
    # A name, or a word changed here and there, is no answer, except to a worksheet's questions.
    answer = table.count(table.covered(table.runs(REPEATED_WORDS, shared)[0], REPEATED_WORDS))
    has_answer, has_own_words = answer >= SHORTEST_ANSWER, table.count(~shared) >= SHORTEST_ANSWER
    is_mostly_answer = has_answer & (answer > table.count(rarer))

    given = np.zeros(len(table.words), bool)
    for start, stop in table.stretches(general):
        text = table.text[start]
        given[start:stop] = has_answer[text] or (has_own_words[text] and asks[start:stop].mean() >= _TASK_SHARE)
    for start, stop in table.stretches(rarer):
        text = table.text[start]
        is_at_an_end = start - table.starts[text] <= _WORDS_ABOVE or table.starts[text + 1] - stop <= _WORDS_BELOW
        may_be_given = stop - start < _LONGEST_PROMPT or asks[start:stop].any() or crowded[start:stop].mean() > 0.5
        is_a_prompt = is_at_an_end and may_be_given and is_mostly_answer[text]
        is_a_task = has_answer[text] and asks[start:stop].mean() >= _TASK_SHARE
        if (is_a_prompt or is_a_task) and (stop - start >= FEWEST_SHARED_WORDS or popular[start:stop].any()):
            given[start:stop] = True

    before = np.concatenate([[0], np.cumsum(given)])
    vouched = np.flatnonzero(is_shared & (before[places + lengths] - before[places] == lengths))
    chosen = vouched[count_holders(hashes[vouched], by_whom[places[vouched]]) >= _FEWEST_WRITERS]
    holding = np.unique(table.text[places[np.isin(hashes, hashes[chosen])]])
    return Repetition(frozenset(hashes[chosen].tolist()), tuple(holding.tolist()))


def _read(document: PreparedDocument) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its own words, whether each opens a sentence, and whether that sentence asks a question or sets a task."""
    text = document.text
    spans = [] if document.document.reason else [span for span in document.own.spans if word_key(text[slice(*span)])]
    words = [text[start:end] for start, end in spans]
    opens, asks = np.ones(len(words), bool), np.zeros(len(words), bool)
    opens[1:] = [
        text[end:start] != " " or _ENDS_A_SENTENCE.search(word) is not None
        for word, ((_, end), (start, _)) in zip(words, pairwise(spans), strict=False)
    ]
    for first, stop in pairwise([*np.flatnonzero(opens), len(words)]):
        asks[first:stop] = "?" in words[stop - 1] or _TASK.match(words[first]) is not None
    return word_hashes(words), opens, asks


def _phrases(table: WordTable, opens: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The place, length and hash of every run of `REPEATED_WORDS`, and of every whole sentence that is shorter."""
    sentence_words = np.zeros(len(opens), int)
    sentence_words[opens] = np.diff([*np.flatnonzero(opens), len(opens)])
    found = []
    for length in range(SHORTEST_QUESTION, REPEATED_WORDS + 1):
        places, hashes = table.runs(length)
        counts = (sentence_words[places] == length) | (length == REPEATED_WORDS)
        found.append((places[counts], np.full(counts.sum(), length), hashes[counts]))
    places, lengths, hashes = map(np.concatenate, zip(*found, strict=True))
    return places, lengths, hashes
