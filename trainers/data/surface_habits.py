"""Vary what a writer can change in a minute, on both labels, so that no signal leans on it."""

import random
import re
from collections.abc import Callable, Sequence

from .noise import add_slips

_DASH = re.compile(r" ?(?:\u2014|--+) ?| [-\u2013] ")
_NEGATED = ("do", "does", "did", "is", "are", "was", "were", "has", "have", "would", "could", "should")
CONTRACTIONS = {
    **{f"{verb} not": f"{verb}n't" for verb in _NEGATED},
    **{f"{subject} is": f"{subject}'s" for subject in ("it", "It", "that", "That", "there", "There")},
    **{f"{subject} are": f"{subject}'re" for subject in ("you", "You", "we", "We", "they", "They")},
    "I am": "I'm",
    "I will": "I'll",
    "cannot": "can't",
    "will not": "won't",
}

Change = Callable[[str, random.Random], str]


def vary(sentences: Sequence[str], generator: random.Random) -> list[str]:
    """A writer's habit lasts, so each change that is drawn applies to all the sentences."""
    for chance, change in _CHANGES:
        if generator.random() < chance:
            sentences = [change(sentence, generator) or sentence for sentence in sentences]
    return list(sentences)


def roughen(sentences: Sequence[str], generator: random.Random) -> list[str]:
    """As a hurried writer types, or as someone disguises a model's text: one or more of three habits."""
    for change in generator.sample(_ROUGH, generator.randint(1, len(_ROUGH))):
        sentences = [change(sentence, generator) or sentence for sentence in sentences]
    return list(sentences)


def _swap(table: dict[str, str]) -> Change:
    pattern = re.compile(rf"\b(?:{'|'.join(table)})(?= \w)")
    return lambda sentence, _: pattern.sub(lambda found: table[found[0]], sentence)


def _without_dashes(sentence: str, generator: random.Random) -> str:
    return _DASH.sub(generator.choice([", ", ", ", ", ", " - "]), sentence)


def _with_dashes(sentence: str, generator: random.Random) -> str:
    dash = generator.choice(["\u2014", " \u2014 ", " \u2013 "])
    return _DASH.sub(dash, sentence).replace(", ", dash, generator.random() < 0.2)


def _with_slips(sentence: str, generator: random.Random) -> str:
    return add_slips(sentence, generator) if generator.random() < 0.5 else sentence


_CHANGES: list[tuple[float, Change]] = [
    (0.15, _with_dashes),
    (0.5, _without_dashes),
    (0.08, _swap(CONTRACTIONS)),
    (0.08, _swap({short: full for full, short in CONTRACTIONS.items()})),
    (0.12, _with_slips),
]
_ROUGH: list[Change] = [
    lambda sentence, _: sentence.lower(),
    lambda sentence, _: sentence.replace(", ", " ").replace("'", ""),
    lambda sentence, generator: add_slips(add_slips(sentence, generator), generator),
]
