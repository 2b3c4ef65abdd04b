"""A labelled corpus cleaned and cut into sentences once, so that drawing a window costs next to nothing."""

import re
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import corpus_files
from lusr_core.text.sentences import split_sentences

from .authors import read_authors
from .cleaning import clean, has_placeholder

_ROWS_WORTH_PROCESSES = 5000
_EDITS = ("polished", "rewritten", "simplified", "expanded")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class PreparedText:
    row: LabelledText
    """Without its text."""
    sentences: tuple[str, ...]
    words_before: tuple[int, ...]
    """One more than there are sentences."""
    placeholders: frozenset[int]
    novelty: tuple[float, ...] | None
    """For a model's edit of a human text: the share of each sentence's pairs of words that the original lacks."""


def prepare(rows: Sequence[LabelledText]) -> list[PreparedText]:
    humans: dict[tuple[str, str | None], str] = {
        (row.source, row.group): row.text for row in rows if row.label == "human" and row.group
    }
    originals = [humans.get((row.source, row.group)) if row.variant.startswith(_EDITS) else None for row in rows]
    if len(rows) < _ROWS_WORTH_PROCESSES:
        return list(map(_prepare, rows, originals))
    with ProcessPoolExecutor() as pool:
        return list(pool.map(_prepare, rows, originals, chunksize=500))


def read_prepared(path: Path, authors: Sequence[Path] = ()) -> list[PreparedText]:
    """The corpus, and the texts of the training authors as human ones. Runs in one process share the work."""
    texts = _read(path, False, _stamp(path))
    return texts + [text for corpus in authors for text in _read(corpus, True, _stamp(corpus))]


def _stamp(path: Path) -> tuple[tuple[Path, int, int], ...]:
    files = corpus_files(path, or_else=(".csv",))
    return tuple((file, file.stat().st_size, file.stat().st_mtime_ns) for file in files)


@lru_cache(8)
def _read(path: Path, is_authors: bool, stamp: object) -> list[PreparedText]:
    if not is_authors:
        return prepare(read_corpus([path]))
    return prepare(
        [LabelledText(text=row.text, label="human", source=row.source) for row in read_authors([path], "train")]
    )


def _prepare(row: LabelledText, original: str | None) -> PreparedText:
    text = clean(row)
    sentences = tuple(text[start:end] for start, end in split_sentences(text))
    known = set(_word_pairs(original)) if original else None
    return PreparedText(
        row.model_copy(update={"text": ""}),
        sentences,
        (0, *accumulate(len(sentence.split()) for sentence in sentences)),
        frozenset(index for index, sentence in enumerate(sentences) if has_placeholder(sentence)),
        None if known is None else tuple(_novelty(sentence, known) for sentence in sentences),
    )


def _word_pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(_WORD.findall(text.lower())))


def _novelty(sentence: str, known: set[tuple[str, str]]) -> float:
    pairs = _word_pairs(sentence)
    return sum(pair not in known for pair in pairs) / max(1, len(pairs))
