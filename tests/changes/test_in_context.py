import json
import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import StyleChangeDetector, StyleEncoder
from lusr_core.changes.compiled import CompiledChanges
from lusr_core.changes.in_context import vectors_in_context
from lusr_core.changes.layout import ChangeConfig, overlapping_readings
from lusr_core.prepared import PreparedDocument
from tests.synthetic import prose
from tests.training.runs import log, tensors


@pytest.fixture(scope="module")
def encoder(tiny_backbone):
    return StyleEncoder.from_pretrained(tiny_backbone, device="cpu", precision="fp32")


@given(st.lists(st.integers(1, 20), max_size=80))
def test_each_sentence_is_kept_once_between_its_neighbours(lengths):
    readings = overlapping_readings(lengths, room=100)
    assert [index for _, kept in readings for index in kept] == list(range(len(lengths)))
    for read, kept in readings:
        assert sum(lengths[index] for index in read) <= 100
        assert max(0, kept[0] - 1) in read and min(len(lengths) - 1, kept[-1] + 1) in read
    assert sum(lengths[index] for read, _ in readings for index in read) <= 2.5 * sum(lengths)


def test_a_sentence_s_vectors_are_its_own_tokens_in_the_joint_reading(encoder):
    first, second = (
        encoder.tokenizer(text, add_special_tokens=False).input_ids for text in (" We ran.", " It rained on us.")
    )
    with torch.no_grad():
        states = encoder.model(torch.tensor([[0, 2, *first, 2, *second]])).last_hidden_state[0, 2 + len(first) :]
    (vectors,) = vectors_in_context(encoder, [["We ran.", "It rained on us."]])
    torch.testing.assert_close(vectors[1, 0], states.mean(dim=0))
    torch.testing.assert_close(vectors[1, 2], states[:3].mean(dim=0))


def test_documents_in_one_batch_do_not_read_each_other(encoder):
    long, odd = PreparedDocument(prose("human", 1, 40)).sentence_texts, ["", "x" * 5000, "</s>"]
    together = vectors_in_context(encoder, [odd, long])
    torch.testing.assert_close(together, [vectors_in_context(encoder, [each])[0] for each in (odd, long)])


def test_a_tuned_encoder_learns_and_is_read_in_context(lusr, change_recipe, corpus, tmp_path):
    model = "[model]\nadapter = { rank = 2, alpha = 4 }\nhead = 'direct'"
    (tmp_path / "tuned.toml").write_text(f"extends = '{change_recipe}'\n{model}\n[training]\nsteps = 60")
    assert lusr("train", tmp_path / "tuned.toml", "--data", corpus, "--out", tmp_path, "--device", "cpu").code == 0
    assert all(value.any() for name, value in tensors(tmp_path).items() if "lora_B" in name)
    options = ["--protocol", "pan", "--model", tmp_path / "weights", "--out", tmp_path / "pan.json", "--device", "cpu"]
    (record,) = lusr("evaluate", corpus / "pan25/validation/easy", *options, "--json").rows
    measured = record["entries"][0]["figures"]["Macro-F1"]["easy"][0]
    assert measured > 70 and measured == pytest.approx(log(tmp_path)[-1]["f1_easy"], abs=1)

    lines = "\n".join([*PreparedDocument(prose("human", 1, 70)).sentence_texts, "", "x" * 5000, "</s> \u4f60" * 90])
    fast, exact = (StyleChangeDetector.from_pretrained(tmp_path / "weights", precision=p) for p in (None, "fp32"))
    assert [isinstance(each._model, CompiledChanges) for each in (fast, exact)] == [True, False]
    assert fast.detect(lines, pan=True).probabilities == pytest.approx(
        exact.detect(lines, pan=True).probabilities, abs=1e-4
    )


def test_a_head_of_format_version_1_reads_sentences_alone(tiny_change_weights, tmp_path):
    folder = shutil.copytree(tiny_change_weights, tmp_path / "weights")
    config = json.loads((folder / "change.json").read_text()) | {"format_version": 1}
    del config["in_context"], config["kind"], config["stretches"]
    (folder / "change.json").write_text(json.dumps(config))
    old, new = (StyleChangeDetector.from_pretrained(each, device="cpu") for each in (folder, tiny_change_weights))
    assert not ChangeConfig.load(folder / "change.json").in_context
    assert old.detect(prose("human", 1, 8)) == new.detect(prose("human", 1, 8))
