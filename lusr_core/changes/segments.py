"""What a reader can check on the two sides of a boundary."""

from ..text.habits import count_uses
from ..text.windows import count_words
from .results import StyleChanges

_PUNCTUATION = {
    "Commas": ["commas"],
    "Semicolons and colons": ["semicolons", "colons"],
    "Dashes": ["dashes"],
    "Brackets": ["brackets"],
    "Apostrophes": ["apostrophes"],
    "Question marks": ["questions"],
    "Exclamation marks": ["exclamation marks"],
    "Quotation marks": ["quotation marks"],
    "Ellipses": ["ellipses"],
    "Words in capitals": ["words in capitals"],
}


def segment_habits(result: StyleChanges, segment: range) -> dict[str, float]:
    """The sentences' length, and each mark's count in 100 words."""
    text = result.text_of(segment)
    words = count_words(text)
    rates = {name: 100 * count_uses(text, *habits) / max(words, 1) for name, habits in _PUNCTUATION.items()}
    return {"Words a sentence": words / len(segment)} | rates
