import math
import random
import shutil

import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState
from safetensors.numpy import load_file

from lusr_core import LusrError, StyleEncoder, ZeroShotDetector
from lusr_core.signals.evidence_head import EvidenceHead
from tests.synthetic import prose, write_json_lines
from tests.training.runs import log
from trainers.averaging import WeightAverage
from trainers.collapse import checked_spread
from trainers.data.sentence_mix import SentenceText
from trainers.data.writer_windows import WriterSampler
from trainers.methods.sentence_losses import sphere_losses
from trainers.settings.encoder import WriterSettings
from trainers.settings.recipe import read_recipe
from trainers.train import train_recipe


@pytest.fixture
def train(tmp_path, tiny_backbone, corpus):
    texts = [{"label": "human", "author": f"a{seed % 6}", "text": prose("human", seed)} for seed in range(18)]
    writers = write_json_lines(tmp_path / "writers.jsonl", texts)

    def run(name, head="sphere", steps=6, workers=0, stop_at=None, more=""):
        (tmp_path / "recipe.toml").write_text(
            f"method = 'encoder'\n[model]\nencoder = '{tiny_backbone}'\nadapter = {{ rank = 2, alpha = 4 }}\n"
            f"head = '{head}'\nprojection = 8\ndropout = 0.0\n"
            "[data]\ntrain = ['train']\nvalidation = ['validation']\nolder_generators = ['g0']\n"
            f"[windows]\nwords = [10, 30]\nfamilies = {{ current = 1, older = 1 }}\nworkers = {workers}\n"
            f"[writers]\ntrain = ['{writers}']\nvalidation = ['{writers}']\ncells = 1\nwords = [10, 20]\n"
            "[transfer]\ncorpora = ['validation']\nwords = 30\n"
            f"[training]\nsteps = {steps}\nbatch_size = 8\nlearning_rate = 0.01\nprecision = 'fp32'\nwarmup_steps = 2\n"
            f"average_steps = 4\ncentre_windows = 32\nvalidation_batches = 2\nvalidate_every = {steps // 2}\n{more}"
        )
        AcceleratorState._reset_state(reset_partial_state=True)
        train_recipe(read_recipe(tmp_path / "recipe.toml"), corpus, tmp_path / name, device="cpu", stop_at=stop_at)
        return tmp_path / name

    return run


@pytest.mark.parametrize("head", ["sphere", "linear"])
def test_the_saved_encoder_and_head_tell_new_texts_apart(train, head):
    run = train("run", head, steps=40)
    assert log(run)[-1]["transfer_caught"] > 90
    encoder = StyleEncoder.from_pretrained(run / "weights", device="cpu", precision="fp32")
    people, machines = (
        EvidenceHead.load(run / "weights").evidence(encoder.encode_windows(texts).numpy()).max(axis=1)
        for texts in ([prose(label, seed, 3) for seed in range(500, 520)] for label in ("human", "machine"))
    )
    assert np.mean(people[:, None] < machines) > 0.95
    assert encoder.whitening is not None


def test_it_takes_the_tagger_s_place_in_a_detector(
    train, lusr, tiny_sentence_weights, sentence_recipes, corpus, tmp_path
):
    weights, recipe = train("run", steps=40) / "weights", tmp_path / "fusion.toml"
    recipe.write_text(f"extends = '{sentence_recipes}/fusion.toml'\n[model]\ntagger = '{weights}'")
    assert lusr("train", recipe, "--data", corpus, "--out", tmp_path / "fused", "--device", "cpu").code == 0
    ZeroShotDetector.from_pretrained(tmp_path / "fused/weights").save_pretrained(tmp_path / "saved")
    texts = [prose("machine", 903, 30), prose("human", 903, 30)]
    onnx, exact = (
        list(ZeroShotDetector.from_pretrained(tmp_path / "saved", device="cpu", precision=each).score_many(texts))
        for each in (None, "fp32")
    )
    assert [each.verdict.is_flag for each in onnx] == [True, False]
    assert [each.score for each in onnx] == pytest.approx([each.score for each in exact], abs=0.01)
    assert StyleEncoder.from_pretrained(tmp_path / "saved").encode(texts).shape == (2, 16)


