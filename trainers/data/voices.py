"""Draw a few texts by each of many authors and generators, for the projection and for the cohort."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lusr_core.datasets.corpus import LabelledText
from lusr_core.datasets.rows import grouped
from lusr_core.text.windows import count_words, opening

from .authors import AuthoredText, without_quoted_lines
from .cleaning import clean, repair

FEWEST_WORDS = 80

_TEXTS_AN_AUTHOR, _AUTHOR_WORDS = 10, 260
_GENERATORS_A_GENRE, _TEXTS_A_GENERATOR, _PEOPLE_A_GENRE, _LABELLED_WORDS = 7, 6, 12, 170
_TEXTS_A_GENRE, _GENRE_WORDS, _FEWEST_GENRE_CHARACTERS = 30, 500, 900
# Fewer than this are mostly a source's strays, which would give a rare generator the weight of a common one.
_FEWEST_ROWS = 20


@dataclass(frozen=True)
class Voice:
    """Two or more texts of one genre: by an author, by a generator, or by all the genre's people."""

    source: str
    genre: str
    texts: list[str]
    is_machine: bool = False


def draw_authors(rows: Iterable[AuthoredText], limit: int | None) -> Iterator[Voice]:
    """Until a source has `limit` texts. A lower limit draws a part of what a higher one does."""
    taken = Counter[str]()
    authors = list(grouped((row for row in rows if row.is_own_style), lambda row: (row.source, row.author)).items())
    for (source, author), own in random.Random(0).sample(authors, len(authors)):
        if limit is None or taken[source] < limit:
            drawn = (repair(without_quoted_lines(row.text)) for row in random.Random(author).sample(own, len(own)))
            if len(texts := _openings(drawn, _TEXTS_AN_AUTHOR, _AUTHOR_WORDS)) > 1:
                taken[source] += len(texts)
                yield Voice(source, source, texts)


def draw_generators(rows: Iterable[LabelledText]) -> Iterator[Voice]:
    """For each source's domain, some of its generators and its people. There must be two voices to compare."""
    unedited = (row for row in rows if row.is_unedited and (row.label == "human" or row.generator))
    for (source, domain), own in grouped(unedited, lambda row: (row.source, row.domain)).items():
        genre, voices = f"{source}/{domain}", []
        generator = random.Random(genre)
        by_name = grouped(own, lambda row: None if row.label == "human" else row.generator)
        names = [name for name, written in by_name.items() if name and len(written) >= _FEWEST_ROWS]
        for name in [None, *generator.sample(names, min(len(names), _GENERATORS_A_GENRE))]:
            written = by_name.get(name, [])
            drawn = map(clean, generator.sample(written, len(written)))
            texts = _openings(drawn, _TEXTS_A_GENERATOR if name else _PEOPLE_A_GENRE, _LABELLED_WORDS)
            voices += [Voice(source, genre, texts, is_machine=bool(name))] if texts[1:] else []
        yield from voices if voices[1:] else []


def draw_genres(rows: Iterable[LabelledText]) -> Iterator[Voice]:
    """The people of each source's domain, if they wrote enough texts of some length."""
    people = (row for row in rows if row.label == "human" and row.is_unedited)
    long_enough = (row for row in people if len(row.text) > _FEWEST_GENRE_CHARACTERS)
    for (source, domain), own in grouped(long_enough, lambda row: (row.source, row.domain)).items():
        texts = _openings(map(clean, random.Random(0).sample(own, len(own))), _TEXTS_A_GENRE, _GENRE_WORDS)
        if len(texts) == _TEXTS_A_GENRE:
            yield Voice(source, f"{source}/{domain}", texts)


def _openings(texts: Iterable[str], count: int, words: int) -> list[str]:
    found: dict[str, None] = {}
    for text in texts:
        if count_words(text) >= FEWEST_WORDS and count_words(start := opening(text, words)) >= FEWEST_WORDS:
            found[start] = None
        if len(found) == count:
            break
    return list(found)
