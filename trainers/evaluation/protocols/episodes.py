"""The arithmetic of few-shot trials. Every matrix of scores has one row a trial."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lusr_core.records.metrics import Estimate, auroc_1_by_row, unit_rows

_REPLICATES = 60
_TRIALS_IN_A_REPLICATE = 100


def draw_supports(texts: int, size: int, trials: int, generator: np.random.Generator) -> np.ndarray:
    return np.stack([generator.choice(texts, size, replace=False) for _ in range(trials)])


def centroids(vectors: np.ndarray, supports: np.ndarray) -> np.ndarray:
    return unit_rows(vectors[supports].sum(axis=1))


@dataclass(frozen=True)
class Queries:
    """Texts of one origin."""

    vectors: np.ndarray
    withheld: np.ndarray | None = None
    """Trials x texts: whether a text is in that trial's support, or made from one that is."""

    def scores(
        self,
        prototypes: Sequence[np.ndarray],
        trials: slice,
        pooled: int,
        resample: bool,
        generator: np.random.Generator,
    ) -> np.ndarray:
        """Each query's highest cosine to a prototype; NaN where it holds a withheld text."""
        count = len(self.vectors)
        texts = generator.integers(count, size=count) if resample else np.arange(count)
        members = texts[:, None] if pooled == 1 else texts[draw_supports(count, pooled, count, generator)]
        queries = centroids(self.vectors, members)
        scores = np.max([prototype[trials] @ queries.T for prototype in prototypes], axis=0)
        return scores if self.withheld is None else np.where(self.withheld[trials][:, members].any(2), np.nan, scores)


@dataclass(frozen=True)
class FewShotTask:
    """Tell machine queries from human ones, given each trial's prototypes."""

    prototypes: Sequence[np.ndarray]
    human: Queries
    machine: Sequence[Queries]
    pooled: int = 1

    def area(self, trials: slice, resample: bool, generator: np.random.Generator) -> float:
        human, *machine = (
            queries.scores(self.prototypes, trials, self.pooled, resample, generator)
            for queries in (self.human, *self.machine)
        )
        return float(np.nanmean(auroc_1_by_row(human, np.concatenate(machine, axis=1))))


def mean_area(tasks: Sequence[FewShotTask], trials: int) -> Estimate:
    """AUROC(1), averaged over trials and then tasks. The interval is a bootstrap of the queries and the trials."""
    generator = np.random.default_rng(0)

    def mean(chosen: Callable[[], slice], resample: bool) -> float:
        return float(np.mean([task.area(chosen(), resample, generator) for task in tasks]))

    def some_trials() -> slice:
        start = int(generator.integers(max(1, trials - _TRIALS_IN_A_REPLICATE + 1)))
        return slice(start, start + _TRIALS_IN_A_REPLICATE)

    value = mean(lambda: slice(None), resample=False)
    return Estimate.around(value, [mean(some_trials, resample=True) for _ in range(_REPLICATES)])
