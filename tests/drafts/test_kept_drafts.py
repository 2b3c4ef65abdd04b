import shutil
from pathlib import Path

import pytest

from lusr_core import Document, Examiner
from lusr_core.courses.course import Course
from lusr_core.courses.drafts import earlier_submissions, keep_drafts, kept_drafts
from lusr_core.drafts.attempts import earlier_attempts, with_drafts
from lusr_core.errors import InputError
from tests.drafts.essay import ADDED, DRAFT, REWORDED

NOTES = Document("notes.txt", "The zebrawood bench by the pool.")


@pytest.mark.parametrize(
    ("names", "own", "earlier"),
    [
        (["a.txt", "b.txt", "c.txt"], 2, [0, 1]),
        (["a.txt", "b.txt"], 0, []),
        (["Final draft.docx", "Rough draft.docx"], 0, [1]),
        (["Ann/Version 10/a.txt", "Ann/Version 2/a.txt", "Ann/Version 10/b.txt", "Ann/Version 1/a.txt"], 2, [3, 1]),
        (["E_ann_attempt_2026-03-09-08-00-00_a.txt", "E_ann_attempt_2026-03-02-21-00-00_z.txt"], 0, [1]),
    ],
)
def test_attempts_are_put_in_the_order_in_which_they_were_made(names, own, earlier):
    files = [Document(name, "Some text.") for name in names]
    assert earlier_attempts(files, own) == [files[index] for index in earlier]


def test_an_unreadable_attempt_is_no_draft_and_a_draft_is_held_once():
    assert earlier_attempts([Document("a", reason="A scan."), NOTES], 1) == []
    other = Document("b", "Other words.")
    assert with_drafts([NOTES, other], [other, NOTES]) == [other, NOTES]


@pytest.mark.parametrize("version", [1, 2])
def test_drafts_are_kept_exported_and_erased_with_a_submission_of_an_older_course(tmp_path, version):
    course = Course(shutil.copy(Path(__file__).parents[1] / "courses" / f"version-{version}.lusr", tmp_path))
    before = course.submissions()
    first = before[0].id
    assert kept_drafts(course, first) == []
    keep_drafts(course, first, [NOTES, Document("b", "Later words.")])
    assert course.submissions() == before
    assert kept_drafts(course, before[1].id) == []
    course.export(tmp_path / "copy.lusr")
    assert [each.id for each in kept_drafts(Course(tmp_path / "copy.lusr"), first)] == ["notes.txt", "b"]
    course.remove_submission(first)
    assert b"zebrawood" not in course.path.read_bytes()
    with pytest.raises(InputError, match="no such submission"):
        keep_drafts(course, first, [NOTES])


def test_only_a_student_s_own_earlier_submissions_to_that_assignment_are_drafts(tmp_path):
    course, examiner = Course.create(tmp_path / "a.lusr", "Civics"), Examiner(device="cpu")
    for assignment, student, text in [("One", 1, ADDED), ("Two", 1, DRAFT), ("Two", 2, ADDED), ("Two", 1, REWORDED)]:
        document = Document("essay.txt", " ".join(text), f"Student {'AB'[student - 1]}", author_id=str(student))
        check = examiner.check_class([document])
        list(check.run())
        course.keep(assignment, check.results)
    _, draft, other, final = course.submissions()
    keep_drafts(course, draft.id, [NOTES])
    assert earlier_submissions(course, draft) == earlier_submissions(course, other) == []
    assert earlier_submissions(course, final) == [NOTES, draft.document]
