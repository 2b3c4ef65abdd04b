import json
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from lusr_core import FewShotDetector, LusrError, StyleEncoder
from lusr_core.models.torch.whitening import Whitening
from tests.synthetic import prose, write_json_lines


@pytest.fixture
def whitened(lusr, tiny_weights, corpus, tmp_path):
    reference = ["--reference", corpus / "train", "--reference-limit", 15]
    assert lusr("whiten", corpus / "train", "--model", tiny_weights, "--out", tmp_path / "style", *reference).code == 0
    return tmp_path / "style"


@pytest.mark.parametrize("layers", [[1], [1, 2]])
def test_chosen_layers_are_pooled(tiny_backbone, layers):
    inputs = AutoTokenizer.from_pretrained(tiny_backbone)("The old dog.", return_tensors="pt")
    states = AutoModel.from_pretrained(tiny_backbone)(**inputs, output_hidden_states=True).hidden_states
    encoder = StyleEncoder.from_pretrained(tiny_backbone, layers=layers, precision="fp32")
    expected = sum(states[layer] for layer in layers).mean(dim=1) / len(layers)
    torch.testing.assert_close(encoder.encode_windows(["The old dog."]), expected)


def test_trained_weights_can_be_cut_to_a_lower_layer(tiny_weights, tmp_path):
    whole = StyleEncoder.from_pretrained(tiny_weights, precision="fp32")
    StyleEncoder.from_pretrained(tiny_weights, layers=[1]).save_pretrained(tmp_path)
    cut = StyleEncoder.from_pretrained(tmp_path, precision="fp32")
    states = whole.model(
        **whole.tokenizer("The old dog.", return_tensors="pt"), output_hidden_states=True
    ).hidden_states
    torch.testing.assert_close(cut.encode_windows(["The old dog."]), states[1].mean(dim=1), atol=1e-5, rtol=0)
    with pytest.raises(LusrError, match="layers are 1 to 1"):
        StyleEncoder.from_pretrained(tmp_path, layers=[2])


def test_whitening_by_hand():
    """The axes' variances are as 9 to 1, which is 1.8 and 0.2 times their mean."""
    vectors = torch.tensor([[3.0, 0], [-3, 0], [0, 1], [0, -1]]) + 5
    torch.testing.assert_close(Whitening.fit(vectors, 0)(vectors), vectors - 5)
    torch.testing.assert_close(Whitening.fit(vectors, 1)(vectors), (vectors - 5) / torch.tensor([2.8, 1.2]).sqrt())


def test_whitened_weights_are_other_weights_and_need_their_file(whitened, tiny_weights):
    before, after = StyleEncoder.from_pretrained(tiny_weights), StyleEncoder.from_pretrained(whitened)
    people = [prose("human", 700 + n) for n in range(20)]
    assert np.linalg.norm(after.encode(people).mean(axis=0)) < 0.6 < np.linalg.norm(before.encode(people).mean(axis=0))
    assert before.weights_hash != after.weights_hash
    (whitened / "whitening.safetensors").unlink()
    with pytest.raises(LusrError, match="missing or damaged"):
        StyleEncoder.from_pretrained(whitened)


def test_a_similarity_is_counted_among_the_reference_humans(whitened):
    matcher = FewShotDetector.from_pretrained(whitened)
    result = matcher.match(prose("machine", 1), {"machine": [prose("machine", 2)], "human": [prose("human", 700)]})
    cosines = matcher.reference.vectors @ matcher.encoder.encode(prose("human", 700))
    as_similar = sum(cosine >= result.similarities["human"] for cosine in cosines)
    assert (result.reference_humans, result.reference_humans_as_similar) == (30, {"machine": 0, "human": as_similar})
    assert as_similar > 0


def test_a_reference_of_other_weights_is_refused(whitened, tiny_weights, tmp_path):
    other = shutil.copytree(tiny_weights, tmp_path / "other")
    for file in whitened.glob("reference.*"):
        shutil.copy(file, other)
    with pytest.raises(LusrError, match="other weights"):
        FewShotDetector.from_pretrained(other)


def test_weights_of_format_version_1_open_unchanged(tiny_weights, tmp_path):
    old = shutil.copytree(tiny_weights, tmp_path / "old")
    config = json.loads((old / "encoder.json").read_text())
    kept = {name: config[name] for name in ("format", "backbone", "backbone_digest", "adapter")}
    (old / "encoder.json").write_text(json.dumps(kept | {"format_version": 1}))
    encoder = StyleEncoder.from_pretrained(old)
    assert encoder.weights_hash == json.loads((old / "head.json").read_text())["encoder_hash"]
    assert (encoder.layers, encoder.whitening) == (None, None)


def test_whitening_by_author_shrinks_what_varies_within_one_author(lusr, tiny_weights, tmp_path):
    texts = [prose(("human", "machine")[n % 2], n, 10) for n in range(60)]
    corpus = write_json_lines(tmp_path / "a.jsonl", [{"author": n // 4, "text": text} for n, text in enumerate(texts)])
    gaps = []
    for strength in (0, 1):
        out = tmp_path / str(strength)
        assert (
            lusr("whiten", corpus, "--by-author", "--strength", strength, "--model", tiny_weights, "--out", out).code
            == 0
        )
        vectors = StyleEncoder.from_pretrained(out).encode(texts)
        gaps.append(((vectors[::2].mean(axis=0) - vectors[1::2].mean(axis=0)) ** 2).sum())
    assert gaps[1] < gaps[0]


def test_generators_take_part_in_the_projection_or_are_refused_with_the_cause(lusr, tiny_weights, tmp_path):
    authors = [{"author": n // 4, "text": prose("human", n, 12)} for n in range(60)]
    labelled = [
        {"label": label, "generator": label, "text": prose(label, 100 + n, 12)}
        for label in ("human", "machine")
        for n in range(20)
    ]
    command = [
        "whiten",
        write_json_lines(tmp_path / "a.jsonl", authors),
        "--model",
        tiny_weights,
        "--out",
        tmp_path / "out",
    ]
    both, people = (write_json_lines(tmp_path / f"{n}.jsonl", labelled[:n]) for n in (40, 20))
    assert "needs --by-author" in lusr(*command, "--generators", both).err
    assert "named generator" in lusr(*command, "--by-author", "--generators", people).err
    assert lusr(*command, "--by-author", "--generators", both).code == 0
    assert json.loads((tmp_path / "out" / "whitening.json").read_text())["sources"]["40"] == 18
