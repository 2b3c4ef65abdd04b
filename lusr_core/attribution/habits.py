"""Habits that a reader can check, in which two bodies of text agree or differ."""

import re
from dataclasses import dataclass

from ..text.habits import NAMED_HABITS

_HABITS = NAMED_HABITS | {
    "commas": r",",
    "colons": r":(?!\d)",
    "hyphenated words": r"\w-\w",
    "digits": r"\b\d",
    "a lower-case i": r"\bi\b(?!\.)",
    "contractions with no apostrophe": r"(?i)\b(?:dont|doesnt|didnt|cant|isnt|im|ive|thats|theyre|youre)\b",
    "And, But or So to open a sentence": r"(?:^|[.!?]\s)(?:And|But|So)\b",
    "however, moreover or therefore": r"(?i)\b(?:however|moreover|furthermore|therefore|thus)\b",
    "really, very or just": r"(?i)\b(?:really|very|just)\b",
    "which": r"\bwhich\b",
    "addressing the reader as you": r"(?i)\byour?\b",
    "words of ten letters or more": r"[A-Za-z]{10,}",
}
_CHANCE = 0.01
_FEWEST_USES = 3
_DIFFERENT, _ALIKE = 2.0, 1.5
"""How many times one rate is the other."""


@dataclass(frozen=True)
class Habit:
    name: str
    first: float
    second: float
    """Uses in 1,000 words."""
    agrees: bool


def compare_habits(first: str, second: str) -> tuple[Habit, ...]:
    """Those that both use about as often, and those whose counts differ by more than chance. The rest say nothing."""
    from scipy.stats import binomtest  # slow to import

    words, found = [len(text.split()) for text in (first, second)], []
    for name, pattern in _HABITS.items():
        counts = [len(re.findall(pattern, text)) for text in (first, second)]
        rates = [1000 * count / own for count, own in zip(counts, words, strict=True)]
        agrees = min(counts) >= _FEWEST_USES and max(rates) <= _ALIKE * min(rates)
        unequal = max(rates) > _DIFFERENT * min(rates)
        if agrees or (unequal and binomtest(counts[0], sum(counts), words[0] / sum(words)).pvalue < _CHANCE):
            found.append(Habit(name, round(rates[0], 1), round(rates[1], 1), agrees))
    return tuple(found)
