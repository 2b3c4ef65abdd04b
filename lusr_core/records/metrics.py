"""Detection metrics in percent, with 95% intervals."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

_RESAMPLES = 500
_RESAMPLES_FOR_A_SPREAD = 200


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, replicates: Sequence[float]) -> "Estimate":
        """A normal interval from the spread of bootstrap replicates."""
        margin = 1.96 * float(np.nanstd(replicates, ddof=1))
        return cls(value, max(0.0, value - margin), min(100.0, value + margin))

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}\u2013{self.high:.1f})"


def auroc(human: Sequence[float], machine: Sequence[float], max_fpr: float | None = None) -> float:
    """Area under the ROC curve. With `max_fpr=0.01` it is AUROC(1), standardised so that chance is 50."""
    from sklearn.metrics import roc_auc_score  # a second, which the app's first page need not wait for

    labels = [0] * len(human) + [1] * len(machine)
    return 100 * float(roc_auc_score(labels, [*human, *machine], max_fpr=max_fpr))


def auroc_estimate(human: Sequence[float], machine: Sequence[float], max_fpr: float | None = None) -> Estimate:
    """AUROC with a seeded percentile bootstrap that resamples each class apart."""
    generator = np.random.default_rng(0)
    levels, ranks = np.unique(-np.array([*human, *machine]), return_inverse=True)

    def resampled_curve(own: np.ndarray) -> np.ndarray:
        """The share at or above each score. Ranking once spares every resample a sort."""
        counts = np.bincount(generator.choice(own, len(own)), minlength=len(levels))
        return np.concatenate([[0], counts.cumsum() / len(own)])

    classes = np.split(ranks, [len(human)])
    draws = [_area(resampled_curve(classes[0]), resampled_curve(classes[1]), max_fpr or 1) for _ in range(_RESAMPLES)]
    low, high = np.percentile(draws, [2.5, 97.5])
    return Estimate(auroc(human, machine, max_fpr), float(low), float(high))


def _area(false_alarms: np.ndarray, caught: np.ndarray, max_fpr: float) -> float:
    """Under an ROC curve up to `max_fpr`, standardised as `auroc` is."""
    stop = int(np.searchsorted(false_alarms, max_fpr))
    last = np.interp(max_fpr, false_alarms[stop - 1 : stop + 1], caught[stop - 1 : stop + 1])
    area = np.trapezoid(np.append(caught[:stop], last), np.append(false_alarms[:stop], max_fpr))
    by_chance = max_fpr**2 / 2
    return 50 + 50 * float(area - by_chance) / (max_fpr - by_chance)


def auroc_1_by_row(human: np.ndarray, machine: np.ndarray) -> np.ndarray:
    """AUROC(1) for each row of scores, far faster than `auroc`. NaN machine scores are left out; a tie counts half."""
    false_alarms = 0.01 * human.shape[1]
    widths = np.clip(false_alarms - np.arange(int(false_alarms) + 1), 0, 1) / false_alarms
    thresholds = -np.sort(-human, axis=1)[:, None, : len(widths)]
    caught = (machine[:, :, None] > thresholds).sum(axis=1) + (machine[:, :, None] == thresholds).sum(axis=1) / 2
    counts = np.isfinite(machine).sum(axis=1)
    mean_catch = caught @ widths / np.where(counts, counts, np.nan)
    by_chance = 0.01 / 2
    return 50 + 50 * (mean_catch - by_chance) / (1 - by_chance)


def bootstrap_mean(cells: Sequence[tuple[np.ndarray, ...]], statistic: Callable[..., Any]) -> Estimate:
    """The mean of a statistic over cells, each of whose arrays is resampled apart."""
    generator = np.random.default_rng(0)

    def mean(draw: Callable[[np.ndarray], np.ndarray]) -> float:
        return float(np.mean([statistic(*map(draw, cell)) for cell in cells]))

    replicates = [mean(lambda values: generator.choice(values, len(values))) for _ in range(_RESAMPLES_FOR_A_SPREAD)]
    return Estimate.around(mean(lambda values: values), replicates)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def rate_estimate(hits: int, total: int) -> Estimate:
    """A proportion with its Wilson interval, which stays honest at zero hits."""
    interval = scipy.stats.binomtest(hits, total).proportion_ci(method="wilson")
    return Estimate(100 * hits / total, 100 * float(interval.low), 100 * float(interval.high))


def confusion(truth: Sequence[int] | np.ndarray, found: Sequence[int] | np.ndarray) -> np.ndarray:
    """The counts of true negatives, false positives, false negatives and true positives."""
    return np.bincount(2 * np.asarray(truth, dtype=int) + np.asarray(found, dtype=int), minlength=4)


def macro_f1(counts: np.ndarray) -> float:
    """In percent, from one `confusion` or from rows of them, which are pooled. An absent class scores 0, as at PAN."""
    negatives, false_positives, false_negatives, positives = np.atleast_2d(counts).sum(axis=0)
    errors = false_positives + false_negatives
    return float(50 * sum(2 * right / max(2 * right + errors, 1) for right in (negatives, positives)))
