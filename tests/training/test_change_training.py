import json
import math
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from lusr_core.datasets.corpus import read_corpus
from lusr_core.datasets.pan import read_pan
from tests.training.runs import log, tensors
from trainers.data.prose_sampler import Example, ProseSampler
from trainers.loop import start_accelerator
from trainers.methods.change import StyleChange, _shared_out
from trainers.methods.pan_pairs import epoch_batch, marker_pairs, neighbours, read_level, undersample
from trainers.methods.punctuation import PunctuationPretraining
from trainers.settings.change import Focus, ProseSettings
from trainers.settings.recipe import read_recipe

PAPER = Path(__file__).parents[2] / "trainers/paper/punctuation"
SMALL = "[training]\ncentre_windows = 16\nvalidation_batches = 1\nvalidate_every = 2\nprecision = 'fp32'"


@pytest.fixture(scope="module")
def documents(corpus):
    return read_level(corpus / "pan25/train", "easy")


def test_the_change_head_resumes_exactly_from_cached_sentences(
    lusr, change_recipe, tiny_change_weights, corpus, tmp_path
):
    for pause in (["--stop-at", 100], []):
        assert lusr("train", change_recipe, "--data", corpus, "--out", tmp_path, "--device", "cpu", *pause).code == 0
    torch.testing.assert_close(tensors(tmp_path), tensors(tiny_change_weights.parent), rtol=0, atol=0)


def test_a_splice_s_labels_follow_its_writers(corpus):
    sampler = ProseSampler(read_corpus([corpus / "twins-train"]), [], None, ProseSettings(train="", validation=""))
    machine = {sentence for _, text in sampler.twins for sentence in text}
    generator, counts = random.Random(0), Counter()
    for draw in [sampler.machine_splice, sampler.one_author] * 100:
        example = draw(generator)
        writers = [sentence in machine for sentence in example.sentences]
        assert example.changes == [int(writers[gap] != writers[gap + 1]) for gap in range(len(writers) - 1)]
        counts[sum(example.changes)] += 1
    assert counts[0] == 100 and counts[1] > counts[2] > 0


def test_an_insertion_s_labels_follow_its_writers_wherever_it_is_cut(corpus):
    sampler = ProseSampler(read_corpus([corpus / "twins-train"]), [], None, ProseSettings(train="", validation=""))
    machine, generator = {sentence for _, text in sampler.twins for sentence in text}, random.Random(0)
    for _ in range(100):
        whole = sampler.insertion(generator)
        assert sum(whole.changes) == 2
        cut = whole.cut(8, generator)
        writers = [sentence in machine for sentence in cut.sentences]
        assert cut.changes == [int(one != other) for one, other in pairwise(writers)]
        assert any(cut.changes) and len(cut.sentences) <= 8


def test_in_turn_an_epoch_takes_each_pan_document_once(change_recipe, corpus):
    recipe = read_recipe(change_recipe)
    recipe = recipe.model_copy(update={"data": recipe.data.model_copy(update={"in_turn": True})})
    method = StyleChange(recipe, corpus, start_accelerator(recipe.training, 0, "cpu"))
    drawn = [example for number in range(50) for example in method._batch_in_turn(number, 8)]  # 60% of 400 is 240
    assert len(drawn) == 400
    assert sorted(each.sentences for each in drawn if each.is_pan) == sorted(
        document.sentences for document in read_pan([corpus / "pan25/train"])
    )


def test_a_focus_puts_steps_on_one_level_between_the_others(change_recipe, corpus):
    recipe = read_recipe(change_recipe)
    data = recipe.data.model_copy(update={"focus": Focus(level="hard", after_step=1, steps=2)})
    plain, focused = (
        [StyleChange(each, corpus, start_accelerator(recipe.training, 0, "cpu"))._own_batch(n, 0) for n in range(steps)]
        for each, steps in ((recipe, 2), (recipe.model_copy(update={"data": data}), 4))
    )
    hard = [document.sentences for document in read_level(corpus / "pan25/train", "hard")]
    assert [focused[0], focused[3]] == plain
    assert focused[1] != focused[2] and all(each.sentences in hard for each in focused[1] + focused[2])


def test_processes_get_equal_shares_of_text():
    examples = [Example(["x" * length], [], is_pan=True) for length in (1, 2, 3, 4, 10)]
    assert [[len(each.sentences[0]) for each in own] for own in _shared_out(examples, 2)] == [[10], [4, 3, 2, 1]]


def test_marker_pairs_are_the_paper_s(documents):
    pairs = marker_pairs(documents, "question", 200, seed=0)
    kinds = Counter((pair.label, sum("?" in sentence for sentence in pair.sentences)) for pair in pairs)
    assert kinds == {(1, 1): 100, (0, 2): 50, (0, 0): 50}


def test_undersampling_keeps_every_change_and_an_epoch_sees_each_pair_once(documents):
    changes = sum(sum(document.changes) for document in documents)
    pairs = undersample(neighbours(documents), seed=0)
    assert Counter(pair.label for pair in pairs) == {0: changes, 1: changes}
    epochs = [pair for number in range(len(pairs)) for pair in epoch_batch(pairs, number, 2, seed=0)]
    assert sorted(epochs[: len(pairs)]) == sorted(epochs[len(pairs) :]) == sorted(pairs)
    assert epochs[: len(pairs)] != epochs[len(pairs) :]


