"""Whatever is shown as a figure of shipped weights was measured with those very weights."""

import json
from functools import cache

import pytest

from lusr_core import Examiner, StyleChangeDetector, StyleEncoder, ZeroShotDetector
from lusr_core.detect.calibration import Calibration
from lusr_core.locations import ASSETS, DETECTOR_WEIGHTS, PUNCTUATION_RESULTS, RESULTS, SENTENCE_WEIGHTS
from lusr_core.report.about import about_html, default_detector_rows
from lusr_core.report.results import recorded_sections

MODELS = {
    "style": StyleEncoder,
    "inversion": StyleEncoder,
    "sentences": ZeroShotDetector,
    "sentences/fast": ZeroShotDetector,
    "detector": ZeroShotDetector,
    "change": StyleChangeDetector,
}
ROWS = {
    "LUSR (shipped)": "style",
    "Style weights": "style",
    "Style weights, shuffled labels": "style",
    "LUSR DeepSVDD (shipped)": "detector",
    "Plain inversion, all pairs": "inversion",
}


@cache
def hash_of(name):
    return MODELS[name].from_pretrained(ASSETS / "weights" / name).weights_hash


def claims(paths, field):
    """A twin's record says that it is of other weights."""
    records = [json.loads(path.read_bytes()) for path in paths]
    parts = [part for record in records if not record.get("twin") for part in record.get("entries", [record])]
    return {part[field] for part in parts if field in part}


def test_the_rows_of_shipped_weights_in_every_experiment():
    sections = [*recorded_sections(RESULTS), *recorded_sections(PUNCTUATION_RESULTS)]
    entries = [entry for section in sections for entry in section.benchmark.entries]
    claimed = {(each.name, each.weights_hash) for each in entries if each.name in ROWS or "shipped" in each.name}
    assert claimed == {(row, hash_of(name)) for row, name in ROWS.items()}


@pytest.mark.parametrize("name", ["style", "sentences", "sentences/fast", "detector", "change"])
def test_the_records_beside_the_weights(name):
    folder = ASSETS / "weights" / name
    assert claims([*folder.glob("*.json"), *folder.glob("evaluations/*.json")], "weights_hash") == {hash_of(name)}
    if MODELS[name] is ZeroShotDetector:
        calibration = Calibration.load(folder / "calibration.json")
        assert claims(folder.glob("evaluations/*.json"), "calibration_hash") == {calibration.hash}


def test_the_records_that_rest_on_the_style_weights():
    paths = [path for name in ("attribution", "baseline", "explore") for path in (ASSETS / name).glob("*.json")]
    baseline = Examiner().writer_baseline
    assert claims(paths, "style_weights_hash") == {hash_of("style")}
    assert claims(paths, "habits_hash") == {baseline.habits.hash}
    assert claims(paths, "baseline_hash") == {baseline.calibration.hash}


def test_the_readme_s_error_rates_are_about_s(pytestconfig):
    readme = (pytestconfig.rootpath / "README.md").read_text(encoding="utf-8").replace("**", "")
    table = readme.partition("| Texts | Written by | Flagged |\n|---|---|---|\n")[2].partition("\n\n")[0]
    assert table.splitlines() == [f"| {' | '.join(row.values())} |" for row in default_detector_rows()]


def test_about_shows_only_the_error_rates_of_the_calibration_in_use():
    default, sphere = (Calibration.load(each / "calibration.json") for each in (SENTENCE_WEIGHTS, DETECTOR_WEIGHTS))
    first = default_detector_rows()[0]["Texts"]
    assert first in about_html(SENTENCE_WEIGHTS, default, 0.01)
    of_other_weights = about_html(DETECTOR_WEIGHTS, sphere, 0.01)
    assert first not in of_other_weights and "Unseen sources" in of_other_weights
    refitted = about_html(SENTENCE_WEIGHTS, default.model_copy(update={"bands": default.bands[:1]}), 0.01)
    assert "<table" not in refitted and "No error rates have been measured" in refitted
