"""Trials for the writer baseline: known texts beside the writer's next one, another person's, and a machine's."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from lusr_core.datasets.corpus import read_corpus
from lusr_core.writers.baseline import FEWEST_KNOWN_WORDS, SHORTEST_TEXT, comparable

from ..data.authors import Split, read_authors, split_of, without_quoted_lines
from ..data.cleaning import clean, repair

_TEXTS_AN_AUTHOR = 16
_FEWEST_TEXTS = 4
_MACHINE_TEXTS = 110
_NEAREST_IN_LENGTH = 15
_DRAWS = 4
# A word in more of a population's texts than this is no subject of its own.
_SUBJECT_WORDS = 0.1
_ESSAYS = ("essay_college", "essay_argumentative")


@dataclass(frozen=True)
class Source:
    name: str
    paths: tuple[str, ...]
    machine_domains: tuple[str, ...]


_AUTHORS = (
    Source("Reddit posts", ("authors/reddit-cmv",), ("reddit_cmv", "reddit_eli5")),
    Source("Reuters articles", ("authors/reuters-c50",), ("news",)),
)
# Neither of those is like an essay, so blog posts help to fit, and essays to test.
_BLOGS = tuple(f"detect/{part}/{name}" for part in ("train", "validation") for name in ("blog_18f", "open_org"))
COURSEWORK = Source("Brennan-Greenstadt coursework", ("authors/brennan_greenstadt",), _ESSAYS)
SOURCES = (
    *_AUTHORS,
    Source("Blog posts", _BLOGS, _ESSAYS),
    COURSEWORK,
    Source("Newsgroup posts", ("authors/newsgroups",), ("reddit_cmv", "reddit_eli5")),
    Source("Speeches", ("detect/train/commencement", "detect/validation/commencement"), _ESSAYS),
)
_ESSAYISTS = Source("Pastry Box essays", ("detect/calibration/pastrybox",), _ESSAYS)


@dataclass(frozen=True)
class Trials:
    """Indices of a population's texts, a row a trial."""

    known: np.ndarray
    own: np.ndarray
    other: np.ndarray
    machine: np.ndarray
    writer: np.ndarray


@dataclass(frozen=True)
class Population:
    name: str
    texts: list[str]
    writers: list[range]
    """Each one's texts. The machine texts follow them all."""

    @classmethod
    def of(cls, name: str, writers: Sequence[Sequence[str]], machine: Sequence[str] = ()) -> "Population":
        texts: list[str] = []
        ranges = []
        for own in writers:
            ranges.append(range(len(texts), len(texts) + len(own)))
            texts += own
        return cls(name, [*texts, *machine], ranges)

    @property
    def human_texts(self) -> list[str]:
        return self.texts[: self.writers[-1].stop]

    @property
    def words(self) -> np.ndarray:
        return np.array([len(text.split()) for text in self.texts])

    def trials(self, known: int) -> Trials:
        """Known texts come from the half of a writer's work that is furthest in subject from the new one.

        These writers return to their subjects, which makes them easy to recognise. A student is set a new one.
        """
        humans, words, draw = self.writers[-1].stop, self.words, random.Random(known)
        lengths = np.log(words)
        subjects = TfidfVectorizer(stop_words="english", max_df=_SUBJECT_WORDS).fit_transform(self.texts[:humans])
        overlap = (subjects @ subjects.T).toarray()

        def as_long(index: int, pool: Iterable[int]) -> list[int]:
            return sorted(pool, key=lambda other: abs(lengths[other] - lengths[index]))[:_NEAREST_IN_LENGTH]

        rows = []
        for writer, own in enumerate(self.writers):
            for new in own:
                rest = sorted((index for index in own if index != new), key=overlap[new].__getitem__)
                earlier = rest[: max(known, len(rest) // 2)]
                others = as_long(new, (index for index in range(humans) if index not in own))
                machines = as_long(new, range(humans, len(self.texts)))
                rows += [
                    (draw.sample(earlier, known), new, draw.choice(others), draw.choice(machines), writer)
                    for _ in range(_DRAWS)
                ]
        accepted = (row for row in rows if words[row[0]].sum() >= FEWEST_KNOWN_WORDS)
        return Trials(*map(np.array, zip(*accepted, strict=True)))


def read_writers(data: Path, source: Source, split: Split | None) -> list[list[str]]:
    """The own words of each writer who has enough texts."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for path in (data / each for each in source.paths):
        rows = read_authors([path]) if path.parent.name == "authors" else read_corpus([path])
        for row in (row for row in rows if row.variant == "original"):
            if row.author and split in (None, split_of(row.author)) and len(row.text.split()) >= SHORTEST_TEXT:
                found[row.author][row.text] = None
    writers = []
    for author, texts in found.items():
        drawn = random.Random(author).sample(list(texts), min(len(texts), _TEXTS_AN_AUTHOR))
        writers.append(usable(repair(without_quoted_lines(text)) for text in drawn))
    return [texts for texts in writers if len(texts) >= _FEWEST_TEXTS]


def read_populations(data: Path, split: Split) -> list[Population]:
    """Machine texts come from the same split of `detect`. The essayists are all kept for the test."""
    generated = [row for row in read_corpus([data / "detect" / split]) if row.is_generated]
    populations = []
    for source in (*_AUTHORS, COURSEWORK, _ESSAYISTS) if split == "test" else SOURCES:
        writers = read_writers(data, source, None if source is _ESSAYISTS else split)
        machine = usable(clean(row) for row in generated if row.domain in source.machine_domains)
        humans = [text for texts in writers for text in texts]
        populations.append(Population.of(source.name, writers, _of_like_length(machine, humans)))
    return populations


def usable(texts: Iterable[str]) -> list[str]:
    """The own words that a comparison would accept."""
    return [own.text for own in map(comparable, texts) if not own.reason]


def _of_like_length(machine: Sequence[str], humans: Sequence[str]) -> list[str]:
    left = {text: len(text.split()) for text in machine}
    chosen = []
    for human in random.Random(0).sample(humans, min(len(humans), len(left), _MACHINE_TEXTS)):
        words = len(human.split())
        chosen.append(min(left, key=lambda text: abs(left[text] - words)))
        del left[chosen[-1]]
    return chosen
