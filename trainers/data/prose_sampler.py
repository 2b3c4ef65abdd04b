"""Draw one-author documents and splices, as lists of sentences, so that no line break marks a join."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice
from typing import TypeVar

import numpy as np

from lusr_core.datasets.corpus import LabelledText
from lusr_core.datasets.rows import grouped
from lusr_core.datasets.splices import SHORTEST_PART, MixedText, same_prompt, splice
from lusr_core.prepared import PreparedDocument
from lusr_core.text.windows import first_words

from ..baselines.embedders import Embedder
from ..settings.change import ProseSettings
from .authors import AuthoredText
from .cleaning import clean, has_placeholder, repair

Item = TypeVar("Item")
Prepared = TypeVar("Prepared")
Text = list[str]

_FEWEST_SENTENCES = 6
_SHORT_TEXT = 10
_SUBJECT_WORDS = 60
_RETURNS = 0.25
_JUMPS = 0.5
_INSERTED_SENTENCES = (3, 6)


@dataclass(frozen=True)
class Example:
    sentences: list[str]
    changes: list[int]
    is_pan: bool = False

    @classmethod
    def of(cls, parts: Sequence[Text]) -> "Example":
        """With a change between each part and the next."""
        changes = [int(index == 0) for part in parts for index in range(len(part))]
        return cls([sentence for part in parts for sentence in part], changes[1:])

    def cut(self, most: int, generator: random.Random) -> "Example":
        """A run of a third to all of `most` sentences, which holds a change if the whole does."""
        size, gaps = generator.randint(most // 3 + 2, most), [gap for gap, change in enumerate(self.changes) if change]
        around = generator.choice(gaps) if gaps else generator.randrange(len(self.changes))
        first = max(0, min(around - generator.randint(1, size - 3), len(self.sentences) - size))
        return Example(self.sentences[first : first + size], self.changes[first : first + size - 1], self.is_pan)


class ProseSampler:
    def __init__(
        self,
        rows: list[LabelledText],
        authored: Iterable[AuthoredText],
        semantic: Embedder | None,
        settings: ProseSettings,
        share: float = 1.0,
        hybrids: Iterable[MixedText] = (),
    ) -> None:
        self._settings, self._share = settings, share
        self.sources: Counter[str] = Counter()
        solo_length, self._twin_length, self._author_length = settings.text_sentences
        solo, twin = partial(_solo, solo_length), partial(_twin, self._twin_length)
        humans = grouped((row for row in rows if row.label == "human"), lambda row: row.source)
        self.solos = [text for name, own in humans.items() for text in self._take(name, own, solo, settings.solo_limit)]
        prompts = grouped(same_prompt(rows), lambda pair: pair[0].source)
        self.twins = [
            pair for name, own in prompts.items() for pair in self._take(name, own, twin, settings.twin_limit)
        ]
        if semantic and settings.lone_limit:
            self.twins += self._lone_twins(rows, semantic)
        self.hybrids = [
            example
            for name, own in grouped(hybrids, lambda row: row.source).items()
            for example in self._take(name, own, _hybrid, settings.twin_limit)
        ]
        self.strangers: list[tuple[Text, Text]] = []
        self.namesakes: list[tuple[Text, Text]] = []
        self._oeuvres: list[list[Text]] = []
        for name, texts in grouped(authored, lambda row: row.source).items():
            authors = list(grouped(texts, lambda row: row.author).values())
            limit = math.ceil(settings.author_limit / settings.texts_of_an_author)
            prepare = partial(_author, settings.texts_of_an_author, self._author_length)
            if semantic and len(taken := self._take(name, authors, prepare, limit)) > 1:
                self._pair_by_subject(taken, semantic)
                self._oeuvres += [texts for texts in taken if len(texts) > 1]

    def _take(
        self, source: str, items: list[Item], prepare: Callable[[Item, random.Random], Prepared | None], limit: int
    ) -> list[Prepared]:
        generator = random.Random(source)
        prepared = (prepare(item, generator) for item in generator.sample(items, len(items)))
        count = math.ceil(limit * self._share * self._settings.source_weights.get(source, 1))
        taken = list(islice((each for each in prepared if each), count))
        self.sources += Counter({source: len(taken)})
        return taken

    def _lone_twins(self, rows: list[LabelledText], semantic: Embedder) -> list[tuple[Text, Text]]:
        twinned = {human.source for human, _ in same_prompt(rows)}
        lone = grouped((row for row in rows if row.is_generated and row.source not in twinned), lambda row: row.source)
        limit, prepare = self._settings.lone_limit, partial(_lone, self._twin_length)
        machines = [text for name, own in lone.items() for text in self._take(name, own, prepare, limit)]
        humans = [text for text in self.solos if not has_placeholder(" ".join(text))]
        if not machines or not humans:
            return []
        nearest = (_subjects(machines, semantic) @ _subjects(humans, semantic).T).argmax(axis=1)
        return [(humans[index][: self._twin_length], text) for index, text in zip(nearest, machines, strict=True)]

    def _pair_by_subject(self, authors: list[list[Text]], semantic: Embedder) -> None:
        texts = [text for own in authors for text in own]
        owner = np.repeat(np.arange(len(authors)), [len(own) for own in authors])
        vectors = _subjects(texts, semantic)
        for index, cosines in enumerate(vectors @ vectors.T):
            order = np.argsort(-cosines)
            order = order[order != index]
            for pairs, same in ((self.strangers, False), (self.namesakes, True)):
                nearest = order[(owner[order] == owner[index]) == same][:1]
                pairs += [(texts[index], texts[other]) for other in nearest]

    def sentences(self) -> Iterator[str]:
        for text in [*self.solos, *(text for pair in self.twins + self.strangers for text in pair)]:
            yield from text
        for example in self.hybrids:
            yield from example.sentences

    def one_author(self, generator: random.Random) -> Example:
        """Often with a passage left out, or with two texts joined, so that a jump in the subject is no sign."""
        pools = [self.solos, self.twins, self.namesakes]
        (kind,) = generator.choices(range(len(pools)), [2 * len(self.solos), len(self.twins), len(self.namesakes) / 2])
        if kind == 2:
            sentences, _ = splice(generator.choice(self.namesakes), [generator.uniform(0.3, 0.7)])
        else:
            sentences = generator.choice(generator.choice(self.twins) if kind else self.solos)
            if generator.random() < _JUMPS:
                cut = generator.randint(2, len(sentences) - 4)
                sentences = sentences[:cut] + sentences[generator.randint(cut + 1, len(sentences) - 2) :]
        return Example(sentences, [0] * (len(sentences) - 1))

    def long_one_author(self, generator: random.Random) -> Example:
        """All of an author's texts, like the sections of a report."""
        (texts,) = generator.choices(self._oeuvres, [len(own) ** 2 for own in self._oeuvres])
        return Example.of([[sentence for text in generator.sample(texts, len(texts)) for sentence in text]])

    def machine_splice(self, generator: random.Random) -> Example:
        return _spliced(generator.choice(self.twins), generator)

    def author_splice(self, generator: random.Random) -> Example:
        return _spliced(generator.choice(self.strangers), generator)

    def insertion(self, generator: random.Random) -> Example:
        """A paragraph by a model or by another person, after which the text goes on where it left off."""
        own, other = generator.choice(generator.choice([self.twins, self.twins, self.strangers or self.twins]))
        size, place = generator.randint(*_INSERTED_SENTENCES), generator.randint(2, len(own) - 2)
        first = generator.randint(0, len(other) - size)
        return Example.of([own[:place], other[first : first + size], own[place:]])

    def several_hands(self, generator: random.Random) -> Example:
        """Two pairs of texts, each on its own subject."""
        pools = [self.twins, self.strangers]
        texts = [text for pool in generator.sample(pools, 2) for text in generator.sample(generator.choice(pool), 2)]
        return Example.of([text[: generator.randint(4, self._author_length)] for text in texts])

    def hybrid(self, generator: random.Random) -> Example:
        return generator.choice(self.hybrids)

    def two_segments(self, same: bool, generator: random.Random) -> list[str]:
        """By one hand, from one text or from two, or else by two hands on one subject."""
        if not same:
            texts = generator.choice(generator.choice([self.twins, self.strangers or self.twins]))
        elif self.namesakes and generator.random() < _JUMPS:
            texts = generator.choice(self.namesakes)
        else:
            whole = generator.choice([generator.choice(self.solos), generator.choice(self.twins)[1]])
            texts = whole[: len(whole) // 2], whole[len(whole) // 2 :]
        return [" ".join(text[: generator.randint(3, self._author_length)]) for text in texts]


def _subjects(texts: Sequence[Text], semantic: Embedder) -> np.ndarray:
    return semantic.encode([first_words(" ".join(text), _SUBJECT_WORDS) for text in texts])


def _spliced(pair: tuple[Text, Text], generator: random.Random) -> Example:
    first, second = generator.sample(pair, 2)
    if len(second) > _SHORT_TEXT and generator.random() < _RETURNS:
        shares = [generator.uniform(0.15, 0.35), generator.uniform(0.65, 0.85)]
        return Example(*splice([first, second, first], shares))
    # The second text may come in at another place than the first left off, or its position would mark the join.
    return Example.of([first[: generator.randint(3, len(first))], second[generator.randint(0, len(second) - 3) :]])


def _run_of(sentences: Text, longest: int, place: float) -> Text:
    """Nothing if the sentences are too few."""
    first = round(place * max(0, len(sentences) - longest))
    return sentences[first : first + longest] if len(sentences) >= _FEWEST_SENTENCES else []


def _solo(longest: int, row: LabelledText, generator: random.Random) -> Text:
    """Not cleaned: honest documents have headings, lists and references too."""
    return _run_of(PreparedDocument(row.text).sentence_texts, longest, generator.random())


def _twin(
    longest: int, prompt: tuple[LabelledText, list[LabelledText]], generator: random.Random
) -> tuple[Text, Text] | None:
    human, machine = clean(prompt[0]), clean(generator.choice(prompt[1]))
    if has_placeholder(human + machine):
        return None
    own, generated = PreparedDocument(human).sentence_texts, PreparedDocument(machine).sentence_texts
    place = generator.random()
    pair = _run_of(own, longest, place), _run_of([s for s in generated if s not in own], longest, place)
    return pair if all(pair) else None


def _lone(longest: int, row: LabelledText, generator: random.Random) -> Text:
    text = clean(row)
    sentences = [] if has_placeholder(text) else PreparedDocument(text).sentence_texts
    return _run_of(sentences, longest, generator.random())


def _hybrid(row: MixedText, generator: random.Random) -> Example | None:
    """Nothing if the hands take turns by single sentences: no reader could follow that, and it would blur the rest."""
    turns = groupby(zip(row.generated, row.sentences, strict=True), lambda labelled: labelled[0])
    parts = [PreparedDocument(repair(" ".join(text for _, text in own))).sentence_texts for _, own in turns]
    is_clear = len(parts) > 1 and min(map(len, parts)) >= SHORTEST_PART
    return Example.of(parts) if is_clear else None


def _author(most: int, longest: int, rows: list[AuthoredText], generator: random.Random) -> list[Text]:
    texts = (
        _run_of(PreparedDocument(repair(row.text)).sentence_texts, longest, 0)
        for row in generator.sample(rows, len(rows))
    )
    return list(islice(filter(None, texts), most))
