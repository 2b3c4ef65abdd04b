import csv
import json
from pathlib import Path

import pytest
import torch

from lusr_core import LusrError
from tests.synthetic import pairs, prose, write_json_lines
from tests.training.runs import log
from trainers import loop
from trainers.settings.common import TrainingSettings
from trainers.settings.recipe import read_recipe

TRAINERS = Path(__file__).parents[2] / "trainers"


@pytest.fixture(scope="module")
def paper_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    for paraphraser in ("mistral", "llama", "ministral"):
        (folder / "mud" / paraphraser).mkdir(parents=True)
        for split in ("train", "validation"):
            write_json_lines(folder / f"mud/{paraphraser}/{split}.jsonl", pairs(40))
    (folder / "mage").mkdir()
    origins = [("human", 1, "cmv_human"), ("machine", 0, "cmv_machine_continuation_opt_13b")]
    table = [[prose(label, seed, 40), number, origin] for seed in range(40) for label, number, origin in origins]
    for split in ("train", "valid"):
        with (folder / f"mage/{split}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["text", "label", "src"], *table])
    return folder


@pytest.mark.parametrize("recipe", sorted((TRAINERS / "paper").glob("*.toml")), ids=lambda path: path.stem)
def test_each_paper_recipe_runs_with_stand_ins(
    recipe, lusr, paper_data, tiny_backbone, tiny_llama, tiny_sbert, tmp_path
):
    others = f"decoder = '{tiny_llama}'\nsemantic_encoder = '{tiny_sbert}'" if "inversion" in recipe.stem else ""
    (tmp_path / "small.toml").write_text(
        f"extends = '{recipe}'\n[model]\n{others}\n"
        "[training]\ncentre_windows = 32\nvalidation_batches = 1\nvalidate_every = 3"
    )
    arguments = ["--data", paper_data, "--out", tmp_path / "run", "--model", tiny_backbone, "--device", "cpu"]
    assert lusr("train", tmp_path / "small.toml", *arguments, "--stop-at", 3).code == 0
    assert [line["gradient_norm"] > 0 for line in log(tmp_path / "run")] == [True] * 3
    assert (tmp_path / "run/weights/backbone/model.safetensors").is_file()


def test_the_paper_s_settings():
    recipe = read_recipe(TRAINERS / "paper/inversion-trainable-semantic.toml")
    assert (recipe.model.semantic, recipe.model.adapter) == ("trainable", None)
    assert (recipe.model.decoder_adapter.rank, recipe.model.decoder_adapter.alpha) == (32, 64)
    assert (recipe.training.learning_rate, recipe.training.epochs, recipe.voices) == (2e-5, 3, None)


@pytest.mark.parametrize("recipe", sorted((TRAINERS / "cpu").glob("inversion*.toml")), ids=lambda path: path.stem)
def test_the_recorded_ablations_come_from_their_recipes(recipe):
    record = json.loads((TRAINERS.parent / f"assets/results/training/{recipe.stem}.json").read_text())
    assert record["recipe"] == read_recipe(recipe).as_record()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('extends = "recipe.toml"', "extends itself"),
        ('extends = "absent.toml"', "absent.toml"),
        ("", "one of deepsvdd"),
    ],
)
def test_a_bad_recipe_is_refused(tmp_path, text, cause):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(LusrError, match=cause):
        read_recipe(tmp_path / "recipe.toml")


@pytest.mark.parametrize(("device", "chosen"), [("cuda:1", [1]), ("cuda", [])])
def test_a_numbered_gpu_becomes_the_one_that_trains(monkeypatch, device, chosen):
    current = []
    monkeypatch.setattr(loop, "pick_device", torch.device)
    monkeypatch.setattr(torch.cuda, "set_device", lambda target: current.append(target.index))
    loop.start_accelerator(TrainingSettings(steps=1, batch_size=4, learning_rate=1, precision="fp32"), 0, device)
    assert current == chosen
