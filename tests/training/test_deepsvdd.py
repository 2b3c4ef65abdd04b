import json

import pytest
import torch
from safetensors.torch import load_file

from lusr_core import LusrError, StyleEncoder, ZeroShotDetector
from tests.synthetic import prose, recipe_text
from tests.training.runs import in_two_processes, log, tensors
from trainers.methods.deepsvdd import DeepSvdd, train_detector
from trainers.settings.recipe import read_recipe


@pytest.fixture
def train(tmp_path, tiny_backbone, corpus):
    def run(name, stop_at=None, backbone=tiny_backbone, **settings):
        (tmp_path / "recipe.toml").write_text(recipe_text(backbone, **settings))
        train_detector(read_recipe(tmp_path / "recipe.toml"), corpus, tmp_path / name, device="cpu", stop_at=stop_at)
        return tmp_path / name

    return run


@pytest.fixture
def train_in_two_processes(tmp_path, tiny_backbone, corpus):
    def run(name, *arguments, **settings):
        (tmp_path / "two.toml").write_text(recipe_text(tiny_backbone, **settings))
        in_two_processes("train", tmp_path / "two.toml", "--data", corpus, "--out", tmp_path / name, *arguments)
        return tmp_path / name

    return run


def test_training_lowers_the_loss_and_separates_new_texts(tiny_weights, tiny_detector):
    losses = [line["loss"] for line in log(tiny_weights.parent)]
    assert sum(losses[-5:]) < sum(losses[:5]) / 2
    human, machine = (
        [tiny_detector.score(prose(label, 900 + n)).score for n in range(10)] for label in ("human", "machine")
    )
    assert max(human) < min(machine)
    assert "validation_auroc" in (tiny_weights.parent / "curves.html").read_text()


def test_two_processes_resume_exactly(train_in_two_processes):
    settings = {"batch_size": 4, "accumulation": 2, "dropout": 0.1}
    whole = train_in_two_processes("whole", **settings)
    assert len(log(train_in_two_processes("resumed", "--stop-at", "2", **settings))) == 2
    resumed = train_in_two_processes("resumed", **settings)
    assert log(resumed) == log(whole)
    torch.testing.assert_close(tensors(resumed), tensors(whole), rtol=0, atol=0)


def test_two_processes_get_the_gradient_of_one_with_twice_the_batch(train_in_two_processes, train):
    settings = {"accumulation": 2, "gradient_checkpointing": True}
    two, one = train_in_two_processes("two", batch_size=4, **settings), train("one", batch_size=8, **settings)
    for name in ("loss", "gradient_norm"):
        assert [line[name] for line in log(two)] == pytest.approx([line[name] for line in log(one)], rel=1e-3)
    torch.testing.assert_close(tensors(two), tensors(one), rtol=0, atol=1e-3)


def test_a_half_written_checkpoint_is_passed_over(train):
    (train("resumed", stop_at=4, dropout=0.1) / "checkpoint-000000005").mkdir()
    assert log(train("resumed", dropout=0.1)) == log(train("whole", dropout=0.1))


def test_another_recipe_does_not_resume_a_run(train):
    train("run", stop_at=1)
    with pytest.raises(LusrError, match="another recipe"):
        train("run", learning_rate=0.1)


def test_full_fine_tuning_moves_neither_the_centre_nor_the_embeddings(train, tiny_backbone):
    early = tensors(train("run", adapter=False, steps=20, patience=9, stop_at=3))
    run = train("run", adapter=False, steps=20, patience=9)
    late, original = tensors(run), load_file(tiny_backbone / "model.safetensors")
    changed = {name for name in original.keys() & late.keys() if not torch.equal(original[name], late[name])}
    assert changed == {name for name in original if name.startswith("encoder.")}
    assert torch.equal(early["centre"], late["centre"])
    assert not torch.equal(early["project.weight"], late["project.weight"])
    assert ZeroShotDetector.from_pretrained(run / "weights", precision="fp32").encoder.adapter is None


def test_an_adapter_trains_on_top_of_fine_tuned_weights(train):
    first = train("first", adapter=False) / "weights"
    second = train("second", backbone=first) / "weights"
    assert StyleEncoder.from_pretrained(second).weights_hash != StyleEncoder.from_pretrained(first).weights_hash


def test_early_stopping_keeps_the_best_weights(train, monkeypatch):
    def scripted(name, **options):
        losses = iter([3.0, 1.0, 2.0, 1.5, 0.1])
        monkeypatch.setattr(DeepSvdd, "validate", lambda self: {"validation_loss": next(losses)})
        return train(name, steps=20, validate_every=1, patience=2, **options)

    stopped = scripted("stopped")
    assert len(log(stopped)) == 4
    torch.testing.assert_close(tensors(stopped), tensors(scripted("best", stop_at=2)), rtol=0, atol=0)


def test_mixed_precision_trains(train):
    run = train("half", precision="bf16", steps=30, validate_every=5)
    validation = [line["validation_loss"] for line in log(run) if "validation_loss" in line]
    assert validation[-1] < validation[0]
    assert json.loads((run / "weights/training.json").read_text())["hardware"].endswith("bf16")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"learning_rte": 1}, "training.learning_rte"),
        ({"batch_size": 5}, "training.batch_size"),
        ({"epochs": 2}, "either steps or epochs"),
        ({"precision": None}, "not valid TOML"),
    ],
)
def test_a_bad_recipe_names_its_fault(train, settings, cause):
    with pytest.raises(LusrError, match=cause):
        train("run", **settings)
