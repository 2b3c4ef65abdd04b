import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from lusr_core import Document, Examiner
from lusr_core.courses import database
from lusr_core.courses.course import ConflictError, Course
from lusr_core.courses.shelf import Shelf
from lusr_core.documents.submissions import as_submission
from lusr_core.errors import InputError
from lusr_core.progress import watching
from tests.courses.test_course import VERSION_1
from tests.writers.corpus import essay

VERSION_2 = VERSION_1.with_name("version-2.lusr")
EMAILED = "Tomasz Kowalski essay.docx"


@pytest.fixture(scope="module")
def examiner(tiny_weights):
    return Examiner(tiny_weights)


@pytest.fixture
def course(tmp_path):
    return Course.create(tmp_path / "course.lusr", "History 9")


def files(texts):
    return [as_submission(Document(name, text), name) for name, text in texts.items()]


def checked(course, examiner, assignment, texts, **options):
    check = course.check(examiner, assignment, files(texts), **options)
    list(check.run())
    return check.results


def hand_in(course, examiner, assignment, texts, **options):
    return course.keep(assignment, checked(course, examiner, assignment, texts, **options))


def record(course):
    return [(each.assignment, each.student.name, each.student.school_id) for each in course.submissions()]


def test_results_are_kept_only_where_and_when_they_were_checked(course, examiner, tmp_path):
    hand_in(course, examiner, "One", {"ashal_1_901_a.txt": essay(1, 0, 6)})
    late = checked(course, examiner, "One", {"libo_2_902_a.txt": essay(2, 0, 6)})
    assert [entry.name for entry in late.of_given().entries] == ["libo"]
    with pytest.raises(InputError, match="not from a check of Two"):
        course.keep("Two", late)
    with pytest.raises(InputError, match="another one"):
        Course.create(tmp_path / "other.lusr", "Art").keep("One", late)
    course.rename_student(course.students()[0].id, "Al Ash")
    with pytest.raises(InputError, match="has changed"):
        course.keep("One", late)
    assert record(course) == [("One", "Al Ash", "1")]

    late = checked(course, examiner, "One", {"libo_2_902_a.txt": essay(2, 0, 6)})
    course.decide(course.submissions()[0].id, "closed")
    assert [course.keep("One", late), course.keep("One", late)] == [1, 0]


def test_a_check_that_stops_while_comparing_is_not_kept(course, examiner):
    def stop(share):
        if any(entry.overlap for entry in check.results.entries):
            raise KeyboardInterrupt

    hand_in(course, examiner, "One", {"ashal_1_901_a.txt": essay(1, 0, 6)})
    check = course.check(examiner, "Two", files({"ashal_1_902_a.txt": essay(1, 1, 6)}))
    with pytest.raises(KeyboardInterrupt), watching(stop):
        list(check.run())
    with pytest.raises(InputError, match="stopped"):
        course.keep("Two", check.results)


def test_an_assignment_keeps_its_prompt_and_settings(course, examiner):
    prompt, template = "Say in your own words why the old town needed walls.", essay(9, 0, 3)
    texts = {f"s{'abcde'[n]}_{n}_90{n}_a.txt": f"{prompt} {template} {essay(n, 0, 8)}" for n in range(5)}
    hand_in(course, examiner, "One", texts, prompt=prompt, leave_out_repeated=False, false_alarm_rate=0.05)
    again = checked(course, examiner, "One", {})
    assert ({entry.result.words for entry in again.entries}, again.false_alarm_rate) == ({33 + 88}, 0.05)
    hand_in(course, examiner, "One", {"libo_7_907_a.txt": essay(7, 0, 6)}, prompt="Another.", false_alarm_rate=0.1)
    assert course.assignments()[0].options == {"prompt": prompt, "leave_out_repeated": False, "false_alarm_rate": 0.05}
    course.change_settings("One", prompt="", leave_out_repeated=False, false_alarm_rate=0.1)
    assert checked(course, examiner, "One", {}).entries[0].result.words == 11 + 33 + 88


