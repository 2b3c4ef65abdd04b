import json
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from lusr_core import LusrError, StyleEncoder
from lusr_core.models import hub
from lusr_core.models.batching import length_sorted_batches
from lusr_core.models.torch import hardware
from lusr_core.models.torch.adapters import fold_in_each_pass
from tests.synthetic import prose


def load(folder):
    return StyleEncoder.from_pretrained(folder, device="cpu", precision="fp32")


def test_a_short_text_is_the_normalised_mean_of_all_its_tokens(tiny_backbone):
    text = "The old dog found a boat."
    inputs = AutoTokenizer.from_pretrained(tiny_backbone)(text, return_tensors="pt")
    mean = AutoModel.from_pretrained(tiny_backbone)(**inputs).last_hidden_state[0].mean(dim=0).detach().numpy()
    np.testing.assert_allclose(load(tiny_backbone).encode(text), mean / np.linalg.norm(mean), atol=1e-6)


def test_a_vector_does_not_depend_on_its_batch(tiny_weights):
    encoder, texts = load(tiny_weights), ["Hi.", prose("human", 0, 30), prose("machine", 0, 2)]
    np.testing.assert_allclose(encoder.encode(texts), [encoder.encode(text) for text in texts], atol=1e-5)


@pytest.mark.parametrize("opening", [prose("human", 0, 60), "\u4f60" * 200], ids=["many windows", "one huge word"])
def test_the_end_of_a_long_text_is_read(tiny_backbone, opening):
    first, second = load(tiny_backbone).encode([f"{opening} dog", f"{opening} framework"])
    assert np.abs(first - second).max() > 1e-5


def test_the_merged_model_follows_the_adapter_and_leaves_it_alone(tiny_weights):
    encoder, windows = load(tiny_weights), [prose("human", 0)]
    loaded_hash, before = encoder.weights_hash, encoder.encode_windows(windows)
    assert encoder.weights_hash == loaded_hash
    with torch.no_grad():
        torch.testing.assert_close(before, encoder(windows), atol=1e-5, rtol=0)
        for name, parameter in encoder.named_parameters():
            if "lora_B" in name:
                parameter.mul_(3)
        torch.testing.assert_close(encoder.encode_windows(windows), encoder(windows), atol=1e-5, rtol=0)
    assert not torch.allclose(encoder.encode_windows(windows), before, atol=1e-4)


def test_batches_are_sorted_and_within_budget():
    assert length_sorted_batches([2, 9, 5, 30, 4, 5], token_budget=18) == [[3], [1, 2], [5, 4, 0]]


def test_saved_weights_load_the_same(tiny_weights, tiny_backbone, tmp_path):
    encoder = load(tiny_weights)
    encoder.save_pretrained(tmp_path)
    assert load(tmp_path).weights_hash == encoder.weights_hash != load(tiny_backbone).weights_hash
    np.testing.assert_array_equal(load(tmp_path).encode("A dog."), encoder.encode("A dog."))


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "adapter.safetensors").unlink(), "missing or damaged"),
        (lambda folder: (folder / "adapter.safetensors").write_text("a pointer"), "missing or damaged"),
        (lambda folder: edit(folder / "encoder.json", adapter={"rank": 3, "alpha": 4}), "do not fit"),
        (lambda folder: edit(folder / "encoder.json", backbone_digest="0"), "another backbone"),
        (lambda folder: edit(folder / "encoder.json", format_version=99), "version 99"),
        (lambda folder: (folder / "encoder.json").unlink(), "holds no model"),
        (shutil.rmtree, "no folder"),
    ],
)
def test_damaged_weights_are_an_error(tiny_weights, tmp_path, damage, cause):
    folder = shutil.copytree(tiny_weights, tmp_path / "weights")
    damage(folder)
    with pytest.raises(LusrError, match=cause):
        load(folder)


def test_a_backbone_with_gaps_is_an_error(tiny_backbone, tmp_path):
    folder = shutil.copytree(tiny_backbone, tmp_path / "backbone")
    for file in folder.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(LusrError, match="tokenizer"):
        load(folder)
    edit(folder / "config.json", num_hidden_layers=3)
    with pytest.raises(LusrError, match="lacks"):
        load(folder)


def test_without_a_network_a_missing_model_is_named_and_a_cached_one_loads(monkeypatch, tiny_backbone):
    def offline(name, local_files_only=False, **_):
        if local_files_only and name == "team/cached":
            return tiny_backbone
        raise ConnectionError

    monkeypatch.setattr(hub, "snapshot_download", offline)
    assert load("team/cached").dimensions == 16
    with pytest.raises(LusrError, match="team/absent is not on this computer"):
        load("team/absent")


@pytest.mark.parametrize("served", [["abc123", None], ["abc123"], [None]])
def test_a_shipped_backbone_comes_from_its_commit_or_else_from_main(monkeypatch, tiny_backbone, served):
    fetched = []

    def mirror(name, revision=None, local_files_only=False, **_):
        if local_files_only or revision not in served:
            raise FileNotFoundError
        fetched.append(revision)
        return tiny_backbone

    monkeypatch.setattr(hub, "snapshot_download", mirror)
    monkeypatch.setitem(hub._COMMITS, "team/backbone", "abc123")
    assert hub.locate("team/backbone") == tiny_backbone
    assert fetched == served[:1]


@pytest.mark.parametrize(("flags", "expected"), [({"avx2"}, "fp32"), ({"avx512_bf16"}, "bf16"), ({"amx_bf16"}, "bf16")])
def test_precision_follows_the_cpu(monkeypatch, flags, expected):
    monkeypatch.setattr(hardware, "_cpu_flags", lambda: flags)
    assert hardware.pick_precision(torch.device("cpu")) == expected


def test_bf16_is_used_and_stays_close_to_fp32(tiny_weights):
    half = StyleEncoder.from_pretrained(tiny_weights, device="cpu", precision="bf16").encode(prose("human", 0))
    assert 0 < np.abs(half - load(tiny_weights).encode(prose("human", 0))).max() < 0.02


def test_bad_arguments_name_their_cause(tiny_backbone):
    with pytest.raises(LusrError, match="not available"):
        StyleEncoder.from_pretrained(tiny_backbone, device="abacus")
    with pytest.raises(LusrError, match="Text 2 is empty"):
        load(tiny_backbone).encode(["A dog.", " "])


def test_folding_the_adapter_changes_no_vector_and_no_gradient(tiny_weights):
    def vectors_and_gradients(folded):
        encoder = StyleEncoder.from_pretrained(tiny_weights, device="cpu", precision="fp32")
        if folded:
            fold_in_each_pass(encoder.model)
        vectors = encoder(["The river rose.", "We left early, and nobody minded."])
        vectors[:, 0].sum().backward()
        gradients = [each.grad for each in encoder.parameters() if each.requires_grad]
        return vectors, encoder.encode_windows(["The river rose."]), gradients

    plain = vectors_and_gradients(False)
    assert any(gradient.abs().max() > 1e-3 for gradient in plain[2])
    torch.testing.assert_close(vectors_and_gradients(True), plain, rtol=1e-4, atol=1e-5)
