"""One paragraph's runs of text, parted into what a reader sees, what is hidden and what a reviewer suggests."""

import re

from .look import SMALLEST_POINTS, Look

_NOTE_MARK = re.compile(r"\s*(?:\[?\d{1,3}(?:[,\u2013-] ?\d{1,3})*\]?|[*\u2020\u2021]+|[ivx]{1,4})\s*")
# After a digit or a letter or two, a raised number is a power.
_TAKES_NOTE = re.compile(r"(?:[.,;:!?\"'\u201d\u2019]\)?|[^\W\d_]{3}\)?|\d{4}\)) ?$")


class Runs:
    def __init__(self) -> None:
        self._seen: list[str] = []
        self._hidden: list[str] = []
        self._suggested: list[str] = []
        self._left_a_gap = self._was_hidden = self._was_suggested = False
        self.is_typewriter = True

    def add(self, text: str, look: Look) -> None:
        if not text:
            return
        if look.is_hidden:
            self._hide(text, look)
            return
        if look.is_raised and _NOTE_MARK.fullmatch(text) and _TAKES_NOTE.search("".join(self._seen[-6:])[-8:]):
            text = text[len(text.rstrip()) :]
        if self._left_a_gap and re.match(r"[\w(\u201c\u2018]", text):
            self._seen.append(" ")
        self._seen += filter(None, [text])
        self._left_a_gap = self._was_hidden = self._was_suggested = False
        self.is_typewriter &= look.is_typewriter or not text.strip()

    def suggest(self, text: str) -> None:
        self._suggested.append(text if self._was_suggested else f" {text}")
        self._was_suggested = True

    def close_up(self) -> None:
        """Take back the space before a citation that is dropped."""
        while self._seen and not self._seen[-1].strip():
            self._seen.pop()
        if self._seen:
            self._seen[-1] = self._seen[-1].rstrip()

    @property
    def seen(self) -> str:
        return "".join(self._seen)

    @property
    def hidden(self) -> str:
        return " ".join("".join(self._hidden).split())

    @property
    def suggested(self) -> str:
        return " ".join("".join(self._suggested).split())

    def _hide(self, text: str, look: Look) -> None:
        """White letters can stand in for spaces, so hidden text that takes room still parts two words."""
        self._hidden.append(text if self._was_hidden else f" {text}")
        self._was_hidden = True
        takes_room = not look.is_removed and look.points * min(1, look.width) >= SMALLEST_POINTS
        before = self._seen[-1][-1] if self._seen else " "
        has_space = any(map(str.isspace, text))
        self._left_a_gap |= takes_room or (has_space and (not look.is_removed or before in ".,;:!?"))
