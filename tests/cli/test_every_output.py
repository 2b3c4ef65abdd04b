"""Every command's output, in turn. A new option that takes a path must join one of the two tables."""

import shutil
from pathlib import Path
from typing import get_type_hints

import pytest

from lusr_core.cli.main import app
from lusr_core.locations import ASSETS
from tests.failures import contents
from tests.synthetic import prose, recipe_text, rows, write_json_lines

READ = {"--calibration", "--data", "--earlier", "--generators", "--machine", "--recipe", "--reference", "--train"}
READ |= {"--authors", "--minor", "--people", "--validation"}
# Its files are named by the weights' hash.
READ |= {"--cache"}

POSTS = [{"author": "Ann", "text": prose("human", 0)}]
RATE = "--false-alarm-rate 0.25"
WRITTEN = {
    "score {texts} --model {weights} --report out": "out/class.csv",
    "score {texts} --model {weights} --out out.jsonl --restart": "out.jsonl",
    "score {texts} --model {weights} --out out.parquet --restart": "out.parquet",
    "examine {texts} --model {weights} --report out": "out/documents.csv",
    "drafts {essay} {essay} --model {weights} --report out": "out/documents.csv",
    "accounts {posts} --fast --no-campaigns --scores out.jsonl": "out.jsonl",
    "share {posts} --fast --scores out.jsonl": "out.jsonl",
    "match --support known={texts} --model {weights} --save-support out": "out/known.support.json",
    "changes {texts} --model {change} --pan --out out": "out/solution-human-0.json",
    "embed {texts} --model {weights} --out out.npy": "out.npy",
    f"calibrate {{texts}} --model {{weights}} {RATE} --out out.json": "out.json",
    f"calibrate {{texts}} --model {{weights}} {RATE} --out out": "out/README.md",
    f"calibrate {{texts}} --model {{change}} {RATE} --changes --out out.json": "out.json",
    f"calibrate {{texts}} --model {{change}} {RATE} --changes --out out": "out/calibration.json",
    "finetune {labelled} --model {sentences} --out out": "out/fast/ngrams.safetensors",
    "export --model {weights} --out out": "out/1_Pooling/config.json",
    "whiten {labelled} --model {weights} --out out": "out/whitening.safetensors",
    "evaluate {texts} --model {weights} --out out.json": "out.json",
    "evaluate {texts} --model {copy} --record mine": "copy/README.md",
    "evaluate {texts} --model {weights} --protocol transfer --train {labelled} --out out.json": "out.html",
    "probe {sentence_texts} --model {weights} --limit 50 --out out.json": "out.html",
    "probe {corpus}/pan25/test --chi-squared --out out.json": "out.json",
    "sample-authors {corpus}/authors.jsonl --authors 2 --texts 1 --tokens 1 999 --tokenizer {backbone} "
    "--encoder encoder:{weights} --out out.jsonl": "out.jsonl",
    "train {recipe} --data {corpus} --out out --device cpu": "out/weights/head.safetensors",
}
# These take long, and their own tests run them twice.
SLOW = {
    "sweep {recipe} --out out": "out/stages.html",
    "hold-out {recipe} --out out": "out/hold-out.json",
    "paraphrase {texts} --out out.jsonl": "out.jsonl",
}


class Absent(dict):
    def __missing__(self, name):
        return "./absent"


def test_every_option_that_takes_a_path_is_known_to_be_read_or_is_tested_here():
    tested = {(line.split()[0], word) for line in WRITTEN | SLOW for word in line.split()}
    options = [
        (command.callback.__name__.replace("_", "-"), f"--{name.replace('_', '-')}")
        for command in app.registered_commands
        for name, hint in get_type_hints(command.callback, include_extras=True).items()
        if "OptionInfo" in str(hint) and ("pathlib" in str(hint) or "out" in name)
    ]
    assert len(options) > 25
    assert [each for each in options if each[1] not in READ and each not in tested] == []


@pytest.mark.parametrize(("line", "file"), (WRITTEN | SLOW).items())
def test_someone_else_s_file_is_refused_before_any_work(lusr, tmp_path, monkeypatch, line, file):
    """No model is there to load, so the refusal came first."""
    monkeypatch.chdir(tmp_path)
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text('{"mine": true}')
    write_json_lines(tmp_path / "texts.jsonl", rows(1))
    write_json_lines(tmp_path / "posts.jsonl", POSTS)
    before = contents(tmp_path)
    run = lusr(*line.format_map(Absent(texts="texts.jsonl", posts="posts.jsonl", copy="copy")).split())
    if "holds other files" not in run.err:
        assert Path(file).name in run.err
    assert (run.code, "absent" in run.err, contents(tmp_path)) == (1, False, before)


@pytest.fixture(scope="module")
def given(tmp_path_factory, corpus, tiny_backbone, tiny_weights, tiny_change_weights, tiny_sentence_weights):
    folder = tmp_path_factory.mktemp("given")
    (folder / "recipe.toml").write_text(recipe_text(tiny_backbone, steps=2, validate_every=2))
    marked = [{"text": f"We met, as number {n} did." if n % 2 else f"Did number {n} go?"} for n in range(80)]
    return {
        "texts": write_json_lines(folder / "texts.jsonl", rows(4)),
        "posts": write_json_lines(folder / "posts.jsonl", POSTS),
        "essay": ASSETS / "examples/essay.txt",
        "labelled": write_json_lines(
            folder / "labelled.jsonl",
            [{"text": prose(label, n), "label": label} for n in range(100, 160) for label in ("human", "machine")],
        ),
        "sentence_texts": write_json_lines(folder / "sentences.jsonl", marked),
        "recipe": folder / "recipe.toml",
        "corpus": corpus,
        "backbone": tiny_backbone,
        "weights": tiny_weights,
        "change": tiny_change_weights,
        "sentences": tiny_sentence_weights,
        "copy": "copy",
    }


@pytest.mark.parametrize(("line", "file"), WRITTEN.items())
def test_an_output_is_replaced_until_someone_changes_it(lusr, given, tmp_path, monkeypatch, line, file):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(given["weights"], "copy")
    command = [word.format_map(given) for word in line.split()]
    for _ in range(2):
        run = lusr(*command)
        assert run.code == 0, run.err
    assert {path.name for path in tmp_path.rglob(".*")} <= {".lusr-files"}
    assert not list(tmp_path.glob(".*"))

    Path(file).write_bytes(Path(file).read_bytes() + b"\n")
    before = contents(tmp_path)
    run = lusr(*command)
    assert (run.code, run.out, contents(tmp_path)) == (1, "", before)
    assert f"{Path(file).name} has been changed" in run.err
