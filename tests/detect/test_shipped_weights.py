import re
import shutil
import textwrap

import pytest
from scipy.stats import binomtest

from lusr_core.datasets.corpus import read_corpus, sample_corpus
from lusr_core.evaluation.metrics import auroc
from lusr_core.locations import DETECTOR_WEIGHTS
from lusr_core.report.model_card import write_model_card
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import opening
from lusr_core.training.recipe import read_recipe
from lusr_core.training.record import TrainingRecord
from tests.synthetic import ESSAY


def test_the_example_is_flagged(shipped_detector):
    assert shipped_detector.score(ESSAY).verdict == "likely_machine"


@pytest.mark.parametrize(
    "saved",
    [
        textwrap.fill(ESSAY, 60, break_on_hyphens=False).replace("\n", "\r\n"),
        "  " + ESSAY.replace(" the ", "\u00a0the  ").replace("ra", "r\u200ba").replace("tion", "\u00adtion"),
        re.sub(r"libraries", "**libraries**", ESSAY),
    ],
    ids=["wrapped", "odd characters", "markdown"],
)
def test_formatting_does_not_move_the_score(shipped_detector, saved):
    assert shipped_detector.score(saved).score == shipped_detector.score(ESSAY).score


def test_real_essays_are_ranked_below_machine_ones(shipped_detector, shared_data):
    rows = sample_corpus(read_corpus([shared_data / "detect/unseen/herbold"]), 12)
    scores = {"human": [], "machine": []}
    for row in rows:
        scores[row.label].append(shipped_detector.score(opening(normalise(row.text), 200)).score)
    assert auroc(scores["human"], scores["machine"]) >= 95


@pytest.mark.parametrize(
    ("path", "wanted", "words"),
    [
        ("unseen/micusp", lambda row: row.native is False, 400),
        ("test/ielts", lambda row: True, 100),
        ("test/rewrites2026", lambda row: row.label == "human" and row.domain == "literature", 100),
        ("test/famous", lambda row: True, 100),
        ("unseen/apt_eval", lambda row: row.variant == "polished-extreme_minor", 130),
    ],
    ids=["excerpts of papers", "learners", "fiction", "famous speeches", "light polish"],
)
def test_writers_whom_other_detectors_flag_are_seldom_flagged(shipped_detector, shared_data, path, wanted, words):
    """A detector with 20% false alarms would pass each case under one time in twenty. None of these is trained on."""
    rows = sample_corpus([row for row in read_corpus([shared_data / "detect" / path]) if wanted(row)], 40)
    results = list(shipped_detector.score_many(opening(normalise(row.text), words) for row in rows))
    flags = [result.verdict.is_flag for result in results if not result.reason]
    assert binomtest(sum(flags), len(flags), 0.2, alternative="less").pvalue < 0.05


def test_the_weights_are_small_and_hold_no_pickle():
    files = [file for file in DETECTOR_WEIGHTS.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 15e6
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}


def test_the_weights_come_from_the_cpu_recipe(pytestconfig):
    recipe = read_recipe(pytestconfig.rootpath / "trainers/cpu/detector.toml")
    assert TrainingRecord.load(DETECTOR_WEIGHTS / "training.json").recipe == recipe.as_record()


def test_the_model_card_is_current(tmp_path):
    folder = shutil.copytree(DETECTOR_WEIGHTS, tmp_path / "weights")
    write_model_card(folder)
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert card == (DETECTOR_WEIGHTS / "README.md").read_text(encoding="utf-8")
    assert "| herbold |" in card