@pytest.mark.parametrize("group", ["group1", "theowls", "smithsquad"])
def test_a_group_s_work_is_no_one_s_own(course, examiner, group):
    hand_in(course, examiner, "One", {"smithjohn_123_4567_essay.txt": essay(1, 0)})
    hand_in(course, examiner, "Project", {f"{group}_123_4999_project.txt": essay(2, 0)})
    hand_in(course, examiner, "Two", {"smithjohn_123_5000_essay.txt": essay(1, 1, 12)})
    assert record(course) == [("One", "smithjohn", "123"), ("Project", group, None), ("Two", "smithjohn", "123")]
    assert [each.checks[0].baseline.known_words for each in course.submissions()[1:]] == [0, 330]


def test_a_group_s_work_is_no_one_s_earlier_work_outside_a_course(examiner):
    earlier = files({"theowls_123_4999_project.txt": essay(2, 0)})
    check = examiner.check_class(files({"smithjohn_123_5000_essay.txt": essay(1, 1, 12)}), earlier=earlier)
    list(check.run())
    assert check.results.entries[0].baseline.reason == "There is no earlier work by this student."


def test_later_checks_follow_what_the_teacher_has_said(course, examiner):
    hand_in(course, examiner, "One", {"kowalskitomasz_1_901_a.txt": essay(1, 0, 15), EMAILED: essay(1, 1, 15)})
    (own, emailed), ids = course.submissions(), {each.name: each.id for each in course.students()}
    course.attribute(emailed.id, own.student.id)
    course.rename_student(ids["kowalskitomasz"], "Tomek K")
    hand_in(course, examiner, "Two", {"Tom Kowal_7_assignsubmission_file/a.txt": essay(1, 2, 12)})
    course.join_students(course.submissions("Two")[0].student.id, into=own.student.id)
    texts = {"Tom Kowal_9_assignsubmission_file/a.txt": f"Kowal wrote. {essay(1, 1, 6)} {essay(1, 3, 12)}"}
    results = checked(course, examiner, "Three", texts)
    (entry,) = results.entries
    assert (entry.name, entry.baseline.known_words, entry.overlap.matches) == ("Tomek K", 165 + 165 + 132, ())
    assert "Kowal" not in results.without_names().entries[0].result.text
    course.keep("Three", results)
    hand_in(course, examiner, "Four", {"oaktomasz_1_905_a.txt": essay(1, 4, 6)})
    assert {each[1:] for each in record(course)} == {("Tomek K", "1")}


def test_a_removed_text_is_not_quoted_in_what_stays(course, examiner):
    shared = "The zebra of a quilt was by the helmet and goose. " + essay(1, 0, 8)
    texts = {"ashal_1_901_a.txt": shared + essay(4, 0, 9), "libo_2_902_a.txt": f"{essay(5, 0, 9)} {shared.upper()}"}
    hand_in(course, examiner, "One", texts)
    assert len(course.submissions()[0].checks[0].overlap.matches) == 1
    course.remove_submission(course.submissions()[1].id)
    assert [each.name for each in course.students()] == ["ashal"]
    assert not any(word in course.path.read_bytes() for word in (b"ZEBRA", b"libo"))


def test_a_save_never_overwrites_a_newer_one(tmp_path):
    course = Course(shutil.copy(VERSION_1, tmp_path))
    first = course.submissions()[0]
    course.decide(first.id, "closed", "From one tab.", seen=first.decision)
    with pytest.raises(ConflictError):
        course.decide(first.id, "referred", "From another.", seen=first.decision)
    assert course.submissions()[0].decision == ("closed", "From one tab.", "")


def test_one_name_makes_one_course(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(Shelf(tmp_path).open_or_create, ["History 9"] * 8))
    assert len(list(tmp_path.iterdir())) == 1
    shutil.copy(VERSION_1, tmp_path)
    assert list(Shelf(tmp_path).courses()) == ["History 9", "History 9 (2)"]


def damage(path, page):
    with open(path, "r+b") as file:
        file.seek(4096 * page)
        file.write(bytes(4096))


