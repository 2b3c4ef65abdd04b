import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from lusr_core import Document, Examiner, read_documents
from lusr_core.courses.course import Course
from lusr_core.courses.shelf import Shelf, courses_folder
from lusr_core.errors import InputError
from lusr_core.report.courses import submission_rows
from lusr_core.report.examination import examination_html
from tests.documents.builders import archive
from tests.writers.corpus import essay

VERSION_1 = Path(__file__).with_name("version-1.lusr")


@pytest.fixture(scope="module")
def examiner(tiny_weights):
    return Examiner(tiny_weights)


@pytest.fixture
def course(tmp_path):
    return Course.create(tmp_path / "course.lusr", "History 9")


def hand_in(course, examiner, assignment, files, **options):
    download = course.path.with_name("submissions.zip")
    download.write_bytes(archive(files))
    check = course.check(examiner, assignment, list(read_documents(download)), **options)
    list(check.run())
    return course.keep(assignment, check.results)


def test_a_term_is_matched_by_id_and_earlier_assignments_are_earlier_work(course, examiner):
    hand_in(course, examiner, "One", {"ashal_1_901_a.txt": essay(1, 0), "libo_2_902_a.txt": essay(2, 0)})
    hand_in(course, examiner, "Two", {"oakal_1_903_a.txt": essay(1, 1, 12), "libo_3_904_a.txt": essay(2, 0, 12)})
    reopened = Course(course.path)
    assert [(each.name, each.school_id) for each in reopened.students()] == [
        ("libo", "2"),
        ("libo", "3"),
        ("oakal", "1"),
    ]
    second = {each.student.school_id: each.checks[0] for each in reopened.submissions("Two")}
    assert (second["1"].baseline.known_words, second["3"].baseline.known_words) == (330, 0)
    assert [(match.id.partition("/")[0], match.author) for match in second["3"].overlap.matches] == [("One", "libo")]


def test_moodle_s_students_are_matched_by_name_unless_two_have_it(course, examiner):
    def download(number):
        names = enumerate(["Al Ash", "Bo Li", "Bo Li"], start=10 * number)
        return {f"{name}_{n}_assignsubmission_file/a.txt": essay(n, 0, 6) for n, name in names}

    for number in (1, 2):
        hand_in(course, examiner, str(number), download(number))
    assert sorted(len(course.submissions(student=each.id)) for each in course.students()) == [1, 1, 1, 1, 2]


def test_late_and_repeated_work_joins_and_decisions_stay(course, examiner):
    first = {"ashal_1_901_a.txt": essay(1, 0, 6), "libo_LATE_2_902_a.txt": essay(2, 0, 6)}
    assert hand_in(course, examiner, "One", first) == 2
    course.decide(course.submissions()[0].id, "in_conversation", "Saw drafts \ud83d", "I wrote it.")
    assert hand_in(course, examiner, "One", first | {"ashal_1_905_b.txt": essay(1, 1, 6)}) == 1
    kept = course.submissions()
    assert [(each.student.name, each.attempt, each.is_late) for each in kept] == [
        ("ashal", 1, False),
        ("libo", 1, True),
        ("ashal", 2, True),
    ]
    assert (kept[0].status, kept[0].note, kept[0].response) == ("in_conversation", "Saw drafts ?", "I wrote it.")
    assert [len(each.checks) for each in kept] == [1, 1, 1]


def test_newer_weights_stand_beside_the_old_results(course, examiner, tiny_sentence_weights):
    hand_in(course, examiner, "One", {"ashal_1_901_a.txt": essay(1, 0, 8)}, prompt=essay(1, 0, 2))
    newer = Examiner(tiny_sentence_weights)
    check = course.check(newer, "One")
    (result,) = check.run()
    assert course.keep("One", check.results) == 0
    (kept,) = course.submissions()
    assert [each.detection.model for each in kept.checks] == [
        newer.detector.weights_hash,
        examiner.detector.weights_hash,
    ]
    assert (kept.checks[0].detection.passages, kept.checks[0].detection.words) == (result.passages, 66)


