"""Fit the writer baseline on validation authors, and measure it on others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lusr_core.calibration.conformal import conformal_threshold, population_threshold
from lusr_core.documents import Document
from lusr_core.writers.baseline import (
    FEWEST_KNOWN_WORDS,
    WriterBaseline,
    class_allowance,
    comparable,
    distinct_from,
    likeness,
)
from lusr_core.writers.calibration import LengthScale, MeasuredRates
from lusr_core.writers.cohort import discount, drift

from ..data.authors import Problem
from ..data.cleaning import repair
from .writer_trials import Population

FALSE_ALARM_RATE = 0.05
KNOWN_TEXTS = (1, 2, 3)

Encode = Callable[[Sequence[str]], np.ndarray]
Signals = Sequence[tuple[float, Encode]]
"""Ways to make unit vectors, each with its share of the similarity."""


@dataclass(frozen=True)
class Similarities:
    """Of one population's trials. The rows are the writer's own text, another person's, and a machine's."""

    population: str
    known_texts: int
    values: np.ndarray
    words: np.ndarray
    texts: int
    """How many different texts of the writers' own were tried."""

    def distances(self, scale: LengthScale) -> np.ndarray:
        return np.stack(list(map(scale.distances, self.values, self.words)))


def similarities(
    populations: Sequence[Population], signals: Signals, commonness: Encode | None = None, leaning: Encode | None = None
) -> Iterator[Similarities]:
    for population in populations:
        words, spaces = population.words, [(share, encode(population.texts)) for share, encode in signals]
        common, leanings = (own(population.texts) if own else np.zeros(len(words)) for own in (commonness, leaning))
        for known in KNOWN_TEXTS:
            trials = population.trials(known)
            sides = [np.c_[new, trials.known] for new in (trials.own, trials.other, trials.machine)]
            values = [
                [
                    sum(share * likeness(vectors[row], words[row]) for share, vectors in spaces)
                    - discount(common[row[:1]], common[row[1:]])
                    - drift(leanings[row])
                    for row in side
                ]
                for side in sides
            ]
            lengths = [np.c_[words[side[:, 0]], words[side[:, 1:]].sum(axis=1)] for side in sides]
            yield Similarities(population.name, known, np.array(values), np.array(lengths), len(set(trials.own)))


@dataclass(frozen=True)
class Fit:
    scale: LengthScale
    thresholds: list[float]

    @classmethod
    def on(cls, found: Sequence[Similarities]) -> Self:
        """On the same-author trials alone. Each threshold is that of the population which needs the highest."""
        scale = LengthScale.fit(*map(np.concatenate, zip(*((e.values[0], e.words[0]) for e in found), strict=True)))
        own = [
            {trials.population: trials.distances(scale)[0].tolist() for trials in found if trials.known_texts == known}
            for known in KNOWN_TEXTS
        ]
        return cls(scale, [round(population_threshold(distances, FALSE_ALARM_RATE), 3) for distances in own])

    def rates(self, found: Similarities) -> MeasuredRates:
        own, others, machines = found.distances(self.scale) - self.thresholds[found.known_texts - 1]
        return MeasuredRates(
            population=found.population,
            known_texts=found.known_texts,
            texts=found.texts,
            false_alarms=percent_over(own),
            false_alarms_in_a_class=percent_over(own, class_allowance(found.distances(self.scale)[0].tolist())),
            others_caught=percent_over(others),
            machines_caught=percent_over(machines),
        )


def signals_of(baseline: WriterBaseline, style: Encode) -> tuple[Signals, Encode]:
    """The baseline's likeness and commonness, with `style` giving its style vectors."""
    share = baseline.calibration.style_share
    signals: Signals = [
        (share, lambda texts: baseline.project(style(texts))),
        (1 - share, lambda texts: baseline.without_genre(baseline.habits.encode(texts))),
    ]
    return signals, lambda texts: baseline.commonness(style(texts))


def own_threshold(distances: np.ndarray) -> float:
    return conformal_threshold(distances.tolist(), FALSE_ALARM_RATE)


def percent_over(values: np.ndarray, level: float = 0) -> float:
    return round(100 * float(np.mean(values > level)), 1)


def student_rates(name: str, problems: Sequence[Problem], baseline: WriterBaseline, style: Encode) -> MeasuredRates:
    """False alarms on the same-author problems of a verification set, which come with their own known texts."""
    found = []
    for problem in (each for each in problems if each.same):
        new, *known = (comparable(Document(0, repair(text))) for text in (problem.unknown, *problem.known))
        texts = [each.text for each in (new, *distinct_from(new, known))]
        words = np.array([len(text.split()) for text in texts])
        if not new.reason and words[1:].sum() >= FEWEST_KNOWN_WORDS:
            distance = baseline.distance(style(texts), baseline.habits.encode(texts), words)
            found.append((distance, distance - baseline.calibration.threshold(len(texts) - 1)))
    distances, excess = np.array(found).T
    return MeasuredRates(
        population=name,
        are_students=True,
        known_texts=None,
        texts=len(found),
        false_alarms=percent_over(excess),
        false_alarms_in_a_class=percent_over(excess, class_allowance(distances.tolist())),
    )