def test_whichever_page_is_zeroed_the_course_is_named_and_the_others_open(tmp_path):
    sound, whole = Shelf(tmp_path).open_or_create("Art"), Course(VERSION_1).submissions()
    errors = set()
    for page in range(VERSION_1.stat().st_size // 4096):
        damage(shutil.copy(VERSION_1, tmp_path), page)
        courses = Shelf(tmp_path).courses()
        assert courses["Art"].path == sound.path
        if "History 9" not in courses:
            assert Shelf(tmp_path).unreadable() == [tmp_path / VERSION_1.name]
            continue
        try:
            assert courses["History 9"].submissions() == whole
        except InputError as error:
            errors.add(str(error).partition(".")[0])
            courses["History 9"].delete()
    assert errors == {"The course History 9 is damaged"}


def test_a_full_disk_is_named_and_leaves_no_file(tmp_path, monkeypatch):
    def connect(path, **options):
        connection = real(path, **options)
        if not options:
            connection.execute("PRAGMA max_page_count = 2")
        return connection

    real, shelf = sqlite3.connect, Shelf(tmp_path)
    monkeypatch.setattr(sqlite3, "connect", connect)
    for write in (
        lambda: shelf.open_or_create("Art"),
        lambda: shelf.take_in(VERSION_1),
        lambda: Course(VERSION_1).export(tmp_path / "copy.lusr"),
    ):
        with pytest.raises(InputError, match="cannot be written: the disk is full"):
            write()
        assert list(tmp_path.iterdir()) == []


def test_sqlite_takes_the_address_of_a_windows_share(course):
    assert (
        database.address(PureWindowsPath(r"\\school\staff\a #1.lusr")) == "file:////school/staff/a%20%231.lusr?mode=rw"
    )
    assert database.address(PureWindowsPath(r"C:\a.lusr")) == "file:///C:/a.lusr?mode=rw"
    if course.path.drive == "":  # two slashes are a share on Windows, and the root elsewhere
        with closing(sqlite3.connect(database.address(PureWindowsPath(f"/{course.path}")), uri=True)) as stored:
            assert stored.execute("SELECT name FROM course").fetchall() == [("History 9",)]


@pytest.mark.parametrize("earlier", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_an_earlier_version_is_read_untouched_and_is_whole_after_its_first_save(tmp_path, earlier):
    course = Course(shutil.copy(earlier, tmp_path))
    before = course.submissions(), course.holdings()
    assert course.path.read_bytes() == earlier.read_bytes()
    course.rename(course.name)
    assert int.from_bytes(course.path.read_bytes()[60:64]) == 3
    assert (course.submissions(), course.holdings()) == before


@pytest.mark.parametrize("earlier", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_a_policy_is_kept_with_its_assignment_and_changes_no_result(tmp_path, earlier):
    course = Course(shutil.copy(earlier, tmp_path))
    state, checks = course.state(), [each.checks for each in course.submissions()]
    assert [each.allows_polishing for each in course.assignments()] == [None, None]
    for policy in (True, False, None, True):
        course.set_policy("Two", allows_polishing=policy)
        assert [each.allows_polishing for each in Course(course.path).assignments()] == [None, policy]
    assert [each.allows_polishing for each in course.submissions()] == [None, None, True, True]
    assert (course.state(), [each.checks for each in course.submissions()]) == (state, checks)
    course.remove_assignment("Two")
    with pytest.raises(InputError, match="no such assignment"):
        course.set_policy("Two", allows_polishing=True)
    course.move_submission(course.submissions()[0].id, "In its place")
    assert [each.allows_polishing for each in course.assignments()] == [None, None]


def test_version_2_opens_whole_and_takes_more(tmp_path, examiner):
    course = Course(shutil.copy(VERSION_2, tmp_path))
    assert course.assignments()[1].options == {
        "prompt": "Discuss.",
        "leave_out_repeated": False,
        "false_alarm_rate": 0.05,
    }
    assert course.submissions()[2].decision == ("referred", "A note.", "A response.")
    hand_in(course, examiner, "Three", {"ashann_1_909_a.txt": essay(1, 5, 12)})
    assert record(course)[2::2] == [("Two", "Ann Ash", "1"), ("Three", "Ann Ash", "1")]
    assert Path(course.submissions("Three")[0].checks[0].baseline.known[0]).parts[0] == "One"
