"""Verdicts on simulated window scores, where the true rates are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import Calibration, Detection
from lusr_core.detect.results import MarkedPassage
from lusr_core.detect.statistics import RunScale
from lusr_core.detect.verdicts import Judge
from lusr_core.signals.interface import Passage

RATE = 0.05
LEVELS = {"plain": 0.15, "polished": 0.35}


def windows(scores, rescale=float):
    return [
        Passage(100 * place, 100 * place + 99, str(score), 90, round(rescale(score), 6))
        for place, score in enumerate(scores)
    ]


def human_scores(generator, population, count):
    """Each writer has a level of their own, and now and then an unlucky window."""
    return LEVELS[population] + generator.normal(0, 0.03) + generator.exponential(0.04, count)


def fitted(rescale=float):
    generator = np.random.default_rng(0)
    sizes = {"plain": 1500, "polished": 400}
    texts = {
        name: [windows(human_scores(generator, name, generator.integers(1, 13)), rescale) for _ in range(size)]
        for name, size in sizes.items()
    }
    return Judge(Calibration.fit("w", texts, false_alarm_rate=RATE))


@pytest.fixture(scope="module")
def judge():
    return fitted()


def verdict_on(judge, scores):
    return judge.judge(Detection(id=""), windows(scores))


@pytest.mark.parametrize(("length", "trials"), [(1, 1000), (2, 1000), (4, 1000), (10, 600), (120, 100)])
def test_both_flags_together_keep_the_rate_for_the_worst_population_at_any_length(judge, length, trials):
    generator = np.random.default_rng(length)
    flags = sum(verdict_on(judge, human_scores(generator, "polished", length)).verdict.is_flag for _ in range(trials))
    assert flags <= RATE * trials + 2 * (RATE * trials) ** 0.5


@pytest.mark.parametrize(("before", "inside", "after"), [(2, 2, 0), (0, 3, 3), (5, 2, 5), (100, 10, 90)])
def test_a_generated_passage_is_marked_with_its_share(judge, before, inside, after):
    result = verdict_on(judge, [0.2] * before + [0.95] * inside + [0.2] * after)
    assert result.verdict == "mixed"
    assert result.marked == (MarkedPassage(100 * before, 100 * (before + inside) - 1, 90 * inside),)
    assert result.marked_share == round(inside / (before + inside + after), 3)
    assert result.run_score > result.run_threshold


def test_a_wholly_generated_text_is_not_mixed(judge):
    result = verdict_on(judge, [0.95, 0.9, 0.3, 0.97, 0.8, 0.95])
    assert (result.verdict, result.marked, result.marked_share) == ("likely_machine", (), None)


def test_a_few_polished_sentences_are_not_likely_machine(judge):
    assert verdict_on(judge, [0.3, 0.55, 0.3, 0.5, 0.3]).verdict in ("no_evidence", "inconclusive")


def test_verdicts_do_not_depend_on_the_scale_of_the_scores(judge):
    def squeezed(score):
        return 0.6 + float(score) / 10

    generator, other = np.random.default_rng(1), fitted(squeezed)
    texts = [generator.uniform(0.1, generator.uniform(0.4, 1), generator.integers(1, 12)) for _ in range(200)]
    verdicts = [verdict_on(judge, scores).verdict for scores in texts]
    assert verdicts == [other.judge(Detection(id=""), windows(scores, squeezed)).verdict for scores in texts]
    assert len(set(verdicts)) == 4


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=12))
def test_higher_windows_never_weaken_the_evidence(judge, pairs):
    low, high = (verdict_on(judge, [pick(pair) for pair in pairs]) for pick in (min, max))
    assert high.verdict.is_flag >= low.verdict.is_flag
    assert high.reference_humans_as_high <= low.reference_humans_as_high
    assert (high.reference_runs_as_high or 0) <= (low.reference_runs_as_high or 0)


def test_run_scores_by_hand():
    scale = RunScale(typical=0.1, slope=0.2)
    assert scale.runs(windows([0.1, 0.9, 0.5]), longest=2) == [
        (pytest.approx(0.8 / 2**0.5), range(2)),
        (pytest.approx(1.2 / 2**0.5), range(1, 3)),
        (pytest.approx(0.4), range(2, 3)),
    ]
    # Four windows count as two, and get back the allowance for half of the text.
    assert scale.peak(windows([0.6] * 4), longest=2) == pytest.approx(0.5 * 2**0.5 - 0.2 * np.log(2), abs=1e-5)
