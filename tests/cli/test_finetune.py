import csv
import json
import shutil

import pytest

from lusr_core import Document, ZeroShotDetector
from tests.failures import contents, is_killed
from tests.synthetic import prose
from trainers.data.own_labels import read_labelled, split_by_group


def new_model(seed):
    """It has the people's words alone, so the first detector takes it for a person."""
    return prose("human", seed)


def table(path, humans=120, machines=40, label="AI", **options):
    rows = [(prose("human", 1000 + seed).replace(" a ", " one "), "Human") for seed in range(humans)]
    rows += [(new_model(2000 + seed), label) for seed in range(machines)]
    with path.open("w", newline="", encoding=options.pop("encoding", "utf-8")) as file:
        csv.writer(file, **options).writerows([("Text", "Label"), *rows, ("Too short.", "human")])
    return path


def test_it_learns_a_new_generator_and_says_so(lusr, tiny_sentence_weights, tmp_path):
    out = tmp_path / "mine"
    done = lusr("finetune", table(tmp_path / "a.csv"), "--model", tiny_sentence_weights, "--out", out)
    assert all(words in done.out for words in ("Before", "After", "False alarms, % of 30", "Missed, % of 10"))
    assert all(words in done.err for words in ("Left out", "rate of 5%", "fewer errors"))
    record = json.loads((out / "finetuning.json").read_bytes())
    assert record["before"]["machine"] <= 2 < 9 <= record["after"]["machine"]
    assert record["training"] + record["calibration"] + sum(record["held_out"].values()) == 160
    for fast in (False, True):
        assert ZeroShotDetector.from_pretrained(out, fast=fast).score(new_model(1)).verdict.is_flag
    assert not list(out.rglob("README.md"))

    saved = table(tmp_path / "b.csv", encoding="utf-16", delimiter=";")
    (again,) = lusr("finetune", saved, "--model", tiny_sentence_weights, "--out", out, "--json").rows
    assert again.items() <= record.items()


def test_a_run_that_is_killed_while_it_replaces_a_detector_leaves_the_old_one_or_the_new(
    lusr, tiny_sentence_weights, tmp_path
):
    def finetune(out, machines):
        lusr("finetune", table(tmp_path / "a.csv", 60, machines), "--model", tiny_sentence_weights, "--out", out)

    finetune(old := tmp_path / "old", 20)
    finetune(new := tmp_path / "new", 24)
    assert contents(old)["fast/ngrams.safetensors"] != contents(new)["fast/ngrams.safetensors"]
    files = len(contents(old))  # each is moved out, and then each new one is moved in
    for step, expected in ((files // 2, old), (files + files // 2, new)):
        out = shutil.copytree(old, tmp_path / str(step))
        assert is_killed(lambda out=out: finetune(out, 24), step, ["replace"])
        ZeroShotDetector.from_pretrained(out, fast=True)
        assert contents(out) == contents(expected)


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        ({"label": "1"}, [], "is '1'. Each label must be human, or machine"),
        ({}, ["--label-column", "kind"], "has no `kind` column"),
        ({"machines": 5}, [], "There are 120 and 5"),
        ({}, ["--false-alarm-rate", "0.01"], "needs about 283 human texts"),
    ],
)
def test_a_table_that_cannot_serve_is_refused(lusr, tiny_sentence_weights, tmp_path, rows, flags, cause):
    path = table(tmp_path / "a.csv", **rows)
    done = lusr("finetune", path, "--model", tiny_sentence_weights, "--out", tmp_path / "out", *flags)
    assert (done.code, cause in done.err, (tmp_path / "out").exists()) == (1, True, False)


def test_a_writer_stays_on_one_side_and_a_copy_counts_once():
    documents = [Document(n, prose("human", n % 30), f"w{n % 10}", fields={"label": "human"}) for n in range(60)]
    texts = read_labelled(documents, "label", pytest.fail)
    parts = split_by_group(texts, [0.7, 0.3])
    assert [(len(part), len({text.document.author for text in part})) for part in parts] == [(21, 7), (9, 3)]
