import shutil

import pytest

from lusr_core import Calibration, LusrError, ZeroShotDetector
from lusr_core.locations import SENTENCE_WEIGHTS
from lusr_core.storage.ownership import LIST_FILE
from tests.failures import contents, room_for


@pytest.fixture
def fused(tiny_sentence_weights):
    return ZeroShotDetector.from_pretrained(tiny_sentence_weights, device="cpu")


@pytest.mark.parametrize("has_list", [True, False])
def test_another_kind_of_detector_leaves_nothing_of_the_last(fused, tiny_detector, tmp_path, has_list):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/README.md").write_text("Mine")
    fused.save_pretrained(tmp_path / "a")
    if not has_list:  # as the first release saved it
        (tmp_path / "a" / LIST_FILE).unlink()
    tiny_detector.save_pretrained(tmp_path / "a")
    tiny_detector.save_pretrained(tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b") | {"README.md": b"Mine"}


def test_a_detector_saved_where_it_came_from_keeps_its_records(tmp_path):
    before = contents(folder := shutil.copytree(SENTENCE_WEIGHTS, tmp_path / "copy"))
    ZeroShotDetector.from_pretrained(folder, device="cpu", precision="fp32").save_pretrained(folder)
    assert [name for name, held in before.items() if (folder / name).read_bytes() != held] == []


def test_a_calibration_saved_into_a_detector_is_not_taken_for_an_edit(tiny_detector, tmp_path):
    tiny_detector.save_pretrained(tmp_path)
    tiny_detector.calibration.model_copy(update={"false_alarm_rate": 0.2}).save(tmp_path / "calibration.json")
    tiny_detector.save_pretrained(tmp_path)
    assert Calibration.load(tmp_path / "calibration.json") == tiny_detector.calibration


def test_python_replaces_no_one_else_s_file(tiny_detector, tmp_path):
    (tmp_path / "head.json").write_text('{"mine": 1}')
    for save, path in (
        (tiny_detector.save_pretrained, tmp_path),
        (tiny_detector.calibration.save, tmp_path / "head.json"),
    ):
        with pytest.raises(LusrError, match=r"head\.json"):
            save(path)
    assert contents(tmp_path) == {"head.json": b'{"mine": 1}'}


def test_weights_on_a_full_disk_give_the_cause_and_leave_nothing(fused, tiny_detector, tmp_path):
    for detector in (fused, tiny_detector):
        with pytest.raises(LusrError, match=r"Cannot write .*File too large"), room_for(1000):
            detector.save_pretrained(tmp_path / "out")
        assert list(tmp_path.iterdir()) == []
