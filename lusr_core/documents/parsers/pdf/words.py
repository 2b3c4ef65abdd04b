"""Words that a PDF breaks: at the end of a line, and at ligatures that it stores under wrong codes or none."""

import re
from collections import defaultdict

from ....text.dictionary import dictionary
from ....text.ligatures import mend_ligatures
from .spans import BROKEN

_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ti", "tt", "ft", "tf", "tti")
_LOST = re.compile(r"\b[A-Za-z]*[\ufffd\ue000-\uf8ff][A-Za-z\ufffd\ue000-\uf8ff]*|(?<!\S)[\ufffd\ue000-\uf8ff][a-z]+")
# A font's table of characters can give a ligature the code of a digit or a sign, and then does so every time.
_MISCODED = re.compile(r"(?<![\w@/.#$-])([A-Za-z]*)([!-&(-,0-`{-~])([a-z]+)(?![\w@/])")
_UNKNOWN = re.compile(r"[\ufffd\ue000-\uf8ff]")


class WordMender:
    def __init__(self, text: str) -> None:
        """`text` is the whole document's, whose own spelling comes before the dictionary's."""
        self._words = set(re.findall(r"\w+(?:-\w+)*", re.sub(rf"\b\w+{BROKEN}\w+", " ", text).lower()))
        self.ligatures = 0
        self._miscoded = _miscoded_words(text)

    def _is_a_word(self, word: str) -> bool:
        return word in self._words or word in dictionary()

    def mend(self, text: str) -> str:
        text, count = mend_ligatures(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        self.ligatures += count
        if self._miscoded:
            self.ligatures += sum(found[0] in self._miscoded for found in _MISCODED.finditer(text))
            text = _MISCODED.sub(lambda found: self._miscoded.get(found[0], found[0]), text)
        text = _LOST.sub(self._with_ligature, text) if _UNKNOWN.search(text) else text
        return re.sub(rf"(-?)\b(\w+){BROKEN}(\w+)(?=(-?))", self._joined, text).replace(BROKEN, "-")

    def _joined(self, found: re.Match[str]) -> str:
        before, first, second, after = found.groups()
        if second in ("and", "or") and (first + second).lower() not in dictionary():  # pre- and post-war
            return f"{before}{first}- {second}"
        return before + first + "-" * self._is_compound(first, second, bool(before or after)) + second

    def _is_compound(self, first: str, second: str, has_another_hyphen: bool) -> bool:
        whole, halves = (first + second).lower(), (first.lower(), second.lower())
        if whole in self._words or "-".join(halves) in self._words:
            return whole not in self._words
        if not second[0].islower() and not (first + second).isupper():
            return True
        if whole in dictionary():
            return False
        return has_another_hyphen or not first.isalpha() or all(map(self._is_a_word, halves))

    def _with_ligature(self, found: re.Match[str]) -> str:
        guesses = (_UNKNOWN.sub(letters, found[0]) for letters in _LIGATURES)
        word = next((guess for guess in guesses if len(found[0]) > 2 and guess.lower() in dictionary()), found[0])
        self.ligatures += word != found[0]
        return word


def _miscoded_words(text: str) -> dict[str, str]:
    """Such as "essen5al", each with its spelling. A sign must make words of most that hold it, and of a long one."""
    holders = defaultdict(set)
    for before, sign, after in _MISCODED.findall(text):
        holders[sign].add((before, after))
    mended: dict[str, str] = {}
    for sign, parts in holders.items():
        inner = [pair for pair in parts if pair[0][-1:].islower()]
        if not any(len(before + after) > 4 for before, after in inner):
            continue
        letters = max(_LIGATURES, key=lambda each: sum(each.join(pair).lower() in dictionary() for pair in inner))
        words = {pair: letters.join(pair) for pair in parts if letters.join(pair).lower() in dictionary()}
        if sum(pair in words for pair in inner) > len(inner) / 2:
            mended |= {
                sign.join(pair): word for pair, word in words.items() if sign.join(pair).lower() not in dictionary()
            }
    return mended
