"""Characters that differ from plain ones only to a computer. NFKC would erase style, so the tables are explicit."""

import re
import unicodedata

from .function_words import FUNCTION_WORDS
from .ligatures import mend_ligatures
from .look_alikes import restore_letters

TYPOGRAPHY = (
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | {"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl", "\u2800": " "}
)
_TYPOGRAPHIC = re.compile(f"[{''.join(TYPOGRAPHY)}]")

_ZERO_WIDTH = "\u115f\u1160\u180e\u200b\u2060-\u2064\u3164\uffa0"
# Emoji and several scripts need these, and English does not.
_SHAPING = (
    "\u034f\u061c\u17b4\u17b5\u180b-\u180d\u200c-\u200f\u202a-\u202e\u2065-\u206f\ufe00-\ufe0f\ufff9-\ufffb"
    "\U0001d173-\U0001d17a\U000e0000-\U000e007f\U000e0100-\U000e01ef"
)
_INVISIBLE = re.compile(
    f"\u00ad(?:\r?\n(?=[a-z]))?|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff{_ZERO_WIDTH}{_SHAPING}]"
)
_BETWEEN_WORDS = re.compile(f"(?<=[^\\s{_ZERO_WIDTH}{_SHAPING}])[{_ZERO_WIDTH}{_SHAPING}]+(?=([A-Za-z]*))")
_FILLERS = re.compile("[\u115f\u1160\u3164\uffa0]")
_FEWEST_SPACES, _FUNCTION_WORDS_AFTER_SPACES = 8, 0.2
# Files that were joined have a byte-order mark at the start of a line.
_HIDDEN = re.compile(f"[{_ZERO_WIDTH}\u2800]+|(?<=[^\r\n\ufeff])\ufeff+|(?<![^\\sA-Za-z.,;:!?])[{_SHAPING}]+")


def plain_characters(text: str) -> str:
    text = _visible(text)
    if text.isascii():
        return text
    text = restore_letters(mend_ligatures(text)[0])[0]
    return _TYPOGRAPHIC.sub(lambda found: TYPOGRAPHY[found[0]], text)


def count_hidden(text: str) -> int:
    """Invisible characters that typesetting does not explain, as it does soft hyphens and a byte-order mark."""
    return 0 if text.isascii() else sum(map(len, _HIDDEN.findall(text)))


def count_look_alikes(text: str) -> int:
    return 0 if text.isascii() else restore_letters(_visible(text))[1]


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text if text.isascii() else _with_spaces(text)))


def _with_spaces(text: str) -> str:
    """Invisible characters stand for spaces if whole words follow them. A few Hangul fillers do: they take room."""
    following = [word.lower() for word in _BETWEEN_WORDS.findall(text) if word]
    if len(following) < _FEWEST_SPACES:
        return _FILLERS.sub(" ", text)
    common = sum(word in FUNCTION_WORDS for word in following if len(word) > 1)
    return _BETWEEN_WORDS.sub(" ", text) if common > _FUNCTION_WORDS_AFTER_SPACES * len(following) else text
