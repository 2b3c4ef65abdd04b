import io
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from benchmarks import invariance
from lusr_core import Calibration
from tests.synthetic import prose, rows, twins, write_json_lines


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for label in ("human", "machine"):
        (tmp_path / f"{label}.txt").write_text(prose(label, 700))
    (tmp_path / "broken.txt").write_bytes(bytes(100))


@pytest.mark.parametrize("arguments", [["--help"], ["score", "--help"], ["extract", "human.txt"]])
def test_light_commands_import_no_model_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "lusr_core", *arguments]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "typer" in imported
    assert not imported & {"torch", "transformers", "gradio"}


def test_score_gives_every_input_its_row_in_order(lusr, tiny_weights, monkeypatch):
    piped = json.dumps({"id": "piped", "author": "A", "text": prose("machine", 701)})
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    run = lusr("score", "broken.txt", "machine.txt", "absent.txt", "-", "--json", "--model", tiny_weights)
    assert run.code == 0
    assert [(row["id"], row["author"], row["verdict"]) for row in run.rows] == [
        ("broken.txt", None, "not_scored"),
        ("machine.txt", None, "likely_machine"),
        ("absent.txt", None, "not_scored"),
        ("piped", "A", "likely_machine"),
    ]
    assert all((row["score"] is None) == (row["reason"] is not None) == (not row["passages"]) for row in run.rows)


def test_the_table_shows_names_as_text(lusr, tiny_weights, tmp_path):
    write_json_lines(tmp_path / "a.jsonl", [{"id": "[/bold]\x1b[2J", "text": prose("machine", 0)}])
    run = lusr("score", "a.jsonl", "--model", tiny_weights)
    assert "[/bold]\ufffd[2J" in run.out
    assert "Likely machine-written" in run.out
    assert "not proof" in run.err


def test_extract(lusr, tmp_path):
    (tmp_path / "a.md").write_text("# Owls\n\nThey **hunt**.")
    first, second = lusr("extract", "a.md", "broken.txt", "--json").rows
    assert first == {"id": "a.md", "author": None, "reason": None, "text": "Owls\nThey hunt.", "warnings": []}
    assert "binary" in second["reason"]


def test_embed_writes_the_vectors_that_match_compares(lusr, tiny_weights, tmp_path):
    (tmp_path / "word.txt").write_text("Hi")
    lusr("embed", "human.txt", "broken.txt", "machine.txt", "word.txt", "--out", "x.npy", "--model", tiny_weights)
    vectors = np.load("x.npy")
    assert np.isnan(vectors).all(axis=1).tolist() == [False, True, False, False]
    (row,) = lusr("match", "human.txt", "--support", "m=machine.txt", "--json", "--model", tiny_weights).rows
    assert row["score"] == pytest.approx(vectors[0] @ vectors[2], abs=1e-5)


def test_match_with_saved_sets(lusr, tiny_weights):
    common = ["human.txt", "broken.txt", "--json", "--model", tiny_weights]
    support = ["--support", "h=human.txt", "--support", "m=machine.txt", "--support", "m=broken.txt"]
    first = lusr("match", *common, *support, "--save-support", "sets")
    assert [row["nearest"] for row in first.rows] == ["h", None]
    assert "Left out of 'm': broken.txt" in first.err
    again = lusr("match", *common, "--support", "h=sets/h.support.json", "--support", "m=sets/m.support.json")
    assert again.rows == first.rows


def test_calibrate_uses_only_distinct_human_rows(lusr, tiny_weights, tmp_path):
    write_json_lines(tmp_path / "school.jsonl", rows(30, 500) * 2)
    common = ["calibrate", "school.jsonl", "--out", "school.json", "--model", tiny_weights]
    assert "at least 99 usable human texts; got 30" in lusr(*common).err
    assert lusr(*common, "--false-alarm-rate", 0.05).code == 0
    band = Calibration.load("school.json").bands[0]
    references = band.human
    assert band.machine == Calibration.load(tiny_weights / "calibration.json").bands[0].machine != []
    (row,) = lusr("score", "human.txt", "--json", "--model", tiny_weights, "--calibration", "school.json").rows
    assert (row["threshold"], row["false_alarm_rate"], row["reference_humans"]) == (max(references), 0.05, 30)


def test_calibrate_makes_a_detector_of_a_plain_encoder(lusr, tiny_backbone, tmp_path):
    write_json_lines(tmp_path / "both.jsonl", rows(40, 500))
    common = ["calibrate", "both.jsonl", "--out", "made", "--model", tiny_backbone, "--false-alarm-rate", 0.05]
    assert "give --machine" in lusr(*common).err
    assert lusr(*common, "--machine", "both.jsonl").code == 0
    (row,) = lusr("score", "machine.txt", "--json", "--model", "made").rows
    assert (row["verdict"], row["reference_humans"]) == ("likely_machine", 30)


def test_recorded_figures_leave_the_card_with_their_calibration(lusr, tiny_weights, tmp_path):
    shutil.copytree(tiny_weights, "weights")
    write_json_lines(tmp_path / "test.jsonl", rows(20, 600))
    (figures,) = lusr("evaluate", "test.jsonl", "--model", "weights", "--limit", 8, "--record", "new", "--json").rows
    assert [(group["name"], group["human"], group["auroc"][0]) for group in figures["groups"]] == [
        ("s0", 8, 100),
        ("s1", 8, 100),
    ]
    assert "false alarms, on 16 human texts" in (tmp_path / "weights/README.md").read_text(encoding="utf-8")
    lusr("calibrate", "test.jsonl", "--model", "weights", "--out", "weights", "--false-alarm-rate", 0.1)
    assert "None have been recorded" in (tmp_path / "weights/README.md").read_text()


