"""Blot known names out of texts. Every offset stays as it was."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..detect.results import Detection

MASK = "\u2592"

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 5
_BETWEEN_NAMES = re.compile(r"[ ,.'-]{1,3}")


def _letters(name: str) -> str:
    """Canvas joins a name's words, and drops its accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


class NameMask:
    """Masks the full name of anyone in the class, in either order, and each word of the writer's own.

    Args:
        names: Everyone's names.
    """

    def __init__(self, names: Iterable[str | None]) -> None:
        self._everyone = {_letters(name) for name in names if name}

    def spans(self, text: str, writer: Sequence[str | None] = ()) -> list[tuple[int, int]]:
        """`writer` holds the names and ids of the one who wrote `text`."""
        words = list(_WORD.finditer(text))
        keys = [_letters(word[0]) for word in words]
        own = {_letters(name) for name in writer if name}
        parts = {_letters(part) for name in writer for part in _WORD.findall(name or "")}
        found = []
        for first in (at for at, word in enumerate(words) if at == 0 or not word[0].islower()):
            for stop in range(first + 2, min(first + _MOST_WORDS, len(words)) + 1):
                if not _BETWEEN_NAMES.fullmatch(text, words[stop - 2].end(), words[stop - 1].start()):
                    break
                run = keys[first:stop]
                orders = {"".join(run[cut:] + run[:cut]) for cut in range(len(run))}
                if not any(word[0].islower() for word in words[first:stop]):  # around a middle name
                    orders |= {run[0] + run[-1], run[-1] + run[0]}
                if (first == 0 or not words[stop - 1][0].islower()) and (orders & self._everyone or orders & own):
                    found.append((words[first].start(), words[stop - 1].end()))
                    parts.update(run if orders & own else ())
        # A word in lower case is "will" or "rose", and a short number is no id.
        return found + [
            word.span()
            for word, key in zip(words, keys, strict=True)
            if key in parts and (word[0][0].isupper() or not key.isalpha()) and len(key) > (3 if key.isdecimal() else 1)
        ]

    def text(self, text: str, writer: Sequence[str | None] = ()) -> str:
        characters = list(text)
        for start, end in self.spans(text, writer):
            characters[start:end] = _WORD.sub(lambda word: MASK * len(word[0]), text[start:end])
        return "".join(characters)

    def detection(self, result: Detection, writer: Sequence[str | None] = ()) -> Detection:
        """The result with its text masked, wherever it is quoted."""
        text = self.text(result.text, writer)
        return replace(
            result,
            text=text,
            passages=tuple(replace(each, text=text[each.start : each.end]) for each in result.passages),
            left_out=tuple(replace(each, text=text[each.start : each.end]) for each in result.left_out),
            phrases=tuple(replace(each, text=text[each.start : each.end]) for each in result.phrases),
            set_apart=tuple(replace(block, text=self.text(block.text, writer)) for block in result.set_apart),
        )
