"""What can be counted in a sentence without a model. The change weights depend on this list and its order."""

import math
import re

from ..text.markers import MARKERS

_COUNTED = [
    *MARKERS.values(),
    *map(
        re.compile,
        [
            ",",
            ";",
            ":",
            r"[()]",
            r" -+ |--",
            "[\u2013\u2014]",
            r"\w-\w",
            r"/",
            r"\d+",
            r"\b[A-Z][a-z]",
            r"\bI\b",
            r"\bi\b",
            r"(?i)\byour?\b",
            r"(?i)\b(?:we|our)\b",
            r"(?i)\b(?:dont|doesnt|didnt|cant|isnt|im|ive|thats|theyre|youre)\b",
            r"^\W*[a-z]",
            r'^["\u201c]',
            r'["\u201d]\W*$',
            r"\.$",
            r"\w$",
            # Only PAN's lines keep the rest, which normalising removes from prose.
            "'",
            "\u2019",
            '"',
            "\u201c",
            "\u201d",
            "  ",
        ],
    ),
]
HABITS = len(_COUNTED) + 3

_WORD = re.compile(r"[^\W_]{4,}")
_STEM_LETTERS = 6
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """about after also because been before being could does doesn even from have into just like make many more
        most much only other over people really should some such than that their them then there these they thing
        things think this those very want were what when where which while will with would your""",
    )
)


def count_habits(sentence: str) -> list[float]:
    words = len(sentence.split())
    counts = [len(pattern.findall(sentence)) for pattern in _COUNTED]
    return [math.log1p(count) for count in (words, len(sentence), len(sentence) / max(words, 1), *counts)]


def content_stems(sentence: str) -> frozenset[str]:
    return frozenset(word[:_STEM_LETTERS] for word in _WORD.findall(sentence.lower()) if word not in _COMMON)
