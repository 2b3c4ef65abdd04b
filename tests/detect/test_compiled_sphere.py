import json
import shutil
import subprocess
import sys
from itertools import count

import pytest

from lusr_core import LusrError, ZeroShotDetector
from lusr_core.models import checkpoint
from lusr_core.models.cache import CACHE_VARIABLE, cache_folder
from lusr_core.models.onnx.runtime import Session
from lusr_core.progress import watching
from tests.synthetic import ESSAY, prose

TEXTS = [prose("human", 1, 40), "x", prose("machine", 1), prose("human", 2)]


@pytest.fixture
def folder(tiny_weights, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    return shutil.copytree(tiny_weights, tmp_path / "weights")


def load(folder, **options):
    return ZeroShotDetector.from_pretrained(folder, device="cpu", **options)


def scores(detector):
    return [result.score for result in detector.score_many(TEXTS)]


def test_the_scores_are_torch_s_under_the_same_hash(folder, tiny_detector):
    fast = load(folder)
    assert (fast.back_end, tiny_detector.back_end) == ("ONNX Runtime, cpu, fp32", "torch, cpu, fp32")
    assert fast.weights_hash == tiny_detector.weights_hash
    assert scores(fast) == pytest.approx(scores(tiny_detector), abs=1e-5)


def test_a_score_owes_nothing_to_its_neighbours_or_the_threads(folder, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = [load(folder).score(text).score for text in TEXTS]
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    assert scores(load(folder)) == alone


def test_reading_ahead_is_bounded_and_loses_nothing_before_an_error(tiny_sentence_weights, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    detector, seeds = load(tiny_sentence_weights), count()
    next(detector.score_many(prose("machine", seed) for seed in seeds))
    assert next(seeds) <= 5

    def failing():
        yield from TEXTS
        raise OSError("unplugged")

    found = []
    with pytest.raises(OSError, match="unplugged"):
        for result in detector.score_many(failing()):
            found.append(result.score)
    assert found == scores(detector)


def test_progress_is_reported_for_each_window_of_the_text_in_hand(folder):
    shares = []
    with watching(shares.append):
        list(load(folder).score_many([TEXTS[0], TEXTS[2]]))
    assert shares == [0.2, 0.4, 0.6, 0.8, 1, 1]


def test_a_warm_cache_does_not_hide_damaged_weights(folder):
    detector = load(folder)
    adapter = folder / "adapter.safetensors"
    adapter.write_bytes(adapter.read_bytes()[:-4] + bytes(4))
    with pytest.raises(LusrError, match="another encoder"):
        load(folder)
    with pytest.raises(LusrError, match="have changed since"):
        detector.save_pretrained(folder.with_name("copy"))


def test_a_damaged_graph_is_built_again(folder):
    before = scores(load(folder))
    (graph,) = cache_folder().glob("*/graph.onnx")
    graph.write_bytes(graph.read_bytes()[:100])
    assert scores(load(folder)) == before


def test_a_large_encoder_stays_on_torch(folder, monkeypatch):
    monkeypatch.setattr(checkpoint, "_MAX_PARAMETERS", 0)
    assert load(folder).back_end.startswith("torch")
    assert load(folder).score(TEXTS[2]).verdict.is_flag


def test_the_exact_path_can_be_asked_for(lusr, folder, tiny_detector, tmp_path, monkeypatch):
    (tmp_path / "essay.txt").write_text(TEXTS[0])
    command = ["score", tmp_path / "essay.txt", "--json", "--model", folder, "--device", "cpu"]
    exact = tiny_detector.score(TEXTS[0]).score
    monkeypatch.delattr(Session, "run")
    assert lusr("--precision", "fp32", *command).rows[0]["score"] == exact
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
