"""What the members of a group share, and the other texts lack."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import mean

from ..text.function_words import FUNCTION_WORDS
from ..text.habits import NAMED_HABITS
from ..text.shares import share

_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_LENGTHS = (2, 3, 4, 5, 6)
_MOST_PHRASES = 8
_FEWEST_MEMBERS, _MOST_OTHERS = 0.4, 0.01
# Any two texts have some shorter phrase in common.
_SHORTEST_IN_A_PAIR = 4
_HABIT_GAP = 0.5


def phrases_in(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return {tuple(words[start : start + size]) for size in _LENGTHS for start in range(len(words) - size + 1)}


def _says_something(phrase: tuple[str, ...]) -> bool:
    """A few texts can share "for the" or "the city" by chance, and a reader learns nothing from it."""
    content = sum(word not in FUNCTION_WORDS for word in phrase)
    return content >= (2 if len(phrase) == 2 else 1)


def shared_phrases(members: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    """The most telling first. No two overlap."""
    inside = Counter(phrase for text in members for phrase in filter(_says_something, phrases_in(text)))
    common = {
        phrase
        for phrase, count in inside.items()
        if count >= max(2 if len(phrase) >= _SHORTEST_IN_A_PAIR else 3, _FEWEST_MEMBERS * len(members))
    }
    outside = Counter(phrase for text in others for phrase in phrases_in(text) & common)
    shares = {phrase: (inside[phrase] / len(members), outside[phrase] / max(1, len(others))) for phrase in common}
    telling = [phrase for phrase, (_, other) in shares.items() if other <= _MOST_OTHERS]
    chosen: list[str] = []
    used: set[tuple[str, str]] = set()
    for phrase in sorted(telling, key=lambda each: ((shares[each][1] - shares[each][0]) * len(each) ** 0.5, each)):
        if len(chosen) < _MOST_PHRASES and used.isdisjoint(pairs := set(pairwise(phrase))):
            chosen.append(" ".join(phrase))
            used |= pairs
    return tuple(chosen)


def shared_habits(members: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    found = []
    for name, pattern in NAMED_HABITS.items() if others else ():
        own, other = (mean(bool(re.search(pattern, text)) for text in texts) for texts in (members, others))
        if abs(own - other) >= _HABIT_GAP:
            found.append(f"{share(own)} of them use {name}, against {share(other)} of the others.")
    return tuple(found)
