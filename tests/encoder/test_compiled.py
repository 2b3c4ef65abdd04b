"""The compiled style encoder and change model, against their originals in torch."""

import math

import numpy as np
import pytest
import torch

from lusr_core import FewShotDetector, LusrError, StyleChangeDetector, StyleEncoder
from lusr_core.changes import compiled, detector
from lusr_core.models.cache import CACHE_VARIABLE
from lusr_core.models.compiled import MeaningEncoder
from lusr_core.models.onnx import compiling
from lusr_core.models.torch.hardware import pick_device
from tests.synthetic import prose
from trainers.baselines.embedders import load_embedder

TEXTS = [prose("human", 1, 30), "Two words", "word " * 400]
TWO_HANDS = prose("human", 1, 40) + " " + prose("machine", 1, 30)


@pytest.fixture(autouse=True)
def _no_gpu():
    if torch.cuda.is_available():
        pytest.skip("a GPU runs torch")


def test_the_vectors_are_torch_s(tiny_weights):
    matcher, exact = (
        FewShotDetector.from_pretrained(tiny_weights),
        StyleEncoder.from_pretrained(tiny_weights, precision="fp32"),
    )
    before = matcher.encoder.encode(TEXTS)
    assert (before * exact.encode(TEXTS)).sum(axis=1).min() > 0.995
    assert matcher.weights_hash == exact.weights_hash
    np.testing.assert_allclose(matcher.encoder.layer_means(TEXTS), exact.layer_means(TEXTS), atol=0.1)
    with pytest.raises(LusrError, match="Text 2 is empty"):
        matcher.encoder.encode(["Some words.", " "])


@pytest.mark.parametrize("sentences", [2, 3, 70])
def test_the_numpy_head_gives_torch_s_probabilities(tiny_change_weights, sentences):
    lines = "\n".join(prose("human" if n < sentences / 2 else "machine", n, 1) for n in range(sentences))
    fast, exact = (StyleChangeDetector.from_pretrained(tiny_change_weights, precision=p) for p in (None, "fp32"))
    assert fast.weights_hash == exact.weights_hash
    assert fast.detect(lines, pan=True).probabilities == pytest.approx(
        exact.detect(lines, pan=True).probabilities, abs=1e-3
    )


def test_compiled_models_save_what_they_opened(tiny_weights, tiny_change_weights, tmp_path):
    for kind, source in ((FewShotDetector, tiny_weights), (StyleChangeDetector, tiny_change_weights)):
        opened = kind.from_pretrained(source)
        opened.save_pretrained(tmp_path / kind.__name__)
        assert kind.from_pretrained(tmp_path / kind.__name__, precision="fp32").weights_hash == opened.weights_hash


def test_meaning_is_as_sentence_transformers_gives_it():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    np.testing.assert_allclose(MeaningEncoder.open(name).encode(TEXTS), load_embedder("sbert").encode(TEXTS), atol=1e-4)


def test_a_close_call_is_read_again_in_fp32(tiny_change_weights, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(compiling, "_LEAST_SPEED_UP", 0)
    monkeypatch.setattr(compiled, "_MAX_RELATIVE_ERROR", math.inf)
    exact = StyleChangeDetector.from_pretrained(tiny_change_weights, precision="fp32").detect(TWO_HANDS).probabilities
    errors = []
    for margin in (0, 100):
        monkeypatch.setattr(detector, "_INT8_MARGIN", margin)
        found = StyleChangeDetector.from_pretrained(tiny_change_weights).detect(TWO_HANDS).probabilities
        errors.append(np.abs(np.subtract(found, exact)).max())
    assert errors[1] < errors[0] / 3


@pytest.mark.parametrize(
    ("odds", "is_close"), [([-5, 3, -5], False), ([-5, -3, -5], False), ([-5, 0.2, -5], True), ([-5, 3, 3.1], True)]
)
def test_a_call_is_close_near_the_threshold_or_between_two_gaps(odds, is_close):
    assert detector._is_close_call(np.array(odds, float), 0.5) == is_close


def test_a_mac_uses_its_gpu_only_when_asked(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert (pick_device().type, pick_device("mps").type) == ("cpu", "mps")
