import json
import math
import shutil
import subprocess
import sys
from itertools import count

import pytest

from lusr_core import Calibration, LusrError, ZeroShotDetector
from lusr_core.detect import fast_path
from lusr_core.detect.calibration import Band
from lusr_core.encoder.onnx import export
from lusr_core.encoder.onnx.cache import CACHE_VARIABLE, cache_folder
from lusr_core.encoder.onnx.runtime import Session
from lusr_core.signals import compiled
from tests.synthetic import ESSAY, prose

TEXTS = [prose("human", 1, 40), "x", prose("machine", 1), prose("human", 2)]


@pytest.fixture
def folder(tiny_weights, tmp_path, monkeypatch):
    """A tiny model gains nothing from int8, so it has to be made to use it."""
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(export, "_LEAST_SPEED_UP", -1)
    monkeypatch.setattr(compiled, "_MAX_RELATIVE_ERROR", math.inf)
    return shutil.copytree(tiny_weights, tmp_path / "weights")


def load(folder, **options):
    return ZeroShotDetector.from_pretrained(folder, device="cpu", **options)


def scores(detector):
    return [result.score for result in detector.score_many(TEXTS)]


def threshold_at(detector, score):
    band = Band(min_words=0, populations={"all": [score] * 199}, machine=[])
    return Calibration(weights_hash=detector.weights_hash, false_alarm_rate=0.01, bands=[band])


def test_int8_is_near_fp32_under_the_same_hash(folder, tiny_detector):
    fast = load(folder)
    assert (fast.back_end, tiny_detector.back_end) == ("ONNX Runtime, cpu, int8", "torch, cpu, fp32")
    assert fast.weights_hash == tiny_detector.weights_hash
    assert scores(tiny_detector) != scores(fast) == pytest.approx(scores(tiny_detector), abs=0.02)


@pytest.mark.parametrize(("limit", "value"), [("_LEAST_SPEED_UP", math.inf), ("_MAX_RELATIVE_ERROR", 0)])
def test_int8_is_not_used_where_it_is_slow_or_coarse(folder, tiny_detector, monkeypatch, limit, value):
    monkeypatch.setattr(compiled if hasattr(compiled, limit) else export, limit, value)
    assert load(folder).back_end == "ONNX Runtime, cpu, fp32"
    assert scores(load(folder)) == pytest.approx(scores(tiny_detector), abs=1e-5)


def test_a_score_owes_nothing_to_its_neighbours_or_the_threads(folder, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = [load(folder).score(text).score for text in TEXTS]
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    assert scores(load(folder)) == alone


def test_a_threshold_between_the_two_scores_gets_the_exact_verdict(folder, tiny_detector, monkeypatch):
    rounded, exact = load(folder).score(TEXTS[3]).score, tiny_detector.score(TEXTS[3]).score
    assert abs(rounded - exact) > 1e-5
    # The English sample says little about this model's errors. test_second_look.py checks the shipped margin.
    monkeypatch.setattr(fast_path, "_MARGIN", 100)
    threshold_at(tiny_detector, (rounded + exact) / 2).save(folder / "calibration.json")
    result = load(folder).score(TEXTS[3])
    assert result.verdict.is_flag == (exact > rounded)
    assert result.score == pytest.approx(exact, abs=3e-6)
    assert load(folder).with_calibration(threshold_at(tiny_detector, 0.99)).score(TEXTS[3]).score == result.score


def test_a_text_is_read_once_for_all_who_share_the_detector(folder, monkeypatch):
    detector = load(folder)
    first = scores(detector)
    monkeypatch.delattr(Session, "run")
    assert scores(detector.with_calibration(detector.calibration)) == first


def test_reading_ahead_is_bounded_and_loses_nothing_before_an_error(folder, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    detector, seeds = load(folder), count()
    next(detector.score_many(prose("human", seed) for seed in seeds))
    assert next(seeds) <= 5

    def failing():
        yield from TEXTS
        raise OSError("unplugged")

    found = []
    with pytest.raises(OSError, match="unplugged"):
        for result in detector.score_many(failing()):
            found.append(result.score)
    assert found == scores(detector)


def test_progress_is_reported_for_the_text_last_taken(folder):
    events = []

    def stream():
        for text in (TEXTS[0], TEXTS[2]):
            events.append("taken")
            yield text

    list(load(folder).score_many(stream(), on_batch=events.append))
    assert list(dict.fromkeys(events[:-2])) == ["taken", 0.2, 0.4, 0.6, 0.8, 1]
    assert events[-2:] == ["taken", 1]


def test_reading_the_torch_weights_changes_nothing_and_editing_them_counts(folder):
    detector = load(folder)
    before = scores(detector)
    assert detector.encoder.dimensions == 16
    assert detector.fast_path and scores(detector) == before
    detector.head.scale.zero_()
    other = load(folder)
    other.head = detector.head
    for edited in (detector, other):
        with pytest.raises(LusrError, match="must be refitted"):
            edited.score(TEXTS[0])
        assert "no valid score" in edited.with_calibration(threshold_at(edited, 0.5)).score(TEXTS[0]).reason


def test_a_warm_cache_does_not_hide_damaged_weights(folder):
    detector = load(folder)
    adapter = folder / "adapter.safetensors"
    adapter.write_bytes(adapter.read_bytes()[:-4] + bytes(4))
    for use in (lambda: load(folder), lambda: detector.encoder):
        with pytest.raises(LusrError, match="another encoder"):
            use()


def test_a_damaged_graph_is_built_again(folder):
    before = scores(load(folder))
    (graph,) = cache_folder().glob("*/int8.onnx")
    graph.write_bytes(graph.read_bytes()[:100])
    assert scores(load(folder)) == before


def test_other_encoders_and_uncalibrated_weights_stay_on_torch(folder, monkeypatch):
    monkeypatch.setattr(export, "_MAX_PARAMETERS", 0)
    assert load(folder).back_end.startswith("torch")
    assert load(folder).score(TEXTS[2]).verdict.is_flag
    shutil.rmtree(cache_folder())
    (folder / "calibration.json").unlink()
    assert load(folder).fast_path is None
    assert not cache_folder().exists()


def test_the_exact_path_can_be_asked_for(lusr, folder, tiny_detector, tmp_path, monkeypatch):
    (tmp_path / "essay.txt").write_text(TEXTS[0])
    command = ["score", tmp_path / "essay.txt", "--json", "--model", folder, "--device", "cpu"]
    exact = tiny_detector.score(TEXTS[0]).score
    assert lusr("--precision", "fp32", *command).rows[0]["score"] == exact != lusr(*command).rows[0]["score"]
    monkeypatch.setenv("LUSR_PRECISION", "fp32")
    assert lusr(*command).rows[0]["score"] == exact
    monkeypatch.setenv("LUSR_PRECISION", "fp64")
    assert "LUSR_PRECISION must be one of" in lusr(*command).err


def test_a_warm_start_imports_no_model_library():
    expected = load(None).score(ESSAY).score
    command = [sys.executable, "-X", "importtime", "-m", "lusr_core", "score", "-", "--json", "--device", "cpu"]
    run = subprocess.run(command, input=ESSAY, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert imported & {"onnxruntime", "onnx", "torch", "transformers", "pandas", "scipy"} == {"onnxruntime"}
    assert json.loads(run.stdout)["score"] == expected
