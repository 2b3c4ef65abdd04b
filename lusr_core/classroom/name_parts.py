"""Which words may be part of a student's name, and how a text must write each for it to count as one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from itertools import chain, pairwise

from ..text.characters import plain_characters
from ..text.dictionary import dictionary
from ..text.function_words import FUNCTION_WORDS

# A number, or letters with any accents and invisible characters among them.
WORD = re.compile(r"\d+|[^\W\d_](?:[^\W\d_]|[\u00ad\u0300-\u036f\u200b-\u200d\u2060])*")

# In the spell checker's counts, "John" has 7,000, "hill" 19,000 and "son" 450,000.
_EVERYDAY_COUNT = 10_000
_GRAMMAR = FUNCTION_WORDS - {"will", "may"}
_STAND_INS = frozenset({"and", "anon", "group", "participant", "row", "student", "submission", "team"})
_FILING = frozenset(
    WORD.findall(
        """admin administrator answer answers assignment author chapter class copy course csv data doc document
        documents docx download downloads draft english essay essays file files final folder history homework htm html
        json jsonl lab late md microsoft name new notes odt office old owner paper part pdf pptx project python
        reflection report research response revised revision rtf submissions submitted term test text tsv txt unit
        unknown untitled user version week windows word work writing xlsx zip"""
    )
)
_PLAIN_LETTERS = str.maketrans("\u00f8\u0142\u0111\u0131", "oldi")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_LONGEST_NAME = 60
_SHORTEST_ID = 4
_USES_OF_A_SUBJECT = 3
_LONGEST_FIRST_NAME = 9
_BEFORE_LOWER_CASE = re.compile(r"\b(\w+)(?:'s)? (?=[a-z])")
_CAPITAL_IN_A_SENTENCE = re.compile(r"(?<=[^\s.!?:][ _])[A-Z][a-z]+")
_BEFORE_A_NAME = re.compile(r"(?i:\b(?:name|student|author)s? ?: ?|\b(?:mr|ms|mrs|dr)\.? |[_/@])$|\w\.$")
_AFTER_A_NAME = re.compile(r"$|[_/@\d]|\.\w")
_SIGNATURE = re.compile(r"(?:^|[,:-] ?)\w+\W*$")
_SENTENCE_OPENS = re.compile(r"(?:^|[.!?:])\W*$")


class Written(IntEnum):
    """How much like a name a word looks where it stands."""

    ANYHOW = 0
    CAPITALISED = 1
    AS_A_NAME = 2
    """With a capital inside a sentence, or where only names stand: in a signature, a heading's end or an address."""


def written(word: re.Match[str]) -> Written:
    """Of a word that was found in one line."""
    line, near = word.string, max(0, word.start() - 12)
    signature = _SIGNATURE.search(line, near)
    if (
        _BEFORE_A_NAME.search(line, near, word.start())
        or _AFTER_A_NAME.match(line, word.end())
        or (signature and signature.start() <= word.start())
    ):
        return Written.AS_A_NAME
    if word[0].islower():
        return Written.ANYHOW
    return Written.CAPITALISED if _SENTENCE_OPENS.search(line, near, word.start()) else Written.AS_A_NAME


@lru_cache(maxsize=100_000)
def letters(word: str) -> str:
    """As Canvas writes a name: in lower case, and without accents or spaces."""
    plain = unicodedata.normalize("NFKD", plain_characters(word).casefold()).translate(_PLAIN_LETTERS)
    return "".join(filter(str.isalnum, plain))


def is_english(word: str) -> bool:
    """The dictionary has many names too."""
    return word in dictionary()


def _is_everyday(word: str) -> bool:
    return dictionary().get(word, 0) >= _EVERYDAY_COUNT


def beyond_plain_use(word: str) -> Written:
    """The least that sets a name apart from the word as any sentence may use it."""
    if word in _GRAMMAR:
        return Written.AS_A_NAME
    return Written.CAPITALISED if _is_everyday(word) else Written.ANYHOW


