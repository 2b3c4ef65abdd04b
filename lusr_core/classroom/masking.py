"""Blot a class's names out of texts. Every offset stays as it was."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ..documents.document import Document
from ..documents.row_names import named
from .name_parts import WORD, Name, Usage, Written, beyond_plain_use, is_english, letters, written

MASK = "\u2592"

_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_BETWEEN_NAMES = re.compile(r"[ ,._'\u2019-]{1,3}")
_MOST_WORDS = 5
_SHORTEST_INSIDE, _LONGEST_INSIDE = 4, 20


@dataclass
class _Index:
    """Each word, part and spelling, with the names that it gives away."""

    names: dict[str, Name]
    words: dict[str, dict[str, Written]]
    parts: dict[str, set[str]]
    spellings: dict[str, set[str]]


class NameMask:
    """Masks every part of every name in a class, in any letter case, and every e-mail address.

    Args:
        documents: The class's work. It gives the names, and its texts show where a joined name divides.
        names: More names, such as those that a teacher typed.
    """

    def __init__(self, documents: Iterable[Document] = (), names: Iterable[str | None] = ()) -> None:
        self._documents, self._names = list(documents), list(filter(None, names))
        self._spared: set[str] | None = None
        self._spared_parts: set[str] = set()
        self._masked: dict[str, str] = {}

    def for_the_writer(self, documents: Iterable[Document], names: Iterable[str | None] = ()) -> Self:
        """For the page of the student who wrote `documents` and has these `names`: it masks everyone else's."""
        index, mask = self._index, copy(self)
        own = [*names, *(label for each in documents for label in (each.author, *_own_labels(each)))]
        mask._spared, mask._masked = index.names.keys() & own, {}
        mask._spared_parts = {part for name in mask._spared for part in index.names[name].parts}
        return mask

    def text(self, text: str) -> str:
        if not self._index.names:
            return text
        return "\n".join(map(self._line, text.split("\n")))

    def _line(self, line: str) -> str:
        """Results quote a line many times over."""
        if line not in self._masked:
            characters = list(line)
            for start, end in self._spans(line):
                characters[start:end] = WORD.sub(lambda word: MASK * len(word[0]), line[start:end])
            self._masked[line] = "".join(characters)
        return self._masked[line]

    def _spans(self, line: str) -> list[tuple[int, int]]:
        words = list(WORD.finditer(line))
        keys = [letters(word[0]) for word in words]
        spans = [word.span() for word, key in zip(words, keys, strict=True) if self._is_a_name(word, key)]
        spans += self._spelled_out(words, keys)
        addresses = [found.span() for found in _ADDRESS.finditer(line)] if "@" in line else []
        if self._spared is not None:
            addresses = [(start, end) for start, end in addresses if any(start <= at < end for at, _ in spans)]
        return spans + addresses

    def _is_a_name(self, word: re.Match[str], key: str) -> bool:
        if key in self._spared_parts or word.string.startswith(("'t", "\u2019t"), word.end()):  # Don, and "don't"
            return False
        names = self._index.words.get(key, {})
        if needs := [needs for name, needs in names.items() if self._hides([name])]:
            # A student's page is the record of their essay, where "brown" in a sentence names no classmate.
            return written(word) >= max(min(needs), Written.ANYHOW if self._spared is None else beyond_plain_use(key))
        return not is_english(key) and any(self._hides(self._index.parts.get(piece, ())) for piece in _pieces(key))

    def _spelled_out(self, words: Sequence[re.Match[str]], keys: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Whole names, whose words may each be an ordinary one."""
        for first, word in enumerate(words):
            for last in range(first, min(first + _MOST_WORDS, len(words))):
                if last > first and not _BETWEEN_NAMES.fullmatch(
                    word.string, words[last - 1].end(), words[last].start()
                ):
                    break
                run = ["".join(keys[first : last + 1])] if last > first or not is_english(keys[first]) else []
                if last == first + 2 and not any(each[0].islower() for each in words[first : last + 1]):
                    run.append(keys[first] + keys[last])  # around a middle name
                bearers = {name for joined in run for name in self._index.spellings.get(joined, ())}
                if bearers and bearers.isdisjoint(self._spared or ()):
                    yield word.start(), words[last].end()

    def _hides(self, names: Iterable[str]) -> bool:
        return any(name not in (self._spared or ()) for name in names)

    @cached_property
    def _index(self) -> _Index:
        documents = self._documents
        labels = {label: each.text for each in documents for label in (*_own_labels(each), *_file_people(each))}
        usage = Usage([_all_words(document) for document in documents])
        names = {label: usage.guessed(label, text) for label, text in labels.items()}
        names |= {name: usage.known(name) for name in {*self._names, *(each.author for each in documents)} if name}
        index = _Index(names, defaultdict(dict), defaultdict(set), defaultdict(set))
        for label, name in names.items():
            for word, needs in name.words.items():
                index.words[word][label] = needs
            for part in name.parts:
                index.parts[part].add(label)
            for spelling in name.spellings:
                index.spellings[spelling].add(label)
        return index


def _own_labels(document: Document) -> list[str]:
    """A file without a student may be named after one, and so may its folder or its zip."""
    labels = [(document.author_id or "").partition("@")[0], "" if document.author else str(named(document).id)]
    return list(filter(None, labels))


def _file_people(document: Document) -> list[str]:
    return list(filter(None, [document.facts.author, document.facts.last_editor])) if document.facts else []


def _all_words(document: Document) -> str:
    apart = (block.text for block in document.blocks if block.stands_apart)
    return "\n".join([document.text, *apart, *_file_people(document), str(document.id) if document.author else ""])


def _pieces(word: str) -> Iterator[str]:
    """What a login such as "atanaka" may hold. Chinese and Japanese have shorter names, and no spaces around them."""
    shortest = _SHORTEST_INSIDE if word < "\u3040" else 2
    for start in range(0 if word.isdecimal() else len(word)):
        for stop in range(start + shortest, min(start + _LONGEST_INSIDE, len(word)) + 1):
            yield word[start:stop]