@pytest.mark.parametrize(
    "recipe", sorted(set(PAPER.glob("*.toml")) - {PAPER / "sweep.toml"}), ids=lambda path: path.stem
)
def test_each_paper_recipe_runs_and_moves_only_the_layers_it_should(recipe, lusr, corpus, tiny_backbone, tmp_path):
    frozen = recipe.stem == "submitted-medium"
    (tmp_path / "small.toml").write_text(f"extends = '{recipe}'\n{SMALL}\n" + "[model]\nfrozen_layers = 1" * frozen)
    arguments = ["--data", corpus, "--out", tmp_path, "--model", tiny_backbone, "--device", "cpu", "--stop-at", 2]
    assert lusr("train", tmp_path / "small.toml", *arguments).code == 0
    before, after = (load_file(each / "model.safetensors") for each in (tiny_backbone, tmp_path / "weights/backbone"))
    parts = ["embeddings.", "layer.0.", "layer.1."]
    moved = [any(not torch.equal(after[name], before[name]) for name in after if part in name) for part in parts]
    assert moved == [not frozen, not frozen, True]


def test_a_sweep_runs_every_experiment_once(lusr, corpus, tiny_backbone, tmp_path):
    model = f"[model]\nencoder = '{tiny_backbone}'"
    (tmp_path / "pairs.toml").write_text(f"extends = '{PAPER}/pairs-xlm-roberta.toml'\n{model}\n{SMALL}\nsteps = 2")
    (tmp_path / "pretraining.toml").write_text(
        f"extends = '{PAPER}/pretraining.toml'\n[pretraining]\npairs = 32\n{SMALL}\nepochs = 1"
    )
    sweep = (
        f"extends = '{PAPER}/sweep.toml'\nclassifiers = ['pairs.toml']\nlevels = ['hard']\nseeds = [0, 1]\n"
        "markers = ['question', 'capitals']\nfrozen_layers = [0, 1]\nlearning_rates = [1e-5, 0.01]\n"
        "probe_sentences = 70"
    )
    (tmp_path / "sweep.toml").write_text(sweep)
    command = ["sweep", tmp_path / "sweep.toml", "--data", corpus, "--out", tmp_path / "out", "--device", "cpu"]
    first, again = lusr(*command), lusr(*command)
    assert (first.err.count("Training "), again.err.count("Training ")) == (4 + 2 + 4 + 1, 0)
    assert first.out == again.out
    assert log(tmp_path / "out/hard/question-frozen1-seed0")[-1]["validation_f1"] > 0

    def rows(name):
        entries = json.loads((tmp_path / f"out/{name}.json").read_text())["entries"]
        return {entry["name"]: next(iter(entry["figures"].values())) for entry in entries}

    plain, pretrained, gain = (row["Mean"][0] for row in rows("pretraining").values())
    assert gain == pytest.approx(pretrained - plain)
    assert list(rows("frozen-layers")["capitals"]) == ["0 frozen", "1 frozen"]
    assert len(rows("stages")) == 6 and "Only one has it" in rows("errors")["Fine-tuned only"]

    folders = ",".join(str(tmp_path / f"out/hard/pairs-0.01-seed{seed}/weights") for seed in (0, 1))
    options = ["--protocol", "pan", "--detector", f"pairs:{folders}", "--out", tmp_path / "pan.json", "--json"]
    (record,) = lusr("evaluate", corpus / "pan25/test/hard", *options).rows
    assert 0 < record["entries"][0]["figures"]["Macro-F1"]["hard"][0] <= 100

    (tmp_path / "sweep.toml").write_text(sweep + "\n[claims.hard]\nmarker = 'ellipsis'\nfrozen_layers = [1, 0]")
    trained = [line.split("/")[-1] for line in lusr(*command).err.splitlines() if line.startswith("Training ")]
    runs = ["pretraining-seed0", "frozen1-seed0", "frozen0-seed0", "pretraining-seed1", "frozen1-seed1"]
    assert trained == [f"ellipsis-{run}" for run in runs]
    assert "hard: ellipsis, 1 frozen" in (tmp_path / "out/pretraining.json").read_text()
    assert list(rows("ensemble")) == ["Fine-tuned only, over seeds", "Pretrained, over seeds"]

    (tmp_path / "sweep.toml").write_text(sweep + "\ntest_limit = 5")
    assert "other settings" in lusr(*command).err


def test_pretraining_gains_nothing_by_making_all_vectors_alike(corpus, tiny_backbone):
    """An offset that every vector shares would drive their cosines to 1, and the loss to log 31."""
    recipe = read_recipe(PAPER / "pretraining.toml")
    recipe = recipe.model_copy(update={"model": recipe.model.model_copy(update={"encoder": str(tiny_backbone)})})
    method = PunctuationPretraining(recipe, corpus, start_accelerator(recipe.training, 0, "cpu"))
    encoder = method.model.eval()
    plain, shifted = (method.loss(lambda pairs, by=by: encoder(pairs) + by, (0, 0)).item() for by in (0, 50))
    assert shifted == pytest.approx(plain, abs=1e-3) and abs(plain - math.log(31)) > 0.01
