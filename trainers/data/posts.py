"""Accounts made from a labelled corpus: each writer's texts, cut into posts. People's and models' are cut alike."""

import hashlib
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import corpus_files, grouped
from lusr_core.text.sentences import split_sentences

from .authors import Split, read_authors, without_quoted_lines
from .cleaning import has_placeholder, repair

_GENERATED = ("original", "few-shot", "evasive-prompt", "persona", "style-imitation", "from-notes", "anti-slop-prompt")


@dataclass(frozen=True)
class Writer:
    """A person, or one generator in one genre. A human text that names no author is a writer of its own."""

    population: str
    name: str
    is_machine: bool
    texts: Sequence[str]

    def posts(self, words: int, *, exact: bool = True, from_a_text: int | None = None) -> Iterator[str]:
        """The opening of each text, then the next post of each, and so on. No two overlap."""
        rounds = zip_longest(*(islice(cut(text, words, exact), from_a_text) for text in self.texts))
        return filter(None, chain.from_iterable(rounds))


def cut(text: str, words: int, exact: bool) -> Iterator[str]:
    """Runs of sentences that reach `words`, and stop there if `exact`. A shorter text is one post."""
    text, held, is_first = repair(without_quoted_lines(text)), [], True
    for start, end in split_sentences(text):
        if not has_placeholder(text[start:end]):
            held += text[start:end].split()
        if len(held) >= words:
            yield " ".join(held[:words] if exact else held)
            held, is_first = [], False
    if held and is_first:
        yield " ".join(held)


def read_writers(corpora: Iterable[Path]) -> dict[str, list[Writer]]:
    """By population, which is one side of one source. Writers and texts are in a fixed random order."""
    return {
        name: _writers(name, rows)
        for file in chain.from_iterable(map(corpus_files, corpora))
        for name, rows in grouped(filter(_is_plain, read_corpus([file])), _population).items()
    }


def read_known_writers(folder: Path, split: Split) -> dict[str, list[Writer]]:
    """As `read_writers`, for one split of the corpora of authors."""
    rows = (row for row in read_authors([folder], split) if row.is_own_style)
    labelled = (LabelledText(text=row.text, label="human", author=row.author, source=row.source) for row in rows)
    return {name: _writers(name, own) for name, own in grouped(labelled, _population).items()}


def _is_plain(row: LabelledText) -> bool:
    """A model's edits of human text, and edits of a model's, are on neither side."""
    return row.label == "human" or (row.variant in _GENERATED and not row.human_prefix_chars)


def _population(row: LabelledText) -> str:
    return f"{row.source} ({row.label})"


def _writers(population: str, rows: list[LabelledText]) -> list[Writer]:
    def name(row: LabelledText) -> str:
        if row.label == "machine":
            return f"{row.generator}, {row.domain}"
        return row.author or hashlib.sha1(row.text.encode(errors="replace")).hexdigest()

    random.Random(population).shuffle(rows)
    writers = [
        Writer(population, key, own[0].label == "machine", list(dict.fromkeys(row.text for row in own)))
        for key, own in grouped(rows, name).items()
    ]
    return random.Random(population).sample(writers, len(writers))
