"""Habits that a reader can check, in which two bodies of text agree or differ."""

from dataclasses import dataclass

from ..text.habits import HABITS, count_uses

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
    for name in HABITS:
        counts = [count_uses(text, name) for text in (first, second)]
        rates = [1000 * count / own for count, own in zip(counts, words, strict=True)]
        agrees = min(counts) >= _FEWEST_USES and max(rates) <= _ALIKE * min(rates)
        unequal = max(rates) > _DIFFERENT * min(rates)
        if agrees or (unequal and binomtest(counts[0], sum(counts), words[0] / sum(words)).pvalue < _CHANCE):
            found.append(Habit(name, round(rates[0], 1), round(rates[1], 1), agrees))
    return tuple(found)
