"""The habits of writing that a reader can check. They explain a result, and no weights depend on them."""

import re

from .markers import MARKERS

_PATTERNS: dict[str, str | re.Pattern[str]] = {
    "semicolons": r";",
    "dashes": r" - |--|[\u2013\u2014](?!\d)",
    "exclamation marks": MARKERS["exclamation"],
    "questions": MARKERS["question"],
    "brackets": r"[(\[]",
    "contractions": r"\w'(?:t|re|ve|ll|m|d)\b",
    "the first person": r"\bI\b",
    "ellipses": MARKERS["ellipsis"],
    "commas": r",(?!\d)",
    "colons": r":(?![\d/])",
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
    "apostrophes": r"\w'\w",
    "quotation marks": MARKERS["quotation"],
    "words in capitals": MARKERS["capitals"],
}
HABITS = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}
NAMED_HABITS = dict(list(HABITS.items())[:8])
"""The first few, which many texts lack, so that having one at all can set a group apart."""


def count_uses(text: str, *habits: str) -> int:
    return sum(len(HABITS[habit].findall(text)) for habit in habits)
