import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import Calibration, LusrError
from lusr_core.calibration.conformal import conformal_threshold, texts_needed
from lusr_core.detect.calibration import Band, excerpts_for_short_bands
from lusr_core.detect.reference_texts import ReferenceText, cut_excerpt
from lusr_core.signals.interface import Passage
from tests.synthetic import prose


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
    calibration = Calibration(weights_hash="w", false_alarm_rate=0.01, bands=[band])
    assert [calibration.thresholds(100, rate).score for rate in (0.05, 0.01, 0.001)] == [0.7, 0.8, 0.8]


def test_a_long_text_lends_one_excerpt_to_each_shorter_band():
    calibration = Calibration.fit("w", {"a": [text(*[0.2] * 6), text(0.9)]}, false_alarm_rate=0.5)
    assert {band.min_words: band.human for band in calibration.bands} == {
        0: [0.2, 0.9],
        80: [0.2, 0.9],
        135: [0.2],
        225: [0.2],
        315: [0.2],
        500: [0.2],
    }


def test_excerpts_come_from_anywhere_in_a_text():
    texts = [[Passage(0, 0, str(number), 100, place / 10) for place in range(6)] for number in range(60)]
    bands = Calibration.fit("w", {"a": texts}, false_alarm_rate=0.5).bands
    assert set(bands[2].human) == {0.05, 0.15, 0.25, 0.35, 0.45}
    excerpts = [cut_excerpt(whole := prose("human", seed, 20), 50) for seed in range(30)]
    assert {len(excerpt.split()) for excerpt in excerpts} == {55}
    assert excerpts[-1] in whole
    assert len({prose("human", seed, 20).index(each) // 300 for seed, each in enumerate(excerpts)}) > 2


@pytest.mark.parametrize(("sentences", "lengths"), [(7, []), (8, [55]), (13, [55, 88]), (40, [55, 88, 143])])
def test_short_bands_get_excerpts_near_their_least_length(sentences, lengths):
    assert [len(each.split()) for each in excerpts_for_short_bands(prose("human", 0, sentences))] == lengths


def test_one_author_s_texts_are_joined_once_and_strangers_never():
    own = [ReferenceText(text(0.3, 0.3), author="a")] * 9
    strangers = [ReferenceText(text(0.8, 0.8))] * 9
    bands = Calibration.fit("w", {"all": own + strangers}, false_alarm_rate=0.5).bands
    assert {band.min_words: band.human for band in bands[3:]} == {words: [0.3] for words in (225, 315, 500, 800, 1500)}


def test_a_band_with_too_few_texts_falls_back_on_shorter_ones():
    calibration = Calibration.fit("w", {"a": [text(0.1)] * 99 + [text(0.2, 0.2, 0.2)] * 19})
    assert calibration.band(500).min_words == 80
    assert [calibration.band(words, 0.05).min_words for words in (134, 135, 224, 225, 900)] == [80, 135, 135, 225, 225]
    with pytest.raises(LusrError, match="needs at least 999 human texts, and the calibration has 118"):
        calibration.band(500, 0.001)


def test_a_hard_population_without_long_texts_still_guards_them():
    calibration = Calibration.fit("w", {"hard": [text(0.7, 0.7)] * 60, "easy": [text(*[0.1] * 9)] * 300})
    assert (calibration.band(900).min_words, calibration.thresholds(900).score) == (800, 0.7)


@pytest.mark.parametrize(
    ("count", "threshold", "tests_runs"), [(198, 0.198, False), (199, 0.199, True), (399, 0.398, True)]
)
def test_the_rate_is_halved_only_when_there_are_texts_for_both_halves(count, threshold, tests_runs):
    texts = [text(rank / 1000, rank / 1000) for rank in range(1, count + 1)]
    limits = Calibration.fit("w", {"a": texts}).thresholds(200)
    assert (limits.score, limits.run is not None) == (threshold, tests_runs)


def test_a_version_1_file_opens_with_the_thresholds_that_it_had(tiny_detector):
    old = Calibration.load(Path(__file__).with_name("data") / "calibration-version-1.json")
    assert old.hash == "941b8708643dd017"
    assert [round(old.thresholds(words).score, 3) for words in (50, 150, 9000)] == [0.964, 0.848, 0.758]
    detector = tiny_detector.with_calibration(old.model_copy(update={"weights_hash": tiny_detector.weights_hash}))
    result = detector.score(prose("machine", 1, 40))
    assert (result.verdict, result.reference_humans, result.run_score) == ("likely_machine", 853, None)


@pytest.mark.parametrize("damage", [{"run_scale": None}, {"false_alarm_rate": 7}, {"bands": []}])
def test_a_damaged_file_is_refused(tmp_path, damage):
    calibration = Calibration.fit("w", {"a": [text(0.1, 0.2)] * 99})
    calibration.save(path := tmp_path / "calibration.json")
    assert Calibration.load(path) == calibration
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(LusrError, match="is damaged"):
        Calibration.load(path)
