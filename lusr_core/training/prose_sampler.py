"""Draw one-author documents and splices, as lists of sentences, so that no line break marks a join."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from ..datasets.authors import AuthoredText
from ..datasets.cleaning import clean, has_placeholder, repair
from ..datasets.corpus import LabelledText
from ..datasets.rows import grouped
from ..datasets.splices import same_prompt, splice
from ..encoder.embedders import Embedder
from ..prepared import PreparedDocument
from ..text.windows import first_words
from .change_recipes import ProseSettings

Item = TypeVar("Item")
Prepared = TypeVar("Prepared")
Text = list[str]

_FEWEST_SENTENCES = 6
_SOLO_SENTENCES, _TWIN_SENTENCES, _AUTHOR_SENTENCES = 30, 18, 10
_SUBJECT_WORDS = 60
_RETURNS = 0.25
_JUMPS = 0.5


@dataclass(frozen=True)
class Example:
    sentences: list[str]
    changes: list[int]
    is_pan: bool = False


class ProseSampler:
    def __init__(
        self,
        rows: list[LabelledText],
        authored: Iterable[AuthoredText],
        semantic: Embedder | None,
        settings: ProseSettings,
        share: float = 1.0,
    ) -> None:
        self._settings, self._share = settings, share
        self.sources: Counter[str] = Counter()
        humans = grouped((row for row in rows if row.label == "human"), lambda row: row.source)
        self.solos = [
            text for name, own in humans.items() for text in self._take(name, own, _solo, settings.solo_limit)
        ]
        prompts = grouped(same_prompt(rows), lambda pair: pair[0].source)
        self.twins = [
            pair for name, own in prompts.items() for pair in self._take(name, own, _twin, settings.twin_limit)
        ]
        self.strangers: list[tuple[Text, Text]] = []
        self.namesakes: list[tuple[Text, Text]] = []
        for name, texts in grouped(authored, lambda row: row.source).items():
            authors = list(grouped(texts, lambda row: row.author).values())
            limit = math.ceil(settings.author_limit / settings.texts_of_an_author)
            prepare = partial(_author, settings.texts_of_an_author)
            if semantic and len(taken := self._take(name, authors, prepare, limit)) > 1:
                self._pair_by_subject(taken, semantic)

    def _take(
        self, source: str, items: list[Item], prepare: Callable[[Item, random.Random], Prepared | None], limit: int
    ) -> list[Prepared]:
        generator = random.Random(source)
        prepared = (prepare(item, generator) for item in generator.sample(items, len(items)))
        count = math.ceil(limit * self._share * self._settings.source_weights.get(source, 1))
        taken = list(islice((each for each in prepared if each), count))
        self.sources += Counter({source: len(taken)})
        return taken

    def _pair_by_subject(self, authors: list[list[Text]], semantic: Embedder) -> None:
        texts = [text for own in authors for text in own]
        owner = np.repeat(np.arange(len(authors)), [len(own) for own in authors])
        vectors = semantic.encode([first_words(" ".join(text), _SUBJECT_WORDS) for text in texts])
        for index, cosines in enumerate(vectors @ vectors.T):
            order = np.argsort(-cosines)
            order = order[order != index]
            for pairs, same in ((self.strangers, False), (self.namesakes, True)):
                nearest = order[(owner[order] == owner[index]) == same][:1]
                pairs += [(texts[index], texts[other]) for other in nearest]

    def sentences(self) -> Iterator[str]:
        for text in [*self.solos, *(text for pair in self.twins + self.strangers for text in pair)]:
            yield from text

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

    def machine_splice(self, generator: random.Random) -> Example:
        return _spliced(generator.choice(self.twins), generator)

    def author_splice(self, generator: random.Random) -> Example:
        return _spliced(generator.choice(self.strangers), generator)


def _spliced(pair: tuple[Text, Text], generator: random.Random) -> Example:
    first, second = generator.sample(pair, 2)
    if len(second) > _AUTHOR_SENTENCES and generator.random() < _RETURNS:
        shares = [generator.uniform(0.15, 0.35), generator.uniform(0.65, 0.85)]
        return Example(*splice([first, second, first], shares))
    # The second text may come in at another place than the first left off, or its position would mark the join.
    kept = first[: generator.randint(3, len(first))], second[generator.randint(0, len(second) - 3) :]
    return Example(kept[0] + kept[1], [0] * (len(kept[0]) - 1) + [1] + [0] * (len(kept[1]) - 1))


def _run_of(sentences: Text, longest: int, place: float) -> Text:
    """Nothing if the sentences are too few."""
    first = round(place * max(0, len(sentences) - longest))
    return sentences[first : first + longest] if len(sentences) >= _FEWEST_SENTENCES else []


def _solo(row: LabelledText, generator: random.Random) -> Text:
    """Not cleaned: honest documents have headings, lists and references too."""
    return _run_of(PreparedDocument(row.text).sentence_texts, _SOLO_SENTENCES, generator.random())


def _twin(prompt: tuple[LabelledText, list[LabelledText]], generator: random.Random) -> tuple[Text, Text] | None:
    human, machine = clean(prompt[0]), clean(generator.choice(prompt[1]))
    if has_placeholder(human + machine):
        return None
    own, generated = PreparedDocument(human).sentence_texts, PreparedDocument(machine).sentence_texts
    place = generator.random()
    pair = _run_of(own, _TWIN_SENTENCES, place), _run_of([s for s in generated if s not in own], _TWIN_SENTENCES, place)
    return pair if all(pair) else None


def _author(most: int, rows: list[AuthoredText], generator: random.Random) -> list[Text]:
    texts = (
        _run_of(PreparedDocument(repair(row.text)).sentence_texts, _AUTHOR_SENTENCES, 0)
        for row in generator.sample(rows, len(rows))
    )
    return list(islice(filter(None, texts), most))
