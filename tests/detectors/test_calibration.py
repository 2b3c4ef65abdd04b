import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import Calibration, LusrError
from lusr_core.detectors.calibration import Band, conformal_threshold, texts_needed
from lusr_core.detectors.results import Passage


def text(*scores):
    return [Passage(0, 0, "", 100, score) for score in scores]


@pytest.mark.parametrize(("count", "rate", "expected"), [(99, 0.01, 99), (199, 0.01, 198), (100, 0.05, 96)])
def test_the_threshold_is_the_conformal_order_statistic(count, rate, expected):
    assert conformal_threshold(range(count, 0, -1), rate) == expected


@pytest.mark.parametrize(("rate", "expected"), [(0.01, 99), (0.05, 19), (0.003, 333), (0.001, 999)])
def test_texts_needed(rate, expected):
    assert texts_needed(rate) == expected


@pytest.mark.parametrize("rate", [0, -1, 1, 5, float("nan")])
def test_impossible_rates_are_refused(rate):
    with pytest.raises(LusrError, match="is 1%"):
        texts_needed(rate)


@given(st.lists(st.floats(0, 1), min_size=20, max_size=60), st.sampled_from([0.05, 0.1, 0.25]))
def test_each_text_held_out_in_turn_keeps_the_rate(scores, rate):
    flagged = sum(score > conformal_threshold(scores[:i] + scores[i + 1 :], rate) for i, score in enumerate(scores))
    assert flagged <= rate * len(scores)


def test_a_large_easy_population_does_not_lower_a_hard_one_s_threshold():
    band = Band(min_words=0, populations={"easy": [0.1] * 20_000, "hard": [0.7] * 98 + [0.8]}, machine=[])
    assert [band.threshold(rate) for rate in (0.05, 0.01, 0.001)] == [0.7, 0.8, 0.8]


def test_long_texts_lend_their_openings_to_shorter_bands():
    calibration = Calibration.fit("w", {"a": [text(0.1, 0.3, 0.5, 0.7), text(0.9)]}, false_alarm_rate=0.5)
    assert [band.human for band in calibration.bands] == [[0.1, 0.9], [0.2], [0.4]]


def test_a_band_with_too_few_texts_falls_back_on_shorter_ones():
    calibration = Calibration.fit("w", {"a": [text(0.1)] * 99 + [text(0.2, 0.2, 0.2)] * 19})
    assert calibration.band(500).min_words == 0
    assert [calibration.band(words, 0.05).min_words for words in (149, 150, 299, 300)] == [0, 150, 150, 300]
    with pytest.raises(LusrError, match="needs at least 999 human texts, and the calibration has 118"):
        calibration.band(500, 0.001)
