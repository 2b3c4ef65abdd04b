import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core.records.metrics import auroc, auroc_estimate, rate_estimate

SCORES = st.lists(st.integers(0, 8), min_size=1, max_size=15)


@given(SCORES, SCORES)
def test_auroc_is_the_share_of_pairs_in_order(human, machine):
    wins = sum((high > low) + (high == low) / 2 for low in human for high in machine)
    assert auroc(human, machine) == pytest.approx(100 * wins / (len(human) * len(machine)))


def test_auroc_1_by_hand():
    # Of 200 humans, two fit in 1%. Half of the machines outrank both, and a quarter outrank only the second.
    area = 0.005 * 0.5 + 0.005 * 0.75
    chance = 0.01**2 / 2
    expected = 50 * (1 + (area - chance) / (0.01 - chance))
    assert auroc(list(range(200)), [300, 250, 198.5, 100.5], max_fpr=0.01) == pytest.approx(expected)
    assert auroc([1] * 10, [1] * 10, max_fpr=0.01) == pytest.approx(50)


def test_the_bootstrap_interval_has_the_analytic_width():
    scores = np.random.default_rng(1).normal(size=200).tolist()
    estimate = auroc_estimate(scores[:100], scores[100:])
    standard_error = 100 * np.sqrt(201 / (12 * 100 * 100))  # Mann-Whitney, when the classes do not differ
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * standard_error, rel=0.15)
    assert estimate.low < estimate.value < estimate.high


@pytest.mark.parametrize(("hits", "expected"), [(0, (0, 0, 3.70)), (10, (10, 5.52, 17.44)), (50, (50, 40.38, 59.62))])
def test_wilson_intervals(hits, expected):
    assert rate_estimate(hits, 100) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("max_fpr", [None, 0.01])
def test_the_quick_bootstrap_agrees_with_scikit_learn(monkeypatch, max_fpr):
    monkeypatch.setattr("lusr_core.records.metrics._RESAMPLES", 30)
    human, machine = (np.random.default_rng(mean).normal(mean, size=250).round(1).tolist() for mean in (0, 2))
    generator = np.random.default_rng(0)
    draws = [auroc(generator.choice(human, 250), generator.choice(machine, 250), max_fpr) for _ in range(30)]
    assert auroc_estimate(human, machine, max_fpr)[1:] == pytest.approx(np.percentile(draws, [2.5, 97.5]))
