"""Pairs of sentences that differ in style alone, made by rule."""

import random
import re
from collections.abc import Callable, Sequence

from .pair_sampler import PairBatch
from .surface_habits import CONTRACTIONS

_NUMBERS = dict(zip(["two", "three", "four", "five", "six", "seven", "eight", "nine"], "23456789", strict=True))
_SPELLINGS = {
    **{f"{stem}or": f"{stem}our" for stem in ("col", "fav", "behavi", "lab", "hon", "neighb", "hum")},
    **{f"{stem}ize": f"{stem}ise" for stem in ("real", "recogn", "organ", "critic", "apolog")},
    "center": "centre",
    "defense": "defence",
    "while": "whilst",
    "among": "amongst",
}
_SHORTHAND = {"you": "u", "your": "ur", "because": "cuz", "people": "ppl", "going to": "gonna", "want to": "wanna"}
_SOUNDS = {"to": "2", "too": "2", "for": "4", "before": "b4", "great": "gr8", "later": "l8r", "someone": "some1"}

Rule = Callable[[str], str]


def _swap(table: dict[str, str]) -> Rule:
    pattern = re.compile(rf"\b(?:{'|'.join(table)})\b(?!')")
    return lambda sentence: pattern.sub(lambda found: table[found[0]], sentence)


def _replace(pattern: str, replacement: str) -> Rule:
    return lambda sentence: re.sub(pattern, replacement, sentence)


RULES: list[tuple[float, Rule]] = [
    (2, _swap(CONTRACTIONS)),
    (2, _swap({short: full for full, short in CONTRACTIONS.items()})),
    (1, _replace(r"(?<=\w)'(?=\w)", "")),
    (1, str.lower),
    (0.5, _replace(r"[.!?]+$", "")),
    (0.5, _replace(r"\.$", "...")),
    (0.5, _replace(r"\.$", "!")),
    (0.5, _replace(r", ", " ")),
    (0.5, _replace(r", (?=but|so|which)", " - ")),
    (1, _swap(_NUMBERS)),
    (1, _swap(_SPELLINGS)),
    (1, _swap(_SHORTHAND)),
    (1, _swap(_SOUNDS)),
]
"""Each with its share of the pairs."""


class RulePairs:
    """A batch's pairs come two by two from one rule, and from different sentences."""

    def __init__(self, sentences: Sequence[str]) -> None:
        changed = [(share, [(own, new) for own in sentences if (new := rule(own)) != own]) for share, rule in RULES]
        self._usable = [(share, pairs) for share, pairs in changed if len(pairs) > 1]

    def batch(self, size: int, generator: random.Random) -> PairBatch:
        shares, pools = [share for share, _ in self._usable], [pairs for _, pairs in self._usable]
        chosen = generator.choices(pools, shares, k=size // 2) if pools else []
        drawn = [pair for pool in chosen for pair in generator.sample(pool, 2)]
        return PairBatch([own for own, _ in drawn], [new for _, new in drawn])
