"""Detection metrics in percent, with 95% intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

_RESAMPLES = 500


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}\u2013{self.high:.1f})"


def auroc(human: Sequence[float], machine: Sequence[float], max_fpr: float | None = None) -> float:
    """Area under the ROC curve. With `max_fpr=0.01` it is AUROC(1), standardised so that chance is 50."""
    labels = [0] * len(human) + [1] * len(machine)
    return 100 * float(roc_auc_score(labels, [*human, *machine], max_fpr=max_fpr))


def auroc_estimate(human: Sequence[float], machine: Sequence[float], max_fpr: float | None = None) -> Estimate:
    """AUROC with a seeded percentile bootstrap that resamples each class apart."""
    generator = np.random.default_rng(0)

    def resample(scores: Sequence[float]) -> list[float]:
        return list(generator.choice(scores, len(scores)))

    draws = [auroc(resample(human), resample(machine), max_fpr) for _ in range(_RESAMPLES)]
    low, high = np.percentile(draws, [2.5, 97.5])
    return Estimate(auroc(human, machine, max_fpr), float(low), float(high))


def rate_estimate(hits: int, total: int) -> Estimate:
    """A proportion with its Wilson interval, which stays honest at zero hits."""
    interval = binomtest(hits, total).proportion_ci(method="wilson")
    return Estimate(100 * hits / total, 100 * float(interval.low), 100 * float(interval.high))