def test_any_text_and_any_name_can_be_kept(course, examiner):
    documents = [
        Document(7, essay(1, 0, 6) + " \ud83d\0", author="'; DROP \ud83d"),
        Document("scan.pdf", reason="A scan."),
    ]
    check = course.check(examiner, "One", documents)
    list(check.run())
    course.keep("One", check.results)
    assert [each.document for each in course.submissions()] == documents


@pytest.mark.skipif(sys.platform == "win32", reason="It sends itself SIGKILL.")
def test_a_kill_in_the_middle_of_a_save_loses_nothing_saved_before(tmp_path):
    path = shutil.copy(VERSION_1, tmp_path / "course.lusr")
    before = Course(path).submissions()
    killed = """
import os, signal, sys
from pathlib import Path
from lusr_core.courses.database import transaction
with transaction(Path(sys.argv[1]), writes=True) as stored:
    stored.execute("DELETE FROM checks")
    stored.execute("UPDATE submissions SET note = ?", ["too large for the cache " * 200_000])
    os.kill(os.getpid(), signal.SIGKILL)
"""
    assert subprocess.run([sys.executable, "-c", killed, path], check=False).returncode == -signal.SIGKILL
    assert path.read_bytes() != VERSION_1.read_bytes()
    assert Course(path).submissions() == before


def test_version_1_opens_whole_and_takes_more(tmp_path, examiner):
    course = Course(shutil.copy(VERSION_1, tmp_path / "course.lusr"))
    kept = course.submissions()
    assert (course.name, [(each.name, each.prompt) for each in course.assignments()]) == (
        "History 9",
        [("One", ""), ("Two", "Discuss.")],
    )
    assert [(row["Student"], row["Status"]) for row in submission_rows(kept)] == [
        ("ashann", "Not reviewed"),
        ("libo", "Not reviewed"),
        ("ashann", "Referred"),
        ("libo", "Not reviewed"),
    ]
    assert (kept[2].note, kept[2].response, kept[2].document.facts.revisions) == ("A note.", "A response.", 7)
    page = examination_html(kept[2].examination())
    assert all(words in page for words in ("330 words in", "share 132 words", "95 minutes"))
    assert hand_in(course, examiner, "Three", {"libo_2_909_a.txt": essay(2, 5, 6)}) == 1
    assert len(course.students()) == 2


def test_an_export_opens_elsewhere_and_deleting_leaves_no_words(tmp_path):
    shelf = Shelf(tmp_path / "shelf")
    first, second = shelf.take_in(VERSION_1), shelf.take_in(VERSION_1)
    assert list(shelf.courses()) == ["History 9", "History 9 (2)"]
    first.export(tmp_path / "export.lusr")
    assert Course(tmp_path / "export.lusr").submissions() == Course(VERSION_1).submissions()
    second.remove_assignment("Two")
    assert b"A response." in first.path.read_bytes() and b"A response." not in second.path.read_bytes()
    first.delete()
    assert list((tmp_path / "shelf").iterdir()) == [second.path]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 4", "Upgrade LUSR"),
        ("PRAGMA application_id = 1", "not a LUSR course"),
        ("CREATE TRIGGER t AFTER INSERT ON students BEGIN DELETE FROM checks; END", "not a LUSR course"),
        ("UPDATE checks SET findings = '{}'", "damaged"),
    ],
)
def test_a_file_that_is_no_sound_course_is_refused_and_not_kept(tmp_path, change, message):
    path = shutil.copy(VERSION_1, tmp_path / "other.lusr")
    with closing(sqlite3.connect(path)) as database:
        database.executescript(change)
    with pytest.raises(InputError, match=message):
        Shelf(tmp_path / "shelf").take_in(path)
    assert list(tmp_path.glob("shelf/*")) == []


def test_keeping_is_off_on_a_space(monkeypatch, tmp_path):
    monkeypatch.setenv("LUSR_COURSES", str(tmp_path))
    assert courses_folder() == tmp_path
    monkeypatch.setenv("SPACE_ID", "someone/lusr")
    assert courses_folder() is None
