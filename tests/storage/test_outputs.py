import errno
import itertools
import os
import shutil
import stat
from pathlib import Path

import pytest

from lusr_core import LusrError
from lusr_core.storage import OutputFile, OutputFolder, staging
from lusr_core.storage.ownership import LIST_FILE
from tests.failures import contents, is_killed, room_for

OLD = {"index.txt": b"old", "pages/ann.txt": b"old", "gone/bob.txt": b"old"}
NEW = {"index.txt": b"new", "pages/ann.txt": b"new", "pages/cy.txt": b"new"}
MINE = {"notes.md": b"mine", "pages/mine.txt": b"mine"}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def output(folder):
    return OutputFolder(folder, ["index.txt", "*/*.txt"], lambda path: False, marks=["index.txt"])


def write(folder, files):
    with output(folder).writing() as new:
        put(new, files)


def held(folder):
    return {name: content for name, content in contents(folder).items() if name != LIST_FILE}


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "out", OLD)
    put(tmp_path / "out", MINE)
    return tmp_path / "out"


def test_a_folder_is_replaced_whole_around_other_files_even_after_a_move(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder.rename(tmp_path / "moved"))
    write(Path(), NEW)
    assert held(Path()) == NEW | MINE
    assert sorted(os.listdir()) == [LIST_FILE, "index.txt", "notes.md", "pages"]
    assert "bob" not in Path(LIST_FILE).read_text()


@pytest.mark.parametrize("name", ["index.txt", "gone/bob.txt", "pages/cy.txt"])
def test_what_someone_saves_during_the_work_is_kept(folder, name):
    with pytest.raises(LusrError, match=f"{Path(name).name}.*Move it away"), output(folder).writing() as new:
        put(new, NEW)
        put(folder, {name: b"edited"})
    assert held(folder) == OLD | MINE | {name: b"edited"}


def test_a_kill_at_any_step_leaves_the_old_files_or_the_new(folder, tmp_path):
    outcomes = []
    for step in itertools.count():
        copy = shutil.copytree(folder, tmp_path / str(step))
        if not is_killed(lambda copy=copy: write(copy, NEW), step):
            break
        assert len({held(copy).get(name) for name in OLD | NEW} - {None}) <= 1
        is_killed(output(copy).check, 1)  # the repair may be killed too
        output(copy).check()
        outcomes.append({name: content for name, content in held(copy).items() if not name.startswith(".")})
        write(copy, NEW)
        assert held(copy) == NEW | MINE
    assert [files for files, _ in itertools.groupby(outcomes)] == [OLD | MINE, NEW | MINE]


def test_a_file_that_windows_will_not_let_go_undoes_the_swap(folder, monkeypatch):
    """Simulated: Windows refuses to rename a file that Excel has open."""
    before, replace = contents(folder), os.replace

    def refuse(source, target):
        if folder / "pages/ann.txt" in (Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "The file is being used by another process", str(source))
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(LusrError, match=r"ann\.txt is open in another program"):
        write(folder, NEW)
    assert contents(folder) == before


@pytest.mark.skipif(os.name == "nt", reason="stands in for Windows, by the permissions of the folders")
def test_no_file_is_written_in_a_private_folder(folder):
    """On Windows a file inherits the permissions of the folder that it is made in, and keeps them when it is moved."""
    for each in (output(folder), OutputFile(folder / "one.txt", b"")):
        with each.writing() as new:
            (file := new / "index.txt" if new.is_dir() else new).write_text("new")
            above = list(itertools.takewhile(folder.__ne__, file.parents))
            assert {stat.S_IMODE(place.stat().st_mode) for place in above} == {stat.S_IMODE(folder.stat().st_mode)}


def test_a_full_disk_gives_its_cause_and_leaves_nothing(folder, tmp_path):
    before = sorted(tmp_path.rglob("*")), contents(tmp_path)
    for work in (
        lambda: write(folder, NEW | {"pages/long.txt": bytes(9000)}),
        lambda: write(tmp_path / "a/b", {"index.txt": bytes(9000)}),
        lambda: OutputFile(tmp_path / "c/one.txt", b"").write_text("x" * 9000),
    ):
        with pytest.raises(LusrError, match=r"Cannot write .*(out|b|one\.txt): File too large"), room_for(8000):
            work()
        assert (sorted(tmp_path.rglob("*")), contents(tmp_path)) == before


def test_two_runs_do_not_write_one_folder(folder, monkeypatch):
    monkeypatch.setattr(staging.alone.__wrapped__, "__defaults__", (0,))
    with output(folder).writing() as new:
        put(new, NEW)
        with pytest.raises(LusrError, match="Another run"):
            write(folder, OLD)
    assert held(folder) == NEW | MINE


def test_a_single_file_is_replaced_only_while_it_is_unchanged_and_has_nothing_beside_it(tmp_path):
    file = OutputFile(tmp_path / "one.txt", b"kind")
    file.path.touch()
    file.write_text("kind 1")
    file.write_text("kind 2")
    with pytest.raises(LusrError, match="holds something else"):
        OutputFile(file.path, b"other").write_text("other")
    assert contents(tmp_path) == {"one.txt": b"kind 2"}
    file.path.write_text("kind 2, edited")
    with pytest.raises(LusrError, match="has been changed"):
        file.write_text("kind 3")
    assert contents(tmp_path) == {"one.txt": b"kind 2, edited"}


def test_a_single_file_survives_a_kill_at_any_step(tmp_path):
    file = OutputFile(tmp_path / "one.txt", b"", opening_is_proof=False)
    for step in itertools.count():
        file.write_text("old")
        assert contents(tmp_path) == {"one.txt": b"old"}
        if not is_killed(lambda: file.write_text("new"), step):
            break
        assert file.path.read_text() in ("old", "new")
    assert step > 2


def test_a_file_written_alone_into_a_folder_stays_on_its_list(folder, tmp_path):
    OutputFile(folder / "index.txt", b"").write_text("newer")
    write(folder.rename(tmp_path / "moved"), NEW)
    assert held(tmp_path / "moved") == NEW | MINE


def test_a_read_only_home_does_not_cost_the_result(tmp_path, monkeypatch):
    (tmp_path / "home").write_text("No folder can be made in a file.")
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path / "home/state")
    OutputFile(tmp_path / "one.txt", b"").write_text("result")
    assert (tmp_path / "one.txt").read_text() == "result"


def test_a_link_in_a_downloaded_folder_moves_nothing(folder, tmp_path):
    put(tmp_path / "elsewhere", {"letter.txt": b"mine"})
    (folder / staging.STAGE).mkdir()
    (folder / staging.STAGE / "ready").symlink_to(tmp_path / "elsewhere")
    staging.finish_killed_swap(folder)
    assert (held(folder), contents(tmp_path / "elsewhere")) == (OLD | MINE, {"letter.txt": b"mine"})
