import json
import re
import shutil
import textwrap

import pytest
from scipy.stats import binomtest

from lusr_core import LusrError, ZeroShotDetector
from lusr_core.datasets.corpus import read_corpus, sample_corpus
from lusr_core.locations import DETECTOR_WEIGHTS, SENTENCE_WEIGHTS
from lusr_core.records.metrics import auroc
from lusr_core.records.training import FittingRecord, TrainingRecord
from lusr_core.report.model_card import write_model_card
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import opening
from tests.synthetic import ESSAY
from trainers.settings.recipe import read_recipe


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


def test_most_school_work_by_a_current_model_is_flagged(shipped_detector, pytestconfig):
    rows = sample_corpus(read_corpus([pytestconfig.rootpath / "corpora/mirrors/test"]), 40)
    flags = [result.verdict.is_flag for result in shipped_detector.score_many(row.text for row in rows)]
    assert binomtest(sum(flags), len(flags), 0.4, alternative="greater").pvalue < 0.05


def test_no_test_mirror_shares_a_subject_or_a_request_with_training(pytestconfig):
    train, test = (
        [json.loads(line) for file in folder.glob("*.jsonl") for line in file.read_bytes().splitlines()]
        for folder in (pytestconfig.rootpath / "corpora/mirrors" / part for part in ("train", "test"))
    )
    assert train and test
    for field in ("topic", "request", "group"):
        assert {row[field].lower() for row in train} & {row[field].lower() for row in test} == set()


def test_a_calibration_of_other_weights_opens_and_is_refused_with_its_command(shipped_detector):
    earlier = ZeroShotDetector.from_pretrained(calibration=DETECTOR_WEIGHTS / "calibration.json")
    assert earlier.weights_hash == shipped_detector.weights_hash
    with pytest.raises(LusrError, match="lusr calibrate TEXTS --out FILE"):
        earlier.score(ESSAY)
    assert ZeroShotDetector.from_pretrained(DETECTOR_WEIGHTS).score(ESSAY).model == earlier.calibration.weights_hash


@pytest.mark.parametrize(("folder", "most_bytes"), [(DETECTOR_WEIGHTS, 15e6), (SENTENCE_WEIGHTS, 25e6)])
def test_the_weights_are_small_and_hold_no_pickle(folder, most_bytes):
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < most_bytes
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}


@pytest.mark.parametrize(
    ("name", "kind", "path"),
    [
        ("detector", TrainingRecord, DETECTOR_WEIGHTS / "training.json"),
        ("tagger-second", TrainingRecord, SENTENCE_WEIGHTS / "training.json"),
        ("fusion", FittingRecord, SENTENCE_WEIGHTS / "fitting.json"),
        ("ngrams", FittingRecord, SENTENCE_WEIGHTS / "fast/fitting.json"),
    ],
)
def test_the_weights_come_from_the_cpu_recipes(pytestconfig, name, kind, path):
    assert kind.load(path).recipe == read_recipe(pytestconfig.rootpath / f"trainers/cpu/{name}.toml").as_record()


@pytest.mark.parametrize("shipped", [DETECTOR_WEIGHTS, SENTENCE_WEIGHTS, SENTENCE_WEIGHTS / "fast"])
def test_the_model_card_is_current(tmp_path, shipped):
    folder = shutil.copytree(shipped, tmp_path / "weights")
    write_model_card(folder)
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert card == (shipped / "README.md").read_text(encoding="utf-8")
    assert "unedited machine essays" in card
