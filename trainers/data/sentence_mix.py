"""The training texts of the sentence signals: cleaned, sorted into people and families, and weighted by source."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Self

from joblib import Memory

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import corpus_files, first_line, grouped, read_rows
from lusr_core.datasets.splices import MixedText
from lusr_core.errors import InputError
from lusr_core.signals.families import HUMAN
from lusr_core.text.windows import count_words

from ..settings.sentences import MixSettings
from .authors import read_authors, without_quoted_lines
from .cleaning import clean_sentences, has_placeholder, repair
from .subjects import SubjectSwapper, subject_words

_REWORDED = ("paraphrased", "humanized")
_REWRITTEN = ("rewritten", "expanded", "simplified")
# These are mostly a person's words, and must not teach a signal to flag them.
_LEFT_OUT = ("polished", "completed")
_FEWEST_WORDS = 25
# A long text counts as no more than this, so that a few writers cannot fill a source.
_MOST_WORDS = 600


@dataclass(frozen=True)
class SentenceText:
    source: str
    domain: str
    group: str | None
    generator: str | None
    """None for a person."""
    variant: str
    sentences: list[str]
    words: int
    labels: list[bool] | None = None
    """For co-writing, whether each sentence was generated."""
    author: str | None = None
    topic: str | None = None

    @property
    def is_generated(self) -> bool:
        """A named generator's text as it came, with no human text behind it."""
        return bool(self.generator) and self.variant not in (*_REWORDED, *_REWRITTEN)


class SentenceMix:
    def __init__(self, settings: MixSettings, paths: Sequence[Path], data: Path, authors: Sequence[Path] = ()) -> None:
        self.settings = settings
        texts = [*read_texts(settings, paths, data), *read_texts(settings, authors, data, by_author=True)]
        self.co_written = [text for text in texts if text.labels]
        self.texts: dict[str, list[SentenceText]] = defaultdict(list)
        """Under "human", or a family's name."""
        for text in texts:
            if not text.labels and self._source_weight(text):
                self.texts[self.family(text)].append(text)
        if not self.texts[HUMAN] or len(self.texts) < 2:
            raise InputError(f"Training needs human and machine texts of at least {_FEWEST_WORDS} words.")

    @classmethod
    def for_training(cls, settings: MixSettings, data: Path) -> Self:
        """The training texts, with other words for the subjects that many of them share."""
        mix = cls(settings, settings.train, data, settings.authors)
        texts = _without_subjects([text for own in mix.texts.values() for text in own])
        mix.texts = defaultdict(list, grouped(texts, mix.family))
        return mix

    @property
    def sources(self) -> Counter[str]:
        return Counter(text.source for texts in (*self.texts.values(), self.co_written) for text in texts)

    def family(self, text: SentenceText) -> str:
        if text.generator is None:
            return HUMAN
        if text.variant in _REWORDED:
            return "reworded"
        return "older" if _matches(text.generator, tuple(self.settings.older_generators)) else "current"

    def shares(self, family: str) -> list[float]:
        """How much of the family each of its texts stands for. They add up to 1."""
        texts = self.texts[family]
        sizes = [min(text.words, _MOST_WORDS) for text in texts]
        totals: Counter[str] = Counter()
        for text, size in zip(texts, sizes, strict=True):
            totals[text.source] += size
        shares = [
            size
            * totals[text.source] ** (self.settings.size_exponent - 1)
            * self._source_weight(text)
            * (self.settings.rewritten_weight if text.variant in _REWRITTEN else 1)
            for text, size in zip(texts, sizes, strict=True)
        ]
        total = sum(shares)
        return [share / total for share in shares]

    def _source_weight(self, text: SentenceText) -> float:
        weights: dict[str, dict[str, float]] = {str(name): own for name, own in self.settings.weights.items()}
        return weights.get(self.family(text), {}).get(text.source, 1)


def read_texts(settings: MixSettings, paths: Sequence[Path], data: Path, by_author: bool = False) -> list[SentenceText]:
    """With `by_author`, the corpora are of authors, and only the training authors are read."""
    read = Memory(settings.cache, verbose=0).cache(_read_file)
    return [
        text
        for path in paths
        for file in corpus_files(path if path.exists() and not (data / path).exists() else data / path)
        for text in read(file.resolve(), file.stat().st_mtime_ns, by_author)
    ]


def _without_subjects(texts: Sequence[SentenceText]) -> list[SentenceText]:
    requests: list[tuple[list[SentenceText], set[str]]] = []
    for source in grouped((text for text in texts if text.group), lambda text: text.source).values():
        groups = list(grouped(source, lambda text: text.group).values())
        requests += zip(groups, subject_words([[text.sentences for text in own] for own in groups]), strict=True)
    swapper, generator = SubjectSwapper({word for _, subject in requests for word in subject}), random.Random(0)
    return [text for text in texts if not text.group] + [
        replace(text, sentences=swapper.swap(text.sentences, subject, generator)) if subject else text
        for group, subject in requests
        for text in group
    ]


@cache
def _matches(generator: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(generator.lower(), pattern.lower()) for pattern in patterns)


def _read_file(file: Path, modified: int, by_author: bool) -> list[SentenceText]:
    """`modified` only tells the cache that the file has changed."""
    if by_author:
        rows = [
            LabelledText.model_validate(row.model_dump() | {"label": "human", "text": without_quoted_lines(row.text)})
            for row in read_authors([file], "train")
        ]
    elif "labels" in first_line(file):
        return list(_co_written(file))
    else:
        rows = read_corpus([file])
    texts = (_cleaned(row) for row in rows if not row.variant.startswith(_LEFT_OUT))
    return [text for text in texts if text.words >= _FEWEST_WORDS]


def _cleaned(row: LabelledText) -> SentenceText:
    sentences = [sentence for sentence in clean_sentences(row) if not has_placeholder(sentence)]
    generator = (row.generator or "") if row.label == "machine" else None
    words = sum(map(count_words, sentences))
    writer = {"author": row.author, "topic": row.topic}
    return SentenceText(
        row.source, row.domain or "", row.group, generator, row.variant, sentences, words, None, **writer
    )


def _co_written(file: Path) -> Iterator[SentenceText]:
    for row in read_rows([file], MixedText):
        repaired = (repair(sentence).replace("\n", " ") for sentence in row.sentences)
        kept = [(sentence, label) for sentence, label in zip(repaired, row.generated, strict=True) if sentence]
        sentences, labels = [sentence for sentence, _ in kept], [label for _, label in kept]
        if (words := sum(map(count_words, sentences))) >= _FEWEST_WORDS:
            yield SentenceText(row.source, "", None, "", "original", sentences, words, labels)
