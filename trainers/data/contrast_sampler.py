"""Draw passages for contrast: writers who share a subject, and generators beside people of their own genre."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.errors import InputError
from lusr_core.text.sentences import split_sentences
from lusr_core.text.windows import count_words

from ..settings.contrast import ContrastData
from .authors import Split, read_authors, without_quoted_lines
from .cleaning import clean, has_placeholder, repair

_ATTEMPTS = 200
_MACHINES_TO_A_PERSON = 3
_SHORT_SENTENCE = range(5, 19)


@dataclass(frozen=True, eq=False)
class Piece:
    """One text of a writer."""

    text: str
    writer: str
    source: str
    topic: str | None


def read_pieces(data: Path, settings: ContrastData, split: Split) -> list[Piece]:
    rows = read_authors((data / path for path in settings.authors), split)
    known = grouped((row for row in rows if row.is_own_style), lambda row: f"{row.source}/{row.author}")
    pieces = [Piece(row.text, name, row.source, row.topic) for name, own in known.items() if own[1:] for row in own]
    essays = read_corpus(data / path for path in settings.essays) if split == "train" else []
    humans = enumerate(row for row in essays if row.label == "human")
    return pieces + [Piece(row.text, f"{row.source}/{n}", row.source, row.topic) for n, row in humans]


class WriterCells:
    """A cell's first passages share a subject. Each writer's second comes from another, where there is one."""

    def __init__(self, pieces: Sequence[Piece], settings: ContrastData) -> None:
        self._settings = settings
        self._by_writer = grouped(pieces, lambda piece: piece.writer)
        self._topics = list(grouped(pieces, lambda piece: (piece.source, piece.topic)).values())
        self._weights = _source_shares(self._topics, settings)

    def batch(self, words: int, generator: random.Random) -> list[str]:
        """Rows 0 and 1 are by one writer, as are 2 and 3. No writer comes twice."""
        found: dict[str, list[str]] = {}
        for pool in generator.choices(self._topics, self._weights, k=self._settings.cells) if self._topics else []:
            full = len(found) + self._settings.writers
            for piece in generator.sample(pool, min(len(pool), _ATTEMPTS)):
                if len(found) < full and piece.writer not in found and (two := self._two(piece, words, generator)):
                    found[piece.writer] = two
        if len(found) < 2:
            raise InputError(f"Too few writers have two passages of about {words} words. Lower data.passage_words.")
        return [passage for two in found.values() for passage in two]

    def _two(self, piece: Piece, words: int, generator: random.Random) -> list[str]:
        sentences, others = _own_sentences(piece.text), [o for o in self._by_writer[piece.writer] if o is not piece]
        if others:
            other = generator.choice([each for each in others if each.topic != piece.topic] or others)
            sides = [sentences, _own_sentences(other.text)]
        else:
            sides = [sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]]
        two = [passage_of(side, words, generator) for side in sides]
        return two if all(two) and two[0] != two[1] else []


class GeneratorCells:
    def __init__(self, rows: Iterable[LabelledText], settings: ContrastData) -> None:
        genres = grouped(rows, lambda row: (row.source, row.domain)).values()
        self._humans = [[row for row in own if row.label == "human"] for own in genres]
        self.machines = [[row for row in own if row.is_generated and row.generator] for own in genres]
        self._weights = _source_shares(self.machines, settings)
        if not any(self._weights):
            raise InputError("The labelled corpora have no machine texts that name their generator.")

    def batch(self, size: int, words: int, generator: random.Random) -> list[tuple[str, str | None]]:
        """Passages, each with its generator, or None for a person."""
        found: list[tuple[str, str | None]] = []
        for index in generator.choices(range(len(self.machines)), self._weights, k=_ATTEMPTS):
            drawn = generator.choices(self.machines[index], k=_MACHINES_TO_A_PERSON)
            for row in drawn + generator.sample(self._humans[index], min(1, len(self._humans[index]))):
                if passage := passage_of(_sentences(clean(row)), words, generator):
                    found.append((passage, row.generator if row.is_generated else None))
            if len(found) >= size:
                return found[:size]
        raise InputError(f"Too few machine texts have a passage of about {words} words. Lower data.passage_words.")


def passage_of(sentences: Sequence[str], words: int, generator: random.Random) -> str:
    """A run of sentences of about this many words, or nothing."""
    if not sentences:
        return ""
    first = generator.randrange(len(sentences))
    stop, count = first, 0
    while count < 0.85 * words and (stop < len(sentences) or first):
        first, stop = (first, stop + 1) if stop < len(sentences) else (first - 1, stop)
        count = sum(map(count_words, sentences[first:stop]))
    passage = " ".join(sentences[first:stop])
    return passage if words / 2 <= count <= 1.6 * words and not has_placeholder(passage) else ""


def short_sentences(pieces: Iterable[Piece]) -> Iterator[str]:
    for piece in pieces:
        yield from (each for each in _own_sentences(piece.text) if count_words(each) in _SHORT_SENTENCE)


def _sentences(text: str) -> list[str]:
    return [text[start:end].replace("\n", " ") for start, end in split_sentences(text)]


@lru_cache(maxsize=100_000)
def _own_sentences(text: str) -> list[str]:
    return _sentences(repair(without_quoted_lines(text)))


def _source_shares(pools: Sequence[Sequence[Piece | LabelledText]], settings: ContrastData) -> list[float]:
    sizes = {name: len(own) for name, own in grouped((row for own in pools for row in own), lambda r: r.source).items()}
    return [
        len(own) * sizes[own[0].source] ** (settings.size_exponent - 1) * settings.source_weights.get(own[0].source, 1)
        if own
        else 0
        for own in pools
    ]
