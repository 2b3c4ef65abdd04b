"""Draw windows whose sentences carry their writers' labels: by one writer, spliced, or really co-written."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from lusr_core.signals.families import FAMILIES, HUMAN
from lusr_core.signals.ngram_experts import NgramExperts
from lusr_core.text.windows import count_words

from ..settings.sentences import DrawSettings
from .sentence_mix import SentenceMix, SentenceText
from .surface_habits import roughen, vary

ANY_MACHINE = "machine"
CLASSES = {label: number for number, label in enumerate((HUMAN, *FAMILIES, ANY_MACHINE))}
Labelled = list[tuple[str, str]]
"""Sentences, each with "human", a family's name, or ANY_MACHINE."""


@dataclass(frozen=True)
class DrawnWindow:
    sentences: Labelled
    text: SentenceText | None = None
    """The one that it was taken from, unless it has two writers."""


class SentenceSampler:
    def __init__(self, mix: SentenceMix, settings: DrawSettings) -> None:
        self._mix, self._settings = mix, settings
        self._miner = NgramExperts.load(settings.miner) if settings.miner else None
        self._families = {str(name): share for name, share in settings.families.items() if mix.texts.get(name)}
        self._shares = {name: list(accumulate(mix.shares(name))) for name in (HUMAN, *self._families)}
        self._humans_by_group: dict[str | None, list[SentenceText]] = defaultdict(list)
        self._humans_by_genre: dict[str, list[SentenceText]] = defaultdict(list)
        for text in mix.texts[HUMAN]:
            self._humans_by_genre[_genre(text)].append(text)
            if text.group:
                self._humans_by_group[text.group].append(text)

    def draw(self, words: int, is_human: bool, generator: random.Random) -> DrawnWindow:
        """At least `words` words, where the text has them. `is_human` names the writer of the opening."""
        window = self._as_written(words, is_human, generator)
        if generator.random() >= self._settings.roughened:
            return window
        sentences, labels = zip(*window.sentences, strict=True)
        return DrawnWindow(list(zip(roughen(sentences, generator), labels, strict=True)), window.text)

    def _as_written(self, words: int, is_human: bool, generator: random.Random) -> DrawnWindow:
        kind = generator.random()
        if kind < self._settings.co_written and self._mix.co_written:
            text = generator.choice(self._mix.co_written)
            places = _stretch(text.sentences, words, generator)
            labels = [ANY_MACHINE if (text.labels or [])[place] else HUMAN for place in places]
            varied = vary(text.sentences[places.start : places.stop], generator)
            return DrawnWindow(list(zip(varied, labels, strict=True)))
        family = generator.choices(list(self._families), list(self._families.values()))[0]
        if kind < 1 - self._settings.spliced:
            if is_human and self._miner and generator.random() < 0.5:
                return self._hard_negative(self._miner, FAMILIES.index(family), words, generator)
            label = HUMAN if is_human else family
            return _varied(self._text(label, generator), label, words, generator)
        machine = self._text(family, generator)
        parts = [(self._partner(machine, generator), HUMAN), (machine, family)][:: 1 if is_human else -1]
        opening = _varied(*parts[0], round(words * generator.uniform(0.1, 0.6)), generator).sentences
        left = words - sum(count_words(text) for text, _ in opening)
        return DrawnWindow(opening + _varied(*parts[1], left, generator).sentences)

    def _hard_negative(self, miner: NgramExperts, column: int, words: int, generator: random.Random) -> DrawnWindow:
        """The human window that one family's expert finds most like its own."""

        def evidence(window: DrawnWindow) -> float:
            sentences = [sentence for sentence, _ in window.sentences]
            return float(np.average(miner.evidence(sentences)[:, column], weights=list(map(len, sentences))))

        texts = [self._text(HUMAN, generator) for _ in range(self._settings.candidates)]
        return max((_varied(text, HUMAN, words, generator) for text in texts), key=evidence)

    def _text(self, label: str, generator: random.Random) -> SentenceText:
        return generator.choices(self._mix.texts[label], cum_weights=self._shares[label])[0]

    def _partner(self, machine: SentenceText, generator: random.Random) -> SentenceText:
        """On the same subject or in the same genre where there is one, so that a change of subject tells little."""
        near = self._humans_by_group.get(machine.group) or self._humans_by_genre.get(_genre(machine))
        return generator.choice(near) if near else self._text(HUMAN, generator)


def _genre(text: SentenceText) -> str:
    return text.domain.partition("_")[0]


def window_of(text: SentenceText, label: str, words: int, generator: random.Random) -> DrawnWindow:
    """Whole sentences, as they were written."""
    places = _stretch(text.sentences, words, generator)
    return DrawnWindow([(sentence, label) for sentence in text.sentences[places.start : places.stop]], text)


def _varied(text: SentenceText, label: str, words: int, generator: random.Random) -> DrawnWindow:
    places = _stretch(text.sentences, words, generator)
    return DrawnWindow([(each, label) for each in vary(text.sentences[places.start : places.stop], generator)], text)


def _stretch(sentences: Sequence[str], words: int, generator: random.Random) -> range:
    """Grown on from a sentence drawn at random, and back from it if the text ends first."""
    first = generator.randrange(len(sentences))
    stop, found = first + 1, count_words(sentences[first])
    while found < words and stop - first < len(sentences):
        if stop < len(sentences):
            found, stop = found + count_words(sentences[stop]), stop + 1
        else:
            found, first = found + count_words(sentences[first - 1]), first - 1
    return range(first, stop)
