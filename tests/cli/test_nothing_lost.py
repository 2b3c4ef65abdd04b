import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lusr_core.storage.ownership import LIST_FILE
from tests.failures import contents, is_killed, room_for
from tests.synthetic import prose, write_json_lines


@pytest.fixture
def report(lusr, tiny_weights, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, names in (("first.jsonl", ["Ann", "Bob"]), ("second.jsonl", ["Cy", "Di"])):
        write_json_lines(tmp_path / file, [{"author": name, "text": prose("human", ord(name[0]))} for name in names])
    return lambda source, *more: lusr("score", source, "--report", "out", "--model", tiny_weights, *more)


def test_a_mistyped_input_fails_and_keeps_the_old_reports(report, tmp_path):
    report("first.jsonl")
    before = contents(tmp_path / "out")
    assert report("typo.zip").code == 1
    assert contents(tmp_path / "out") == before and "students/Bob-2.html" in before


def test_a_full_disk_keeps_the_old_reports(report, tmp_path, monkeypatch):
    report("first.jsonl")
    before = contents(tmp_path / "out")
    with room_for(8000):
        run = report("second.jsonl")
    assert run.code == 1 and "Cannot write out: File too large" in run.err
    assert contents(tmp_path / "out") == before


def test_new_reports_replace_only_what_lusr_wrote(report, tmp_path):
    report("first.jsonl")
    students = tmp_path / "out/students"
    (students / "Ann-1 (appeal).html").write_bytes((students / "Ann-1.html").read_bytes())
    (students / "notes-1.html").write_text("<p>The teacher's own</p>")
    assert report("second.jsonl").code == 0
    assert set(contents(students)) == {"Ann-1 (appeal).html", "notes-1.html", "Cy-1.html", "Di-2.html"}


def add_a_column(table):
    table.write_bytes(table.read_bytes().replace(b"\r\n", b",Grade\r\n"))


def as_the_first_release_wrote_them(folder):
    (folder / LIST_FILE).unlink()
    (folder / "class.csv").write_text(
        "Student,Verdict,Report,Format version\r\nAnn,,Ann-1.html,1\r\n", "utf-8-sig", newline=""
    )


def test_a_column_added_to_the_table_is_kept_and_the_way_out_works(report, tmp_path):
    report("first.jsonl")
    add_a_column(tmp_path / "out/class.csv")
    before = contents(tmp_path / "out")
    assert "class.csv has been changed" in report("second.jsonl").err
    assert contents(tmp_path / "out") == before
    (tmp_path / "out/class.csv").rename(tmp_path / "out/grades.csv")
    assert report("second.jsonl").code == 0
    assert (tmp_path / "out/grades.csv").read_bytes() == before["class.csv"]


@pytest.mark.parametrize("change", [None, add_a_column, lambda table: os.utime(table, (2**32, 2**32))])
def test_reports_without_a_list_are_replaced_unless_the_table_was_worked_in(report, tmp_path, change):
    report("first.jsonl")
    as_the_first_release_wrote_them(out := tmp_path / "out")
    shutil.copy(out / "students/Ann-1.html", out / "students/Ann-1 (appeal).html")
    if change:
        change(out / "class.csv")
    run = report("second.jsonl")
    pages = {"Ann-1.html", "Bob-2.html"} if change else {"Cy-1.html", "Di-2.html"}
    assert set(contents(out / "students")) == pages | {"Ann-1 (appeal).html"}
    assert ("class.csv" in run.err) == bool(change)


@pytest.mark.parametrize("step", [0, 3, 7])
def test_no_named_page_of_a_killed_run_outlives_hidden_names(report, tmp_path, step):
    report("first.jsonl")
    shutil.copytree(tmp_path / "out/students", tmp_path / "out/.lusr-new-x1y2")  # as the first release left them
    if step:
        assert is_killed(lambda: report("first.jsonl"), step, ["replace"])
    assert any(name.startswith(".") and "Ann" in name for name in contents(tmp_path / "out"))
    assert report("first.jsonl", "--hide-names").code == 0
    assert not [name for name, held in contents(tmp_path / "out").items() if "Ann" in name or b"Ann" in held]


@pytest.mark.parametrize("restart", [[], ["--restart"]])
def test_vectors_never_replace_an_essay(lusr, tiny_weights, tmp_path, restart):
    (tmp_path / "a.txt").write_text("My essay")
    run = lusr("embed", tmp_path, "--out", tmp_path / "a.txt", "--model", tiny_weights, *restart)
    assert (run.code, "a.txt holds something else" in run.err) == (1, True)
    assert contents(tmp_path) == {"a.txt": b"My essay"}


def test_an_array_without_a_record_is_replaced_only_on_request(lusr, report, tiny_weights):
    np.save("x.npy", np.zeros(3))
    command = ["embed", "first.jsonl", "--out", "x.npy", "--model", tiny_weights]
    assert (lusr(*command).code, np.load("x.npy").shape) == (1, (3,))
    assert (lusr(*command, "--restart").code, np.load("x.npy").shape) == (0, (2, 16))


def test_a_class_can_come_as_parquet(report, tmp_path):
    table = {"author": ["Ann", None], "text": [prose("human", 1), prose("human", 2)], "id": [1.0, float("nan")]}
    pq.write_table(pa.table(table), tmp_path / "class.parquet")
    run = report("class.parquet")
    assert run.code == 0
    assert len(contents(tmp_path / "out/students")) == 2
    assert "nan" not in (tmp_path / "out/class.csv").read_text(encoding="utf-8").lower().split(",")


def test_a_name_cannot_command_the_terminal_or_turn_the_line_around(report, tmp_path):
    write_json_lines(tmp_path / "odd.jsonl", [{"author": "Eve\x1b[2J\u202eAdams", "text": prose("human", 1)}])
    run = report("odd.jsonl")
    for output in (run.out + run.err, *(data.decode() for data in contents(tmp_path / "out").values())):
        assert "Adams" in output
        assert not {"\x1b", "\u202e"} & set(output)


def test_redirected_output_holds_letters_that_the_code_page_lacks(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "\u0141ukasz", "text": "Hello"}))
    command = [sys.executable, "-m", "lusr_core", "extract", tmp_path / "a.jsonl"]
    run = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "\u0141ukasz" in run.stdout.decode()
