import shutil

import numpy as np
import onnx
import pytest
import torch
from transformers import BertConfig, BertModel

from lusr_core import LusrError, StyleEncoder
from lusr_core.models import host
from lusr_core.models.checkpoint import Checkpoint
from lusr_core.models.onnx import compiling
from lusr_core.models.onnx.graph import Graph, Linear
from lusr_core.models.onnx.network import Network
from lusr_core.models.onnx.quantising import Quantiser, largest_weight
from lusr_core.models.onnx.runtime import GRAPH_INPUT, Session
from lusr_core.progress import watching
from tests.synthetic import prose

WINDOWS = ["Hi.", "A </s> and a <pad> are only text.", prose("human", 0, 30)]


def load(folder, **options):
    return StyleEncoder.from_pretrained(folder, device="cpu", precision="fp32", **options)


def bert(tiny_backbone, folder, **settings):
    shutil.copytree(tiny_backbone, folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=700, initializer_range=0.3, **sizes, **settings)).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", ["RoBERTa with an adapter", "two layers of BERT"])
def test_the_graphs_read_windows_as_torch_does(tiny_weights, tiny_backbone, tmp_path, kind, monkeypatch):
    if "adapter" in kind:
        encoder, checkpoint = load(tiny_weights), Checkpoint.of_encoder(tiny_weights)
    else:
        folder = bert(tiny_backbone, tmp_path / "bert")
        encoder, checkpoint = load(folder, layers=[1, 2]), Checkpoint.of_backbone(folder, (1, 2))
    monkeypatch.setattr(compiling, "_LEAST_SPEED_UP", 0)
    exact, rounded = Network(checkpoint), Network(checkpoint, ("any rounding", lambda *_: True))
    assert len(exact.pieces(WINDOWS[-1])) > 1 or "BERT" in kind
    assert (exact.precision, rounded.precision) == ("fp32", "int8")
    for network, tolerance in ((exact, 1e-5), (rounded, 0.1)):
        np.testing.assert_allclose(list(map(network.pool, WINDOWS)), encoder.encode_windows(WINDOWS), atol=tolerance)
    assert compiling.exact_graph(checkpoint) == compiling.exact_graph(checkpoint)


def test_an_encoder_that_the_graph_does_not_reproduce_is_refused(tiny_backbone, tiny_llama, tmp_path):
    assert Checkpoint.of_backbone(tiny_llama) is None
    assert Checkpoint.of_backbone(bert(tiny_backbone, tmp_path / "causal", is_decoder=True)) is None


@pytest.mark.parametrize(
    ("answers", "speed_up", "rounded"), [([1], 0, 8), ([0, 1], 0, 6), ([0, 0], 0, 0), ([1], 1e9, 0)]
)
def test_what_rounds_badly_or_slowly_stays_in_fp32(tiny_weights, monkeypatch, answers, speed_up, rounded):
    """Each of the two blocks has four linear layers, and one of them follows its GELU."""
    monkeypatch.setattr(compiling, "_LEAST_SPEED_UP", speed_up)
    sample, answers = np.random.default_rng(0).standard_normal((3, 20, 16), np.float32), iter(answers)
    graph = compiling.rounded_graph(Checkpoint.of_encoder(tiny_weights), sample, lambda *_: next(answers))
    assert sum(node.op_type == "DynamicQuantizeMatMul" for node in onnx.load_from_string(graph).graph.node) == rounded


@pytest.mark.parametrize("after_gelu", [False, True], ids=["a huge channel", "a huge token"])
@pytest.mark.parametrize("largest", [63, 127])
def test_outliers_do_not_round_the_rest_away(after_gelu, largest):
    draw = np.random.default_rng(0)
    inputs, weight = draw.standard_normal((2, 64, 64), dtype=np.float32)
    inputs[0 if after_gelu else (slice(None), 0)] += 200
    graph, quantiser = Graph(), Quantiser({"layer": inputs[1:]}, min(largest, largest_weight()))
    output = quantiser.add_int8(graph, GRAPH_INPUT, Linear("layer", weight, np.ones(64, np.float32), after_gelu))
    if after_gelu:
        inputs = np.abs(inputs)
    (found,) = Session(graph.serialised([output])).run(inputs, [output])
    assert np.abs(found - (inputs @ weight + 1))[1:].mean() < 0.2  # one scale for all gives about 1.5


def test_batches_are_halved_until_they_fit(tiny_backbone, monkeypatch):
    encoder, windows, shares, tried = load(tiny_backbone), [prose("human", seed, 2) for seed in range(20)], [], []
    expected, forward, room = encoder.encode_windows(windows), encoder.model.forward, [100]

    def short_of_memory(input_ids, **options):
        tried.append(input_ids.numel())
        if input_ids.numel() > room[0]:
            raise torch.OutOfMemoryError
        return forward(input_ids=input_ids, **options)

    monkeypatch.setattr(encoder.model, "forward", short_of_memory)
    with watching(shares.append):
        torch.testing.assert_close(encoder.encode_windows(windows), expected, atol=1e-5, rtol=0)
    assert tried[0] >= 2 * tried[1] > 200
    assert shares == sorted(shares) and shares[-1] == 1
    tried.clear()
    encoder.encode_windows(windows)
    assert max(tried) <= 128
    room[0] = 0
    with pytest.raises(LusrError, match="no memory left"):
        encoder.encode_windows(windows)


def test_threads_follow_the_scheduler(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "77")
    assert host.thread_count() == 77
    monkeypatch.setenv("OMP_NUM_THREADS", "many")
    assert 1 <= host.thread_count() < 77
