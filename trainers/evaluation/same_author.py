"""Fit the strengths of evidence for one author or two, and measure them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from lusr_core.attribution.same_author import Evidence, EvidenceRates, SameAuthorCalibration, terms
from lusr_core.writers.cohort import discount

from .writer_baseline import KNOWN_TEXTS, Encode, Signals
from .writer_trials import Population

_SET_TRIALS_A_WRITER = 12


@dataclass(frozen=True)
class PairTrials:
    population: Population
    similarities: np.ndarray
    words: np.ndarray
    is_same: np.ndarray

    @classmethod
    def of(cls, population: Population, signals: Signals, commonness: Encode) -> Self:
        words, common, rows = population.words, commonness(population.texts), []
        spaces = [(share, encode(population.texts)) for share, encode in signals]
        cosines = [(share, vectors @ vectors.T) for share, vectors in spaces]

        def product(square: np.ndarray, one: Sequence[int], other: Sequence[int]) -> float:
            return float(np.sqrt(words[list(one)]) @ square[np.ix_(one, other)] @ np.sqrt(words[list(other)]))

        for a, b, is_same in _sides(population):
            similarity = sum(
                share * product(own, a, b) / (product(own, a, a) * product(own, b, b)) ** 0.5 for share, own in cosines
            )
            rows.append((similarity - discount(common[a], common[b]), (words[a].sum(), words[b].sum()), is_same))
        return cls(population, *map(np.array, zip(*rows, strict=True)))

    def rates(self, calibration: SameAuthorCalibration) -> EvidenceRates:
        ratios = calibration.log_ratios(self.similarities, self.words)
        same, different = ratios[self.is_same], ratios[~self.is_same]
        cost = (np.log2(1 + 10**-same).mean() + np.log2(1 + 10**different).mean()) / 2
        return EvidenceRates(
            population=self.population.name,
            writers=len(self.population.writers),
            same=_shares(same),
            different=_shares(different),
            cost=round(float(cost), 2),
        )


def fit_same_author(trials: Sequence[PairTrials], baseline_hash: str) -> SameAuthorCalibration:
    """Each population counts by the root of its number of writers, and the two answers count alike."""
    most = float(np.quantile(np.concatenate([each.words for each in trials]), 0.99))
    rows = np.concatenate([terms(each.similarities, each.words, most) for each in trials])
    counts = [np.full(len(each.words), len(each.population.writers) ** 0.5 / len(each.words)) for each in trials]
    model = LogisticRegression(C=1e4, fit_intercept=False, max_iter=1000)
    model.fit(rows, np.concatenate([each.is_same for each in trials]), np.concatenate(counts))
    return SameAuthorCalibration(
        baseline_hash=baseline_hash,
        weights=(model.coef_[0] / np.log(10)).round(5).tolist(),
        most_words=round(most),
        writers={each.population.name: len(each.population.writers) for each in trials},
    )


def _sides(population: Population) -> Iterator[tuple[list[int], list[int], bool]]:
    """One text against known ones on other subjects, and then sets against sets."""
    for trials in map(population.trials, KNOWN_TEXTS):
        for known, own, other in zip(trials.known.tolist(), trials.own.tolist(), trials.other.tolist(), strict=True):
            yield from ((known, [own], True), (known, [other], False))
    draw = random.Random(0)
    for writer in population.writers * _SET_TRIALS_A_WRITER:
        stranger = draw.choice([each for each in population.writers if each != writer])
        size = draw.randint(1, min(len(writer) // 2, len(stranger)))
        texts = draw.sample(writer, 2 * size)
        yield from ((texts[:size], texts[size:], True), (texts[:size], draw.sample(stranger, size), False))


def _shares(log_ratios: np.ndarray) -> dict[Evidence, float]:
    counts = Counter(map(Evidence.of, log_ratios.tolist()))
    return {evidence: round(100 * counts[evidence] / len(log_ratios), 1) for evidence in Evidence}