@dataclass
class Name:
    """What gives one name away."""

    words: dict[str, Written] = field(default_factory=dict)
    """Each with the least that makes it the name."""
    parts: set[str] = field(default_factory=set)
    """Those that are known to be in it."""
    spellings: set[str] = field(default_factory=set)
    """Its words joined, from whichever comes first."""

    def add_word(self, word: str, needs: Written) -> None:
        self.words[word] = min(needs, self.words.get(word, needs))

    def add_part(self, part: str, needs: Written = Written.ANYHOW) -> None:
        if len(part) >= (_SHORTEST_ID if part.isdecimal() else 1 + part.isascii()):
            self.parts.add(part)
            self.add_word(part, Written.CAPITALISED if part in FUNCTION_WORDS else needs)

    def add_spelling(self, joined: str) -> None:
        self.spellings |= {joined[cut:] + joined[:cut] for cut in range(len(joined))}

    def add_joined(self, joined: str, seen: Collection[str]) -> None:
        """Where "tanakaaiko" divides is known if both sides are words. Until then, any piece may be a part."""

        def is_word(side: str) -> bool:
            return side in seen or (is_english(side) and (len(side) > 2 or not _is_everyday(side)))

        cuts = [(joined[:cut], joined[cut:]) for cut in range(2, len(joined) - 1)]
        halves = [
            side
            for sides in cuts
            if all(map(is_word, sides)) and any(side in seen or not _is_everyday(side) for side in sides)
            for side in sides
        ]
        for side in chain(*cuts):
            if side in halves or (side in seen and not is_english(side)):
                self.add_part(side)
        self.add_spelling(joined)
        for start in range(len(joined)):
            for stop in range(start + 2, len(joined) + 1):
                needs = _piece_needs(joined[start:stop], start == 0 or stop == len(joined), bool(halves))
                if needs is not None:
                    self.add_word(joined[start:stop], needs)


def _piece_needs(piece: str, is_an_end: bool, is_divided: bool) -> Written | None:
    if not is_an_end and (len(piece) < 3 or piece in _GRAMMAR):
        return None
    if len(piece) > 2 and not is_english(piece):
        return Written.ANYHOW
    if is_divided:
        return None if _is_everyday(piece) else Written.AS_A_NAME
    if len(piece) > 3 and not _is_everyday(piece):
        return Written.ANYHOW
    return Written.CAPITALISED if is_an_end and piece not in _GRAMMAR else Written.AS_A_NAME


class Usage:
    """How a class's `texts` use words, which tells a name from a subject."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._holders: Counter[str] = Counter()
        self._in_sentences: Counter[str] = Counter()
        self._as_names: set[str] = set()
        for text in texts:
            self._holders.update(set(map(letters, WORD.findall(text))))
            self._in_sentences.update(map(letters, _BEFORE_LOWER_CASE.findall(text)))
            self._as_names.update(map(letters, _CAPITAL_IN_A_SENTENCE.findall(text)))
        self._as_names.update(word for word in self._holders if len(word) > 2 and not is_english(word))

    def known(self, author: str) -> Name:
        """Of a name that the download gives."""
        name, words = Name(), WORD.findall(author[: 4 * _LONGEST_NAME])
        parts = [part for part in map(letters, words) if part not in _STAND_INS]
        for part in parts:
            name.add_part(part)
        if len(parts) > 1:
            name.add_spelling("".join(parts))
        if parts and len(author.split()) == 1 and not author.istitle():
            name.add_joined(max(parts, key=len)[:_LONGEST_NAME], self._as_names)
        return name

    def guessed(self, label: str, text: str) -> Name:
        """Of a file's name or author, which may hold a name. `text` is the file's."""
        name, uses = Name(), Counter(WORD.findall(text))
        words = [word for word in _label_words(label) if not self._is_subject(word, uses[word])]
        for word in words:
            name.add_part(word, beyond_plain_use(word))
            if not is_english(word) and word.isalpha() and word in label:
                name.add_joined(word[:_LONGEST_NAME], self._as_names)
        for first, second in pairwise(words):
            name.add_spelling(first + second)
        return name

    def _is_subject(self, word: str, uses_in_lower_case: int) -> bool:
        """The file's own text keeps using it as a plain word, or most of the class writes sentences about it."""
        is_plain = _is_everyday(word) or (is_english(word) and len(word) > _LONGEST_FIRST_NAME)
        holders = self._holders[word]
        return (is_plain and uses_in_lower_case >= _USES_OF_A_SUBJECT) or (
            holders > max(2, len(self._texts) / 2) and self._in_sentences[word] >= 2 * holders
        )


def _label_words(label: str) -> Iterator[str]:
    """Without those that any file's name may have."""
    for word in map(letters, WORD.findall(_CAMEL_HUMP.sub(" ", label))):
        is_year = word.isdecimal() and len(word) == 4 and word[:2] in ("19", "20")
        if len(word) > word.isascii() and not is_year and word not in _FILING | _STAND_INS | _GRAMMAR:
            yield word
