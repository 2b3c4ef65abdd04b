"""Find the sentences whose words stand in a draft, however they were moved, split or joined."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

_WORD = re.compile(r"[^\W_]+")
# Splitting and joining drop and add these.
_JOINING_WORDS = frozenset({"and", "but", "so", "yet"})
# A shorter run is in any text by chance, unless it is a whole sentence there.
_SHORTEST_RUN = 4
# Bounds the work on a text that repeats itself.
_PLACES_TRIED = 20


def kept_from(draft: Sequence[str], final: Sequence[str]) -> list[list[int]]:
    """For each sentence of `final`, the sentences of `draft` that hold its words, if any. Case and marks aside."""
    index, found = _DraftIndex(draft), []
    sentences = list(map(_words, final))
    place = 0
    for words, following in pairwise([*sentences, ()]):
        runs = index.runs_of(words, following, place)
        found.append(sorted({index.sentence_at[word] for run in runs for word in run}))
        place = runs[-1].stop if runs else -1
    return found


def _words(sentence: str) -> tuple[str, ...]:
    words = _WORD.findall(sentence.replace("'", "").casefold())
    return tuple(word for word in words if word not in _JOINING_WORDS) or (sentence,)


class _DraftIndex:
    def __init__(self, sentences: Sequence[str]) -> None:
        split = list(map(_words, sentences))
        self._words = tuple(word for words in split for word in words)
        self.sentence_at = [number for number, words in enumerate(split) for _ in words]
        starts = [0, *accumulate(map(len, split))]
        self._edges = set(starts)
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for start, words in zip(starts, split, strict=False):
            self._places[words].append(start)
        for start in range(len(self._words) - _SHORTEST_RUN + 1):
            self._places[self._words[start : start + _SHORTEST_RUN]].append(start)

    def runs_of(self, words: tuple[str, ...], following: tuple[str, ...], expected: int) -> list[range]:
        """One run that holds all the `words`, or several that meet at the ends of the draft's sentences, or none."""
        # The short half of a split sentence is found by the half before it, which ends at `expected`, or after it.
        opening = (*words, *following)[:_SHORTEST_RUN]
        for start in [expected] * (expected >= 0) + self._starts(words) + self._starts(opening):
            if self._words[start : start + len(words)] == words:
                return [range(start, start + len(words))]
        runs: list[range] = []
        while words:
            starts = [start for start in self._starts(words) if start in self._edges or not runs]
            if not (run := max((self._run(start, words) for start in starts), key=len, default=None)):
                return []
            runs.append(run)
            words = words[len(run) :]
        return runs

    def _starts(self, words: tuple[str, ...]) -> list[int]:
        openings = {words[:length] for length in (*range(1, _SHORTEST_RUN + 1), len(words))}
        return [start for key in sorted(openings) for start in self._places.get(key, [])[:_PLACES_TRIED]]

    def _run(self, start: int, words: tuple[str, ...]) -> range:
        """The longest from `start` that uses up the `words` or ends with a sentence."""
        stop = start
        for end, (word, own) in enumerate(zip(words, self._words[start : start + len(words)], strict=False), start + 1):
            if word != own:
                break
            if end in self._edges or end - start == len(words):
                stop = end
        return range(start, stop)