def test_a_twin_s_record_is_shown_as_such_and_only_beside_current_figures(lusr, tiny_weights, tmp_path):
    shutil.copytree(tiny_weights, "weights")
    write_json_lines(tmp_path / "test.jsonl", [row | {"domain": "essay"} for row in twins(4, 600)])
    lusr("calibrate", "test.jsonl", "--model", "weights", "--out", "other.json", "--false-alarm-rate", 0.25)
    common = ["evaluate", "test.jsonl", "--model", "weights"]
    other = [*common, "--calibration", "other.json", "--source", "s1", "--out"]
    assert "Half-generated essays flagged" in lusr(*other, "weights/evaluations/stale.json").out
    lusr(*other, "weights/evaluations/twin.json", "--twin", "it never saw s1")
    lusr(*common, "--record", "own")
    card = (tmp_path / "weights/README.md").read_text(encoding="utf-8")
    assert re.findall("### (.*)", card) == ["[Own](evaluations/own.json)", "[Twin](evaluations/twin.json)"]
    assert "with their own calibration: it never saw s1." in card
    assert "in the worst population, s1 / essay (2 texts)" in card.partition("### [Twin]")[2]
    lusr("calibrate", "test.jsonl", "--model", "weights", "--out", "weights", "--false-alarm-rate", 0.3)
    assert "Twin" not in (tmp_path / "weights/README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("prompt", ["machine.txt", prose("machine", 700)], ids=["file", "words"])
def test_score_leaves_out_the_prompt(lusr, tiny_weights, tmp_path, prompt):
    (tmp_path / "answer.txt").write_text(f"{prose('machine', 700)}\n{prose('human', 700)}")
    common = ["score", "answer.txt", "human.txt", "--prompt", prompt, "--model", tiny_weights]
    answer, alone = lusr(*common, "--json").rows
    assert answer["score"] == alone["score"]
    assert [(span["reason"], span["start"], span["words"]) for span in answer["left_out"]] == [("prompt", 0, 66)]
    assert "Left out 66 of 132 words (prompt 66)" in lusr(*common).out


def test_calibrate_says_what_it_needs_and_names_essays_that_look_generated(lusr, tiny_weights, tmp_path):
    essays = [{"id": seed, "text": prose("human", seed)} for seed in range(200, 219)]
    write_json_lines(tmp_path / "school.jsonl", [*essays, {"id": "bought", "text": prose("machine", 1)}])
    said = lusr("calibrate", "school.jsonl", "--out", "a.json", "--model", tiny_weights, "--false-alarm-rate", 0.05).err
    assert "needs at least 19 human texts" in said
    assert "A single passage cannot raise a flag yet: that needs 39 texts" in said
    assert "under supervision or before 2023" in said
    assert re.search(r"look generated .*: bought\b", said)


def test_calibrate_keeps_two_folders_of_one_name_apart(lusr, tiny_weights, tmp_path):
    for writers, seeds in (("learners", range(200, 210)), ("natives", range(210, 222))):
        (tmp_path / writers / "essays").mkdir(parents=True)
        for seed in seeds:
            (tmp_path / writers / "essays" / f"{seed}.txt").write_text(prose("human", seed))
    options = ["--out", "a.json", "--model", tiny_weights, "--false-alarm-rate", 0.05]
    assert lusr("calibrate", "learners/essays", "natives/essays", *options).code == 0
    populations = json.loads((tmp_path / "a.json").read_text())["bands"][0]["populations"]
    assert {name: len(scores) for name, scores in populations.items()} == {"learners/essays": 10, "natives/essays": 12}


def test_help_groups_the_commands_for_users_and_for_researchers(lusr):
    for_users, for_researchers = lusr("--help").out.split("Commands for checking texts")[1].split("for research")
    assert [" score " in part for part in (for_users, for_researchers)] == [True, False]
    assert [" sweep " in part for part in (for_users, for_researchers)] == [False, True]


def test_the_invariance_benchmark_sees_a_change_that_matters(tiny_weights, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(invariance.CHANGES, "Other words", lambda text, _: prose("machine", 0))
    corpus = write_json_lines(tmp_path / "test.jsonl", rows(2, 600))
    invariance.main([str(corpus), "--model", str(tiny_weights), "--device", "cpu"])
    moves = dict(re.findall(r"(?m)^(\S.*?) +4 +([\d.]+) ", capsys.readouterr().out))
    assert float(moves.pop("Other words")) > 50
    assert list(moves.values()) == ["0.000"] * len(invariance.CHANGES)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["match", "human.txt", "--support", "known"], "NAME=PATH"),
        (["score", "human.txt", "--model", "./absent"], "no folder of weights"),
        (["score", "human.txt", "--calibration", "human.txt"], "not valid JSON"),
        (["score", "human.txt", "--prompt", "absent.docx"], "absent.docx"),
        (["evaluate", "human.txt"], "line 1"),
        (["evaluate", "human.txt", "--twin", "smaller"], "needs --out"),
        (["calibrate", "human.txt", "--out", "."], "holds other files"),
        (["train", "absent.toml"], "Cannot read the recipe"),
    ],
)
def test_errors_name_their_cause(lusr, arguments, cause):
    run = lusr(*arguments)
    assert (run.code, run.out) == (1, "")
    assert cause in run.err
