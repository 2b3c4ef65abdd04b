import errno
import json
import os
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lusr_core.report import class_files
from tests.synthetic import prose, write_json_lines


@pytest.fixture
def report(lusr, tiny_weights, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, names in (("first.jsonl", ["Ann", "Bob"]), ("second.jsonl", ["Cy", "Di"])):
        write_json_lines(tmp_path / file, [{"author": name, "text": prose("human", ord(name[0]))} for name in names])
    return lambda source: lusr("score", source, "--report", "out", "--model", tiny_weights)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("[!.]*.*")}


def test_a_mistyped_input_fails_and_keeps_the_old_reports(report, tmp_path):
    report("first.jsonl")
    before = contents(tmp_path / "out")
    assert report("typo.zip").code == 1
    assert contents(tmp_path / "out") == before and len(before) == 4


def test_a_full_disk_keeps_the_old_reports(report, tmp_path, monkeypatch):
    report("first.jsonl")
    before, write = contents(tmp_path / "out"), class_files.write_page

    def fill_up(path, page):
        if path.name.startswith("Di"):
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, page)

    monkeypatch.setattr(class_files, "write_page", fill_up)
    run = report("second.jsonl")
    assert run.code == 1 and "No space left" in run.err
    assert contents(tmp_path / "out") == before


def test_new_reports_replace_only_what_lusr_wrote(report, tmp_path):
    report("first.jsonl")
    students = tmp_path / "out/students"
    (students / "Ann-1 (appeal).html").write_bytes((students / "Ann-1.html").read_bytes())
    (students / "notes-1.html").write_text("<p>The teacher's own</p>")
    assert report("second.jsonl").code == 0
    assert set(contents(students)) == {"Ann-1 (appeal).html", "notes-1.html", "Cy-1.html", "Di-2.html"}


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
