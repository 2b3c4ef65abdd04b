"""The five punctuation markers of the style-change paper (section 3)."""

import re
from typing import Literal

Marker = Literal["ellipsis", "question", "exclamation", "quotation", "capitals"]

MARKERS: dict[Marker, re.Pattern[str]] = {
    "ellipsis": re.compile(r"\.{3,}|\u2026"),
    "question": re.compile(r"\?+"),
    "exclamation": re.compile(r"!+"),
    "quotation": re.compile(r'["\u201c\u201d]'),
    "capitals": re.compile(r"\b[A-Z]{2,}\b"),  # two letters, or every "I" would count
}


def has_marker(sentence: str, marker: Marker) -> bool:
    return MARKERS[marker].search(sentence) is not None
