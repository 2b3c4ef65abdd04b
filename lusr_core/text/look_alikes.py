"""Letters of other alphabets that pass for Latin ones. Real Russian or Greek words, and symbols, stay."""

import re
import unicodedata
from collections import Counter
from itertools import groupby

from .function_words import FUNCTION_WORDS

_CYRILLIC = dict(
    zip(
        "\u0430\u0441\u0501\u0435\u04bb\u0456\u0458\u04cf\u043e\u0440\u051b\u0455\u0475\u051d\u0445\u0443\u04af"
        "\u0410\u0412\u0421\u0415\u041d\u0406\u04c0\u0408\u041a\u041c\u041e\u0420\u051a\u0405\u0422\u051c\u0425"
        "\u0423\u04ae",
        "acdehijlopqsvwxyyABCEHIIJKMOPQSTWXYY",
        strict=True,
    )
)
_GREEK = dict(
    zip(
        "\u03bf\u03f2\u03f3\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7",
        "ocjABEZHIKMNOPTYX",
        strict=True,
    )
)
# Alpha, rho and the like are also symbols, as in the names of proteins.
_SYMBOLS = dict(zip("\u03b1\u03b5\u03b9\u03ba\u03bd\u03c1\u03c4\u03c5\u03c7\u03b3", "aeikvptuxy", strict=True))
_MATHEMATICAL = {
    chr(code): plain
    for code in (0x210E, *range(0x1D400, 0x1D6A4))
    if (plain := unicodedata.normalize("NFKC", chr(code))).isascii()
}
_MAY_BE_SYMBOLS = _SYMBOLS | _MATHEMATICAL
_LATIN = _CYRILLIC | _GREEK | _MATHEMATICAL

_ANY = re.compile("[\u0370-\u052f\u210e\U0001d400-\U0001d6a3]")
_WORD = re.compile(r"([^\W\d_]+)")
_SYMBOL_INSIDE = re.compile(f"(?<=[a-z])[{''.join(_SYMBOLS)}](?=[a-z])")
_FULL_WIDTH = re.compile("[\uff01-\uff5e]+")
_EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_FULL_WIDTH_OFFSET = 0xFEE0


def restore_letters(text: str) -> tuple[str, int]:
    """The text with Latin letters in place of their look-alikes, and how many there were."""
    if text.isascii():
        return text, 0
    restored = _FULL_WIDTH.sub(_narrow, text)
    if _ANY.search(restored):
        restored = _restore_words(restored)
    if restored == text:
        return text, 0
    count = sum(old != new and new.isalpha() for old, new in zip(text, restored, strict=True))
    return unicodedata.normalize("NFC", restored), count


def _narrow(found: re.Match[str]) -> str:
    if found.start() and _EAST_ASIAN.match(found.string, found.start() - 1):
        return found[0]
    return "".join(chr(ord(character) - _FULL_WIDTH_OFFSET) for character in found[0])


def _restore_words(text: str) -> str:
    pieces = _WORD.split(text)
    words = pieces[1::2]
    # A symbol that stands inside several English words is being used as a letter.
    inside = Counter(symbol for word in set(words) for symbol in set(_SYMBOL_INSIDE.findall(word)))
    table = str.maketrans(_LATIN | {symbol: _SYMBOLS[symbol] for symbol, count in inside.items() if count > 1})
    is_disguised = any(_has_latin(word) and _restore_mixed(word, table) != word for word in words)
    restored: list[str] = []
    for has_latin, group in groupby(words, _has_latin):
        phrase = list(group)
        if has_latin:
            restored += [_restore_mixed(word, table) for word in phrase]
        else:
            restored += _restore_phrase(phrase, table, is_disguised)
    pieces[1::2] = restored
    return "".join(pieces)


def _has_latin(word: str) -> bool:
    return min(word).isascii()


def _restore_mixed(word: str, table: dict[int, str]) -> str:
    if word.isascii():
        return word
    restored = _SYMBOL_INSIDE.sub(lambda found: _SYMBOLS[found[0]], word.translate(table))
    return word if len(_ANY.findall(restored)) > 1 else restored


def _restore_phrase(phrase: list[str], table: dict[int, str], is_disguised: bool) -> list[str]:
    """Words with no Latin letter are foreign, unless all pass for Latin and something else gives them away."""
    restored = [word.translate(table) for word in phrase]
    if any(map(_is_foreign, restored)):
        return phrase
    no_symbols = (new for old, new in zip(phrase, restored, strict=True) if old not in _MAY_BE_SYMBOLS)
    is_english = any(word.lower() in FUNCTION_WORDS for word in no_symbols)
    return restored if is_disguised or is_english else phrase


def _is_foreign(restored: str) -> bool:
    """A Greek letter that stands alone is a symbol, and says nothing of the words around it."""
    return _ANY.search(restored) is not None and (len(restored) > 1 or restored >= "\u0400")
