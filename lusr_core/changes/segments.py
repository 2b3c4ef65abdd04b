"""What a reader can check on the two sides of a boundary."""

import re

from ..text.markers import MARKERS
from ..text.windows import count_words
from .results import StyleChanges

_PUNCTUATION = {
    "Commas": re.compile(r",(?!\d)"),
    "Semicolons and colons": re.compile(r"[;:](?![\d/])"),
    "Dashes": re.compile(" - |--|[\u2013\u2014](?!\\d)"),
    "Brackets": re.compile(r"[(\[]"),
    "Apostrophes": re.compile(r"\w'\w"),
    "Question marks": MARKERS["question"],
    "Exclamation marks": MARKERS["exclamation"],
    "Quotation marks": MARKERS["quotation"],
    "Ellipses": MARKERS["ellipsis"],
    "Words in capitals": MARKERS["capitals"],
}


def segment_habits(result: StyleChanges, segment: range) -> dict[str, float]:
    """The sentences' length, and each mark's count in 100 words."""
    text = result.text_of(segment)
    words = count_words(text)
    rates = {name: 100 * len(pattern.findall(text)) / max(words, 1) for name, pattern in _PUNCTUATION.items()}
    return {"Words a sentence": words / len(segment)} | rates
