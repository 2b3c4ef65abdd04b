"""The compiled style encoder and change model, against their originals in torch."""

import math
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch

from lusr_core import FewShotDetector, LusrError, StyleChangeDetector, StyleEncoder
from lusr_core.changes import compiled, detector
from lusr_core.encoder.hardware import pick_device
from lusr_core.encoder.onnx import export
from lusr_core.encoder.onnx.cache import CACHE_VARIABLE
from lusr_core.encoder.onnx.runtime import GRAPH_PARTS
from lusr_core.locations import ASSETS
from tests.synthetic import prose

TEXTS = [prose("human", 1, 30), "Two words", "word " * 400]
TWO_HANDS = prose("human", 1, 40) + " " + prose("machine", 1, 30)


@pytest.fixture(autouse=True)
def _no_gpu():
    if torch.cuda.is_available():
        pytest.skip("a GPU runs torch")


def test_the_vectors_are_torch_s_until_the_original_is_edited(tiny_weights):
    matcher, exact = (
        FewShotDetector.from_pretrained(tiny_weights),
        StyleEncoder.from_pretrained(tiny_weights, precision="fp32"),
    )
    before = matcher.embedder.encode(TEXTS)
    assert (before * exact.encode(TEXTS)).sum(axis=1).min() > 0.995
    assert (type(matcher.encoder), matcher.weights_hash) == (StyleEncoder, exact.weights_hash)
    assert np.array_equal(matcher.embedder.encode(TEXTS), before)
    with pytest.raises(LusrError, match="Text 2 is empty"):
        matcher.embedder.encode(["Some words.", " "])

    with torch.no_grad():
        matcher.encoder.model.embeddings.LayerNorm.weight.neg_()
    assert matcher.weights_hash != exact.weights_hash
    assert np.array_equal(matcher.embedder.encode(TEXTS), matcher.encoder.encode(TEXTS))


@pytest.mark.parametrize("sentences", [2, 3, 70])
def test_the_numpy_head_gives_torch_s_probabilities(tiny_change_weights, sentences):
    lines = "\n".join(prose("human" if n < sentences / 2 else "machine", n, 1) for n in range(sentences))
    fast, exact = (StyleChangeDetector.from_pretrained(tiny_change_weights, precision=p) for p in (None, "fp32"))
    assert fast.weights_hash == exact.weights_hash
    assert fast.detect(lines, pan=True).probabilities == pytest.approx(
        exact.detect(lines, pan=True).probabilities, abs=1e-3
    )


def test_an_edited_head_does_the_reading(tiny_change_weights):
    found = StyleChangeDetector.from_pretrained(tiny_change_weights)
    assert found.detect(TWO_HANDS).boundaries
    with torch.no_grad():
        found.head.odds.bias -= 100
    assert not any(found.detect(TWO_HANDS, pan=True).probabilities)
    with pytest.raises(LusrError, match="calibrat"):
        found.detect(TWO_HANDS)


def test_a_close_call_is_read_again_in_fp32(tiny_change_weights, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(export, "_LEAST_SPEED_UP", 0)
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


def test_the_commands_import_no_torch_once_they_are_compiled(lusr, tmp_path):
    essay = ASSETS / "examples" / "essay.txt"
    commands = [
        ["changes", essay],
        ["embed", essay, "--out", tmp_path / "v.npy"],
        ["match", essay, "--support", f"ann={essay}", "--writer", "ann"],
    ]
    assert [lusr(*command).code for command in commands] == [0, 0, 0]
    script = "import sys; from lusr_core.cli.main import app\n"
    script += "".join(f"app({list(map(str, command))}, standalone_mode=False)\n" for command in commands)
    subprocess.run([sys.executable, "-c", script + "assert 'torch' not in sys.modules"], check=True)


def test_a_mac_uses_its_gpu_only_when_asked(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert (pick_device().type, pick_device("mps").type) == ("cpu", "mps")


def test_a_refused_rounding_leaves_a_part_in_fp32(tiny_weights):
    def load():
        return StyleEncoder.from_pretrained(tiny_weights, precision="fp32")

    def rounded_layers(exported):
        graph = onnx.load_from_string(exported.parts[GRAPH_PARTS["int8"]]).graph
        return sum(node.op_type == "DynamicQuantizeMatMul" for node in graph.node)

    whole, mixed = (export.export(load, lambda *_, answer=answer: answer) for answer in (True, False))
    # Each block has one layer after its GELU. On so small a model, their share of the error is within the noise.
    assert rounded_layers(whole) - rounded_layers(mixed) == load().model.config.num_hidden_layers
    assert 0 < np.abs(mixed.trials["int8"].vectors - mixed.trials["fp32"].vectors).max() < 0.01
