import dataclasses
import json
import shutil

import pytest
import torch

from lusr_core import Calibration, Document, LusrError, ZeroShotDetector
from lusr_core.detect.calibration import Band
from lusr_core.signals.sphere_head import SphereHead
from tests.synthetic import prose


def test_the_score_falls_with_distance_from_the_centre():
    head = SphereHead(2, projection=None)
    head.centre.copy_(torch.tensor([1.0, 0.0]))
    scores = head.closeness(head(torch.tensor([[5.0, 0.0], [0.0, 3.0], [-2.0, 0.0]])))
    assert scores.tolist() == pytest.approx([1, 1 - 2**0.5 / 2, 0])


def test_the_centre_comes_from_machine_text_alone():
    head = SphereHead(2, projection=None)
    pooled = torch.tensor([[11.0, 1.0], [11.0, -1.0], [9.0, 1.0], [9.0, -1.0]])
    head.place_centre(pooled, torch.tensor([True, True, False, False]))
    assert head.centre.tolist() == pytest.approx([1, 0])


@pytest.mark.parametrize(
    ("references_as_high", "verdict"),
    [(0, "likely_machine"), (1, "likely_machine"), (2, "inconclusive"), (9, "inconclusive"), (10, "no_evidence")],
)
def test_verdicts_follow_the_rank_among_199_references(tiny_detector, references_as_high, verdict):
    score = tiny_detector.score(prose("human", 0)).score
    references = [score] * references_as_high + [score - 0.01] * (199 - references_as_high)
    band = Band(min_words=0, populations={"all": references}, machine=[])
    tiny_detector.calibration = Calibration(
        weights_hash=tiny_detector.weights_hash, false_alarm_rate=0.01, bands=[band]
    )
    result = tiny_detector.score(prose("human", 0))
    assert (result.verdict, result.reference_humans_as_high) == (verdict, references_as_high)


def test_a_machine_ending_is_read_and_marked(tiny_detector):
    result = tiny_detector.score(f"{prose('human', 1, 48)}\n\n{prose('machine', 1, 32)}", false_alarm_rate=0.05)
    assert result.verdict == "mixed"
    assert result.text[result.marked[-1].start : result.marked[-1].end] == prose("machine", 1, 32)
    assert result.marked_share == 0.4
    assert all(passage.machine_like for passage in result.passages[-4:])
    assert all(result.text[passage.start : passage.end] == passage.text for passage in result.passages)
    assert sum(passage.words for passage in result.passages) == result.words == 880
    assert result.score == pytest.approx(sum(each.score * each.words for each in result.passages) / 880, abs=1e-6)


@pytest.mark.parametrize("device", ["cpu", "grouped as on a GPU"])
def test_bad_rows_leave_the_others_as_they_are_alone(tiny_detector, monkeypatch, device):
    if device != "cpu":
        monkeypatch.setattr("lusr_core.models.batching._group_size", lambda encoder: 64)
    texts = ["x", prose("human", 1, 40), Document("bad", reason="Broken."), None, prose("machine", 1)]
    results = list(tiny_detector.score_many(texts))
    assert [result.id for result in results] == ["1", "2", "bad", "4", "5"]
    assert [result.verdict == "not_scored" for result in results] == [True, False, True, True, False]
    assert [results[i].score for i in (1, 4)] == pytest.approx(
        [tiny_detector.score(texts[i]).score for i in (1, 4)], abs=1e-4
    )
    with pytest.raises(dataclasses.FrozenInstanceError):
        results[0].score = 1


def test_a_score_that_is_not_a_number_is_no_verdict(tiny_detector):
    tiny_detector.head.scale.zero_()
    rebound = tiny_detector.calibration.model_copy(update={"weights_hash": tiny_detector.weights_hash})
    assert "no valid score" in tiny_detector.with_calibration(rebound).score(prose("human", 1)).reason


def test_a_calibration_for_other_weights_opens_and_is_never_applied(tiny_weights, tiny_detector, tmp_path):
    tiny_detector.calibration.model_copy(update={"weights_hash": "other"}).save(tmp_path / "old.json")
    detector = ZeroShotDetector.from_pretrained(tiny_weights, calibration=tmp_path / "old.json")
    assert detector.calibration.bands == tiny_detector.calibration.bands
    with pytest.raises(LusrError, match="must be refitted"):
        detector.score(prose("human", 1))


@pytest.mark.parametrize("part", ["encoder", "head"])
def test_an_edited_part_needs_a_new_calibration(tiny_detector, part):
    tiny_detector.score(prose("human", 1))
    next(getattr(tiny_detector, part).parameters()).data.add_(0.1)
    with pytest.raises(LusrError, match="must be refitted"):
        tiny_detector.score(prose("human", 1))


def test_nothing_falls_back_on_an_untrained_head(tiny_backbone, tiny_weights, tmp_path):
    with pytest.raises(LusrError, match="no detector head"):
        ZeroShotDetector.from_pretrained(tiny_backbone)
    folder = shutil.copytree(tiny_weights, tmp_path / "weights")
    (folder / "calibration.json").unlink()
    with pytest.raises(LusrError, match="no calibration"):
        ZeroShotDetector.from_pretrained(folder).score(prose("human", 1))
    head = json.loads((folder / "head.json").read_text())
    (folder / "head.json").write_text(json.dumps(head | {"encoder_hash": "other"}))
    with pytest.raises(LusrError, match="another encoder"):
        ZeroShotDetector.from_pretrained(folder)
