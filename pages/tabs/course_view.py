"""One course as the Course tab shows it and hands it out, with or without its names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from lusr_core.classroom.anonymity import Label, anonymous
from lusr_core.classroom.masking import NameMask
from lusr_core.courses.course import Course
from lusr_core.courses.drafts import earlier_submissions, keep_drafts, kept_drafts
from lusr_core.courses.records import Submission
from lusr_core.courses.shelf import SUFFIX
from lusr_core.errors import InputError
from lusr_core.examination import Examination
from lusr_core.report.class_files import page_for_a_student
from lusr_core.report.courses import gradebook_rows, numbered, term_html
from lusr_core.report.folders import page_name, write_page
from lusr_core.report.tables import write_csv

from ..widgets.case_drafts import Drafts
from ..widgets.download import File
from ..widgets.hide_names import wrapper


@dataclass
class CourseView:
    course: Course
    hides_names: bool
    masks: dict[str, NameMask]
    """The visitor's last one, by the state of its course. Making one reads every text."""

    @property
    def key(self) -> str:
        return self.course.path.stem

    @cached_property
    def mask(self) -> NameMask:
        if not (mask := self.masks.get(self.course.state())):
            holdings = self.course.holdings()
            self.masks.clear()
            mask = self.masks[holdings.state] = holdings.mask()
        return mask

    def text(self, text: str) -> str:
        return self.mask.text(text) if self.hides_names else text

    def shown(self, submissions: Sequence[Submission]) -> Sequence[Submission]:
        return numbered(submissions, self.course.students(), self.mask) if self.hides_names else submissions

    def submission(self, submission: int) -> Submission:
        """As it is kept."""
        return next(each for each in self._term_of(submission) if each.id == submission)

    def term_html(self, submission: int) -> str:
        return wrapper(self.hides_names).format(term_html(self.shown(self._term_of(submission)), submission))

    def examination(self, submission: Submission) -> Examination:
        if not self.hides_names:
            return submission.examination()
        label = Label(self.shown([submission])[0].student.name, f"File {submission.attempt}")
        return anonymous(submission.examination(), self.mask, label)

    def drafts(self, submission: Submission) -> Drafts:
        return Drafts(
            submission.examination(),
            partial(kept_drafts, self.course, submission.id),
            partial(keep_drafts, self.course, submission.id),
            earlier_submissions(self.course, submission),
            self.mask if self.hides_names else None,
        )

    def student_report(self, submission: int, on_the_page: Examination) -> File:
        kept = self.submission(submission)
        if on_the_page.detection != self.examination(kept).detection:
            raise InputError("This submission has changed since it was opened. Choose its row again.")
        (shown,), mask = self.shown([kept]), NameMask() if self.hides_names else self.mask
        page = page_for_a_student([on_the_page], mask, shown.student.name, shown.assignment, kept.checks[0].date)
        return page_name(shown.student.name, shown.student.id, "student"), partial(write_page, page=page)

    def record(self, assignment: str | None) -> File:
        if not (submissions := self.course.submissions(assignment)):
            raise InputError("There are no submissions to download.")
        return "lusr-course.csv", partial(write_csv, gradebook_rows(self.shown(submissions)))

    def export(self) -> File:
        if self.hides_names:
            raise InputError("An export is the whole course, with its names. Clear Hide names first.")
        return (re.sub(r"[\W_]+", "-", self.course.name)[:50].strip("-") or "course") + SUFFIX, self.course.export

    def _term_of(self, submission: int) -> list[Submission]:
        return self.course.submissions(student=self.course.student_of(submission))
