"""A signal that the detector has never heard of gets calibrated verdicts."""

import pytest

from lusr_core import Calibration, Examiner, LusrError, ZeroShotDetector
from lusr_core.signals.interface import scored_passages
from tests.synthetic import prose


class LongWords:
    """Its scores are not between 0 and 1, and it has no weights."""

    fingerprint = "long-words"

    def score(self, documents, on_batch=None):
        for document in documents:
            windows = document.own_windows
            yield scored_passages(document.text, windows, [len(window.text) / window.words for window in windows])


@pytest.fixture
def detector():
    detector = ZeroShotDetector(signal=LongWords())
    detector.calibrate([prose("human", seed, 24) for seed in range(200)], false_alarm_rate=0.05)
    return detector


def test_it_keeps_the_false_alarm_rate_and_catches_machine_text(detector):
    humans = detector.score_many(prose("human", seed, 24) for seed in range(1000, 1400))
    assert 4 <= sum(result.verdict.is_flag for result in humans) <= 36  # 5% is 20, and the references are a sample too
    assert {detector.score(prose("machine", seed, 24)).verdict for seed in range(10)} == {"likely_machine"}


def test_it_marks_a_generated_part_and_is_spared_what_cannot_be_scored(detector):
    opening = prose("human", 1, 24)
    mixed, short = detector.score_many([f"{opening} {prose('machine', 1, 8)}", "Too short."])
    assert (mixed.verdict, short.verdict) == ("mixed", "not_scored")
    assert [(passage.start, passage.end) for passage in mixed.marked] == [(len(opening) + 1, len(mixed.text))]


def test_its_calibration_can_be_saved_and_is_bound_to_its_fingerprint(detector, tmp_path):
    detector.calibration.save(tmp_path / "own.json")
    signal = LongWords()
    examiner = Examiner(ZeroShotDetector(signal=signal, calibration=Calibration.load(tmp_path / "own.json")))
    assert examiner.examine(prose("machine", 1), changes=False).detection == detector.score(prose("machine", 1))
    signal.fingerprint = "longer-words"
    with pytest.raises(LusrError, match="must be refitted"):
        examiner.examine(prose("machine", 1), changes=False)