def test_a_head_is_refused_beside_another_adapter(train):
    first, second = train("first") / "weights", train("second", "linear") / "weights"
    shutil.copy(second / "adapter.safetensors", first)
    with pytest.raises(LusrError, match="another encoder"):
        EvidenceHead.load(first)


def test_a_pause_and_workers_change_no_step(train):
    train("paused", stop_at=2)
    assert log(train("paused")) == log(train("whole")) == log(train("ahead", workers=1))


def test_a_snapshot_alone_carries_a_run_on(train, tmp_path):
    shutil.copytree(train("first", steps=10, stop_at=5) / "snapshot", tmp_path / "carried" / "snapshot")
    carried, whole = log(train("carried", steps=10)), log(train("first", steps=10))
    assert [line["step"] for line in carried] == [5, 6, 7, 8, 9, 10]
    assert carried[1]["loss"] == pytest.approx(whole[5]["loss"], rel=0.01)
    # The rate falls by an eighth a step from the second on, and the new optimiser warms up over two.
    assert [line["learning_rate"] for line in carried[1:4]] == pytest.approx([0, 0.01 * 4 / 8 / 2, 0.01 * 3 / 8])
    assert (tmp_path / "carried/weights/adapter.safetensors").is_file()


def test_another_recipe_starts_from_a_run_s_weights_and_heads(train):
    trunk = train("trunk", steps=20)
    branch = train("branch", steps=2, more=f"start_from = '{trunk / 'snapshot'}'")
    before, after = (load_file(run / "snapshot/trained.safetensors") for run in (trunk, branch))
    assert np.array_equal(before["centres"], after["centres"])
    assert log(branch)[0]["loss"] < log(trunk)[0]["loss"] / 2  # both on the first batch


def test_the_sphere_s_losses_by_hand():
    east, north, west = [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]
    points, centres = torch.tensor([east, north, west]), torch.tensor([east, west, west])
    classes = torch.tensor([1, 1, 0])
    distance, contrast = sphere_losses(points, centres, torch.tensor([1.0, 3, 1]), classes, torch.arange(3), 1)
    assert distance.item() == pytest.approx(2 * 3 / 4)
    assert contrast.item() == pytest.approx((math.log(1 + math.exp(-1)) + 3 * math.log(2)) / 4)
    assert sphere_losses(points, centres, torch.ones(3), classes, torch.tensor([0, 0, 1]), 1)[1] == 0


def test_a_collapsed_encoder_stops_its_run():
    pooled = torch.tensor([[1.0, 5.0], [2.0, 7.0], [3.0, 9.0]])
    assert checked_spread(pooled, torch.tensor([2.0, 4.0])) == 0.5
    with pytest.raises(LusrError, match="nearly the same vector"):
        checked_spread(7 + pooled / 100, torch.tensor([2.0, 4.0]))


def test_the_average_follows_a_young_run_and_then_steadies():
    weight = torch.nn.Parameter(torch.zeros(1))
    average = WeightAverage([weight], 2)
    for value in [9.0] * 5 + [1.0] * 20 + [5.0]:
        weight.data.fill_(value)
        average.update()
    with average.in_place():
        assert weight.item() == 3
    assert weight.item() == 5


def test_a_pair_is_one_writer_on_two_subjects_beside_others_on_the_first():
    texts = [
        SentenceText("forum", "", None, None, "original", [f"{author} on {topic}."], 30, None, author, topic)
        for author in "abcde"
        for topic in ("cats", "tax", "rain")
    ]
    sampler = WriterSampler(texts, WriterSettings(validation=["none"], cells=1, size=4))
    for seed in range(20):
        drawn = np.array([window.sentences[0][0].split(" on ") for window in sampler.draw(random.Random(seed))])
        firsts, seconds = drawn[::2], drawn[1::2]
        assert list(firsts[:, 0]) == list(seconds[:, 0]) and len(set(firsts[:, 0])) == 4
        assert len(set(firsts[:, 1])) == 1 and firsts[0, 1] not in seconds[:, 1]
