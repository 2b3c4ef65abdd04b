import shutil
import textwrap

import pytest

from lusr_core import StyleChangeDetector
from lusr_core.datasets.pan import read_pan
from lusr_core.locations import ASSETS, CHANGE_WEIGHTS, FIRST_CHANGE_WEIGHTS
from lusr_core.records.metrics import confusion, macro_f1
from lusr_core.records.training import FittingRecord, TrainingRecord
from lusr_core.report.model_card import write_change_card
from tests.synthetic import ESSAY
from trainers.settings.recipe import read_recipe

TWO_VOICES = (ASSETS / "examples/two-voices.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def detector():
    return StyleChangeDetector.from_pretrained()


def test_two_voices_get_a_boundary_and_one_gets_none(detector):
    assert (detector.detect(TWO_VOICES).boundaries, detector.detect(ESSAY).boundaries) == ([7], [])


def test_layout_and_curly_quotes_do_not_move_the_probabilities(detector):
    text = TWO_VOICES.replace("dont", "don't")
    saved = textwrap.fill(text.replace("'", "\u2019"), 50, break_on_hyphens=False).replace("\n", "\r\n")
    assert detector.detect(saved).probabilities == detector.detect(text).probabilities


def test_real_forum_posts(detector, shared_data):
    documents = read_pan([shared_data / "pan25/validation/easy"])[:25]
    found = [change for each in detector.detect_many((d.text for d in documents), pan=True) for change in each.changes]
    assert macro_f1(confusion([change for each in documents for change in each.changes], found)) > 85


def test_the_weights_are_small_and_come_from_the_cpu_recipe(pytestconfig):
    files = [file for file in CHANGE_WEIGHTS.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 15e6
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}
    recipe = read_recipe(pytestconfig.rootpath / "trainers/cpu/change.toml")
    assert TrainingRecord.load(CHANGE_WEIGHTS / "training.json").recipe == recipe.as_record()
    second = read_recipe(pytestconfig.rootpath / "trainers/cpu/stretches.toml")
    assert FittingRecord.load(CHANGE_WEIGHTS / "fitting.json").recipe == second.as_record()


def test_a_calibration_of_other_weights_is_refused_with_its_command(lusr):
    result = lusr(
        "changes", ASSETS / "examples/two-voices.txt", "--calibration", FIRST_CHANGE_WEIGHTS / "calibration.json"
    )
    assert result.code and "lusr calibrate --changes TEXTS --out FILE" in " ".join(result.err.split())


def test_the_model_card_is_current(detector, tmp_path):
    folder = shutil.copytree(CHANGE_WEIGHTS, tmp_path / "weights")
    write_change_card(folder, detector.weights_hash)
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert card == (CHANGE_WEIGHTS / "README.md").read_text(encoding="utf-8")
    assert "herbold, spliced" in card
