import math
import random
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core.detect.calibration import Calibration
from lusr_core.detect.results import Detection
from lusr_core.detect.sentence_runs import SentenceScale, machine_stretches
from lusr_core.detect.verdicts import Judge
from lusr_core.signals.interface import Passage

SCALE = SentenceScale(typical=0.2, slope=0.01, steady_words=100)


def sentences(scores, words=20):
    return [Passage(10 * place, 10 * place + 9, str(score), words, score) for place, score in enumerate(scores)]


def human(generator, level=0.25):
    own = generator.gauss(level, 0.02)
    return sentences([generator.gauss(own, 0.06) for _ in range(generator.randint(16, 24))])


@pytest.fixture(scope="module")
def calibration():
    generator = random.Random(0)
    populations = {"easy": [human(generator) for _ in range(600)], "hard": [human(generator, 0.3) for _ in range(600)]}
    return Calibration.fit("weights", populations, false_alarm_rate=0.05, by_sentence=True)


def judged(calibration, scored):
    return Judge(calibration).judge(Detection(id="1"), scored)


def test_a_run_is_shrunk_to_the_whole_texts_scale():
    score, run = SCALE.best_run(sentences([0.2] * 5 + [0.8] * 5 + [0.2] * 10))
    assert run == range(5, 10)
    assert score == pytest.approx(0.2 + 0.6 * math.sqrt(0.0125 / 0.02) - 0.01 * math.log(4), abs=1e-6)


def test_an_even_text_is_its_own_best_run():
    assert SCALE.best_run(sentences([0.7] * 37)) == (0.7, range(37))


def test_one_sentence_is_no_run():
    _, run = SCALE.best_run(sentences([0.2] * 9 + [1.0] + [0.2] * 9))
    assert len(run) == 3


@given(st.lists(st.floats(0, 0.6), min_size=1, max_size=8))
def test_the_stretches_are_the_best_of_all_labellings(scores):
    def worth(labels):
        switches = sum(first != second for first, second in pairwise(labels))
        return sum(20 * (score - 0.4) for score, label in zip(scores, labels, strict=True) if label) - 4 * switches

    stretches = machine_stretches(sentences(scores), 0.2, 0.6)
    found = [any(place in stretch for stretch in stretches) for place in range(len(scores))]
    assert worth(found) == pytest.approx(max(map(worth, product([False, True], repeat=len(scores)))))


def test_the_hardest_population_keeps_the_rate_and_spends_most_of_it(calibration):
    generator, judge = random.Random(1), Judge(calibration)
    flags = sum(judge.judge(Detection(id="1"), human(generator, 0.3)).verdict.is_flag for _ in range(2000))
    assert 50 <= flags <= 140


def test_a_passage_is_marked_to_the_sentence(calibration):
    result = judged(calibration, sentences([0.25] * 7 + [0.7] * 4 + [0.25] * 9))
    assert result.verdict == "mixed" and result.score < result.threshold == result.run_threshold < result.run_score
    assert [(mark.start, mark.end, mark.words) for mark in result.marked] == [(70, 109, 80)]
    assert len(result.sentences) == 20 and [passage.words for passage in result.passages] == [100] * 4


def test_a_generated_text_with_a_strong_part_is_not_mixed(calibration):
    assert judged(calibration, sentences([0.95] * 8 + [0.45] * 12)).verdict == "likely_machine"


def test_the_calibration_is_stored_whole(calibration, tmp_path):
    calibration.save(tmp_path / "calibration.json")
    assert Calibration.load(tmp_path / "calibration.json") == calibration
