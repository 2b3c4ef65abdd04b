"""A course's submissions as rows, and a student's term."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from ..classroom.masking import NameMask
from ..courses.filing import Filing
from ..courses.records import CourseStudent, Findings, Status, Submission
from ..documents.submissions import path_parts
from ..text.printable import printable
from ..text.warnings import counted
from .policy import place
from .tables import Row, judged_by_row, shared_words
from .templates import render
from .wording import headline
from .writer_baseline import STANDINGS

STATUSES = {
    Status.NOT_REVIEWED: "Not reviewed",
    Status.NO_CONCERN: "No concern",
    Status.IN_CONVERSATION: "Talking with the student",
    Status.REFERRED: "Referred",
    Status.CLOSED: "Closed",
}
FORMAT_VERSION = 1

_MOST_NAMED = 8


def submission_rows(submissions: Sequence[Submission]) -> list[Row]:
    any_older = any(len(submission.checks) > 1 for submission in submissions)
    return [
        {
            "Student": printable(submission.student.name),
            "Assignment": submission.assignment,
            "Verdict": headline(submission.checks[0].detection),
            **({"Before": "; ".join(headline(old.detection) for old in submission.checks[1:])} if any_older else {}),
            "Note": _remarks(submission),
            "Status": STATUSES[submission.status],
        }
        for submission in submissions
    ]


def in_order_of_policy(submissions: Sequence[Submission]) -> list[Submission]:
    """Each assignment that has a policy is sorted as its class was. The others stay as they are."""
    term = list(dict.fromkeys(each.assignment for each in submissions))

    def key(each: Submission) -> tuple[float, ...]:
        latest, policy = each.checks[0], each.allows_polishing
        return term.index(each.assignment), *(() if policy is None else place(latest.detection, latest.overlap, policy))

    return sorted(submissions, key=key)


def gradebook_rows(submissions: Sequence[Submission]) -> list[Row]:
    return [
        {"Student id": submission.student.school_id, **row, "Score": submission.checks[0].detection.score}
        | {"Teacher's note": submission.note, "Student's response": submission.response}
        | judged_by_row(submission.checks[0].detection, submission.checks[0].calibration)
        | {"Date": submission.checks[0].date.isoformat(), "Format version": FORMAT_VERSION}
        for submission, row in zip(submissions, submission_rows(submissions), strict=True)
    ]


def course_overview_html(name: str, submissions: Sequence[Submission]) -> str:
    counts = [
        counted(len({each.assignment for each in submissions}), "assignment"),
        counted(len({each.student.id for each in submissions}), "student"),
        counted(len(submissions), "submission"),
    ]
    waiting = sum(
        each.checks[0].detection.verdict.is_flag and each.status is Status.NOT_REVIEWED for each in submissions
    )
    return render("course_overview.html", name=name, counts=counts, waiting=waiting)


def term_html(submissions: Sequence[Submission], opened: int) -> str:
    """One student's submissions, each with every check of it and the teacher's decision."""
    return render(
        "term.html", submissions=submissions, opened=opened, statuses=STATUSES, headline=headline, remarks=_remarks
    )


def filing_html(filing: Filing, course: str, is_new: bool, hides_names: bool) -> str:
    """Asks whether to keep a class, and says what that would add to the `course`, which may be new."""
    students, has_sent = filing.students, {each.student for each in filing.holdings.of(filing.assignment)}
    return render(
        "course_filing.html",
        filing=filing,
        course=course,
        is_new=is_new,
        kept=filing.holdings.assignment(filing.assignment),
        second=len(has_sent & {each.student for each in filing.added}),
        new_students=[each.name for each in filing.new_students if each.name],
        doubts=[f"{students[new].name} beside {students[known].name}" for new, known in filing.doubts],
        nameless=[path_parts(str(each.document.id))[-1] for each in filing.added if not students[each.student].name],
        hides_names=hides_names,
        most=_MOST_NAMED,
        counted=counted,
    )


def numbered(submissions: Sequence[Submission], students: Sequence[CourseStudent], mask: NameMask) -> list[Submission]:
    """For rows and terms with names hidden. Neither numbers nor order follow the roster. The texts stay as they are."""
    shuffled = sorted(students, key=lambda each: hashlib.sha256(f"{each.id} {each.school_id}".encode()).digest())
    numbers = {student.id: number for number, student in enumerate(shuffled, start=1)}
    term = list(dict.fromkeys(each.assignment for each in submissions))
    return [
        replace(
            each,
            student=CourseStudent(numbers[each.student.id], f"Student {numbers[each.student.id]}", None),
            assignment=mask.text(each.assignment),
            note=mask.text(each.note),
            response=mask.text(each.response),
        )
        for each in sorted(submissions, key=lambda each: (term.index(each.assignment), numbers[each.student.id]))
    ]


def _remarks(submission: Submission) -> str:
    latest: Findings = submission.checks[0]
    standing = latest.baseline and not latest.baseline.reason and STANDINGS[latest.baseline.standing].lower()
    remarks = {
        "late": submission.is_late,
        f"submission {submission.attempt}": submission.attempt > 1,
        str(standing): standing,
        f"shares {shared_words(latest.overlap)} words": shared_words(latest.overlap),
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies)
