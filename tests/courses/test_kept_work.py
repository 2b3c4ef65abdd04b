"""What a course remembers of its earlier work saves time, and changes no finding."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from lusr_core import Examiner
from lusr_core.courses.course import Course
from tests.courses.test_records import checked, files, hand_in
from tests.writers.corpus import essay


@pytest.fixture(scope="module")
def examiner(tiny_weights):
    return Examiner(tiny_weights)


def week(number):
    return {f"{name}_{n}_9{number}{n}_a.txt": essay(n, number, 15) for n, name in enumerate(["ashal", "libo"], 1)}


def findings(results):
    return [
        (entry.baseline, [(match.id, match.words, match.spans) for match in entry.overlap.matches])
        for entry in results.entries
    ]


def test_earlier_work_is_read_once_and_all_of_it_counts(tmp_path, examiner, monkeypatch):
    course, earlier = Course.create(tmp_path / "course.lusr", "History 9"), []
    for number in range(1, 5):
        hand_in(course, examiner, str(number), week(number))
        earlier += [replace(each, id=f"{number}/{each.id}") for each in files(week(number))]
    last = week(5) | {"libo_2_952_a.txt": f"{essay(2, 5, 10)} {essay(1, 1, 6)}"}
    plain = examiner.check_class(files(last), earlier=earlier)
    list(plain.run())
    assert [(name, words >= 66) for name, words, _ in findings(plain.results)[1][1]] == [("1/ashal_1_911_a.txt", True)]
    assert [entry.baseline.known_words for entry in plain.results.entries] == [4 * 165] * 2

    baseline, read = examiner.writer_baseline, []
    measure = baseline.measure
    monkeypatch.setattr(baseline, "measure", lambda text: read.append(text.own.text) or measure(text))
    assert findings(checked(Course(course.path), examiner, "5", last)) == findings(plain.results)
    assert read == list(last.values())

    with closing(sqlite3.connect(course.path)) as stored, stored:
        stored.execute("UPDATE readings SET value = zeroblob(length(value)) WHERE submission = 1")
    assert findings(checked(course, examiner, "5", last)) == findings(plain.results)
    course.change_settings("1", prompt=essay(1, 1, 2), leave_out_repeated=True, false_alarm_rate=None)
    assert checked(course, examiner, "5", last).entries[0].baseline.known_words <= 4 * 165 - 22
