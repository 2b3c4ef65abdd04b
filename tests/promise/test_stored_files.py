"""A file that any version of LUSR wrote still opens, with nothing lost.

`files/` holds one small file of each format and version, saved by the code of that time: commit e2d51d1 for version 1
of the encoder, calibration and evaluation, 132913b for version 1 of the change head, and 656c772 for the rest of what
it stored. Never write them again.
When a format gets a new version, add a file beside them.
"""

import json
from pathlib import Path

import pytest

from lusr_core import Calibration, SupportSet
from tests.promise.offer import resolve

FILES = Path(__file__).with_name("files")

READERS = {
    "lusr-benchmark": "lusr_core.records.benchmark.Benchmark",
    "lusr-cache-entry": "lusr_core.models.cache._Index",
    "lusr-calibration": "lusr_core.Calibration",
    "lusr-change-calibration": "lusr_core.changes.calibration.ChangeCalibration",
    "lusr-change-head": "lusr_core.changes.head.ChangeConfig",
    "lusr-checkpoint": "trainers.run_folder.Progress",
    "lusr-classifier-head": "trainers.baselines.linear_head.ClassifierConfig",
    "lusr-corpus-progress": "lusr_core.jobs.job.CorpusProgress",
    "lusr-deepsvdd-head": "lusr_core.signals.sphere_files.HeadConfig",
    "lusr-encoder": "lusr_core.models.config.EncoderConfig",
    "lusr-evaluation": "lusr_core.records.evaluation.Evaluation",
    "lusr-evidence-head": "lusr_core.signals.evidence_head.EvidenceConfig",
    "lusr-fitting-record": "lusr_core.records.training.FittingRecord",
    "lusr-fusion": "lusr_core.signals.fusion.FusionConfig",
    "lusr-hold-out-scores": "trainers.evaluation.hold_out.FoldScores",
    "lusr-map-reference": "lusr_core.explore.map_reference.MapRecord",
    "lusr-marker-association": "lusr_core.records.association.Association",
    "lusr-ngram-experts": "lusr_core.signals.ngram_experts.NgramConfig",
    "lusr-paraphrase-progress": "trainers.paraphrasing.job.ParaphraseProgress",
    "lusr-reference-humans": "lusr_core.match.reference_humans.ReferenceRecord",
    "lusr-rewording": "lusr_core.drafts.reworded.RewordingModel",
    "lusr-sentence-tagger": "lusr_core.signals.tagger_files.TaggerConfig",
    "lusr-support-set": "lusr_core.SupportSet",
    "lusr-sweep-outcome": "trainers.evaluation.sweep.Outcome",
    "lusr-training-record": "lusr_core.records.training.TrainingRecord",
    "lusr-whitening-record": "lusr_core.records.training.WhiteningRecord",
    "lusr-writer-baseline": "lusr_core.writers.calibration.WriterCalibration",
}


def values(content, where=""):
    """Every value of a JSON document, by its place."""
    if isinstance(content, dict | list):
        for name, part in content.items() if isinstance(content, dict) else enumerate(content):
            yield from values(part, f"{where}/{name}")
    else:
        yield where, content


@pytest.mark.parametrize("path", sorted(FILES.glob("*.json")), ids=lambda path: path.stem)
def test_a_frozen_file_opens_whole(path):
    stored = json.loads(path.read_text(encoding="utf-8"))
    opened = resolve(READERS[stored.pop("format")]).load(path)
    del stored["format_version"]
    assert dict(values(stored)).items() - dict(values(opened.model_dump(mode="json"))).items() == set()


@pytest.mark.parametrize("name", READERS)
def test_every_version_of_a_format_has_a_frozen_file(name):
    versions = range(1, resolve(READERS[name]).VERSION + 1)
    wanted = [f"{name.removeprefix('lusr-')}-{version}.json" for version in versions]
    assert [file for file in wanted if not (FILES / file).is_file()] == []


@pytest.mark.parametrize(
    ("version", "digest", "short", "long"),
    [
        (1, "022f867aaab5a2dd", (0.487, None), (0.487, None)),
        (2, "a33e518b170ef786", (0.545, None), (0.5665, 0.213387)),
        (3, "3807426d4a361a06", (0.469, None), (0.436766, 0.436766)),
    ],
)
def test_a_frozen_calibration_keeps_its_hash_and_thresholds(version, digest, short, long):
    calibration = Calibration.load(FILES / f"calibration-{version}.json")
    assert calibration.hash == digest
    assert [(found.score, found.run) for found in map(calibration.thresholds, (60, 2000))] == [short, long]


def test_a_frozen_style_change_calibration_keeps_its_thresholds():
    calibration = resolve(READERS["lusr-change-calibration"]).load(FILES / "change-calibration-1.json")
    thresholds = [calibration.threshold(gaps, rate) for gaps in (5, 100) for rate in (0.05, 0.2)]
    assert thresholds == [0.718804, 0.545589, 0.92749, 0.857305]


def test_a_frozen_support_set_keeps_its_vectors():
    assert SupportSet.load(FILES / "support-set-1.json").vectors.ravel() == pytest.approx([1, 0, 0.6, 0.8])
