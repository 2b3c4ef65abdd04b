import json

import pytest
import torch

from tests.synthetic import prose, recipe_text, write_json_lines
from tests.training.runs import tensors
from trainers.evaluation.hold_out import FoldScores
from trainers.evaluation.hold_out_figures import FALSE_ALARMS, FLAGGED, hold_out_figures
from trainers.loop import start_accelerator
from trainers.methods.deepsvdd import DeepSvdd
from trainers.settings.recipe import read_recipe

MINING = "\n[mining]\nevery = 2\ncandidates = 40\nkept = 5\nshare = 0.5\n[loss]\nboundary_weight = 1"


def test_the_threshold_is_the_worst_source_s():
    scores = [number / 100 for number in range(99)]
    fold = FoldScores(
        settings={},
        familiar=scores,
        human={"plain": scores, "polished": [score + 0.335 for score in scores]},
        machine={"New": [1.0, 1.3, 1.4, 1.5]},
    )
    figures = hold_out_figures([fold])
    assert figures[FLAGGED]["New"].value == 50  # those above 0.98 + 0.335
    assert [round(each.value, 1) for each in figures[FALSE_ALARMS].values()] == [34.3, 0, 34.3]  # 34 of 99 pass 0.98


def test_a_plan_trains_each_candidate_once_without_its_fold(lusr, tiny_backbone, tmp_path):
    for split in ("train", "validation"):
        writers = [
            ("human", "news", None),
            ("human", "exams", None),
            ("machine", "news", "a"),
            ("machine", "bots", "b"),
        ]
        rows = [
            {"text": prose(label, seed, 12), "label": label, "source": source, "generator": generator}
            for seed in range(5)
            for label, source, generator in writers
        ]
        write_json_lines(tmp_path / f"{split}.jsonl", rows)
    (tmp_path / "recipe.toml").write_text(recipe_text(tiny_backbone, steps=2))
    (tmp_path / "plan.toml").write_text(
        "recipe = 'recipe.toml'\n[folds.A]\nsources = ['exams']\ngenerators = ['b*']\n"
        "[candidates.Plain]\n[candidates.'With slips']\ndata = { noise = 0.5 }"
    )
    command = ["hold-out", tmp_path / "plan.toml", "--data", tmp_path, "--out", tmp_path / "out", "--device", "cpu"]
    assert [lusr(*command, *more).err.count("Training ") for more in (["--only", "Plain"], [], [])] == [1, 1, 0]
    trained = json.loads((tmp_path / "out/with-slips-fold1/weights/training.json").read_text())
    assert (trained["sources"], trained["recipe"]["data"]["noise"]) == ({"news": 10}, 0.5)
    record = json.loads((tmp_path / "out/hold-out.json").read_text())
    assert [list(entry["figures"][FALSE_ALARMS]) for entry in record["entries"]] == [["Worst", "exams"]] * 2
    assert "no candidate called 'Other'" in lusr(*command, "--only", "Other").err


def test_mining_keeps_the_human_windows_that_score_highest(tiny_backbone, corpus, tmp_path):
    (tmp_path / "recipe.toml").write_text(recipe_text(tiny_backbone) + MINING)
    recipe = read_recipe(tmp_path / "recipe.toml")
    method = DeepSvdd(recipe, corpus, start_accelerator(recipe.training, 0, "cpu"))
    method.initialise()
    method.loss(method.model, (2, 0))
    sampler = method.train_sampler
    places = sampler.human_places(("mining", 2), 40)
    with torch.no_grad():
        scores = {each: method.head.closeness(method.model([sampler.window(each)])).item() for each in places}
    kept = [scores[tuple(place)] for place in method.network.hard_places.tolist()]
    assert kept == pytest.approx(sorted((scores[each] for each in places), reverse=True)[:5], abs=1e-5)


def test_a_run_resumes_exactly_between_rounds_of_mining(lusr, tiny_backbone, corpus, tmp_path):
    (tmp_path / "recipe.toml").write_text(recipe_text(tiny_backbone, validate_every=6) + MINING)
    for out, pause in (("whole", []), ("paused", ["--stop-at", 3]), ("paused", [])):
        options = ["--data", corpus, "--out", tmp_path / out, "--device", "cpu", *pause]
        assert lusr("train", tmp_path / "recipe.toml", *options).code == 0
    torch.testing.assert_close(tensors(tmp_path / "paused"), tensors(tmp_path / "whole"), rtol=0, atol=0)
