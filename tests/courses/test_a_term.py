"""A course is driven through a term, beside a plain model of what it should hold."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from lusr_core import Examiner
from lusr_core.courses.course import ConflictError, Course
from lusr_core.courses.records import Status
from lusr_core.errors import InputError
from tests.courses.test_records import checked
from tests.writers.corpus import essay

# The last is a group, to which Canvas has given the id of the first.
SENDERS = {"ashal": 1, "libo": 2, "foxcy": 3, "theowls": 1}
ASSIGNMENTS = st.sampled_from(["One", "Two", "Three"])
DROPS = st.lists(st.tuples(st.sampled_from([*SENDERS, None]), st.integers(0, 2)), min_size=1, max_size=3, unique=True)
PROMPTS = st.sampled_from(["", "Discuss.", "Compare."])
PLACES = st.integers(0, 20)


@dataclass(eq=False)
class Person:
    name: str
    logins: set


@dataclass(eq=False)
class Work:
    assignment: str
    file: str
    person: Person
    is_late: bool
    decision: tuple = ("not_reviewed", "", "")


def file_name(sender, draft):
    return f"{sender}_{SENDERS[sender]}_90{draft}_a.txt" if sender else f"emailed {draft}.txt"


class Term(RuleBasedStateMachine):
    def __init__(self, examiner, folder):
        super().__init__()
        self.examiner, self.folder = examiner, folder
        self.course = Course.create(self.new_path(), "History 9")
        self.works, self.options, self.dropped = [], {}, None

    def new_path(self):
        return Path(tempfile.mkdtemp(dir=self.folder), "course.lusr")

    def pick(self, place):
        """A work, and the submission that stands for it. Their order is that of their ids."""
        place %= len(self.works)
        return self.works[place], sorted(self.course.submissions(), key=lambda each: each.id)[place]

    def holds(self, assignment, file=None):
        return any(work.assignment == assignment and file in (None, work.file) for work in self.works)

    def basis(self):
        return dict(self.options), [
            (work, work.assignment, work.person, work.person.name, {*work.person.logins}) for work in self.works
        ]

    @initialize(drop=DROPS)
    def start(self, drop):
        self.drop_and_keep("One", drop, "Discuss.", False)

    @rule(assignment=ASSIGNMENTS, drop=DROPS, prompt=PROMPTS, leaves_out=st.booleans())
    def drop(self, assignment, drop, prompt, leaves_out):
        texts = {file_name(*each): essay(str(each[0]), each[1], 6) for each in drop}
        results = checked(self.course, self.examiner, assignment, texts, prompt=prompt, leave_out_repeated=leaves_out)
        assert [entry.file for entry in results.of_given().entries] == list(texts)
        self.dropped = assignment, drop, (prompt, leaves_out), results, self.basis()

    @rule(assignment=ASSIGNMENTS, drop=DROPS, prompt=PROMPTS, leaves_out=st.booleans())
    def drop_and_keep(self, assignment, drop, prompt, leaves_out):
        self.drop(assignment, drop, prompt, leaves_out)
        self.keep(None)

    @precondition(lambda self: self.dropped)
    @rule(elsewhere=st.none() | ASSIGNMENTS)
    def keep(self, elsewhere):
        assignment, drop, options, results, basis = self.dropped
        try:
            added = self.course.keep(elsewhere or assignment, results)
        except InputError:
            assert elsewhere not in (None, assignment) or basis != self.basis()
            return
        assert elsewhere in (None, assignment)
        new, is_late = [each for each in drop if not self.holds(assignment, file_name(*each))], self.holds(assignment)
        assert added == len(new) and (not new or basis == self.basis())
        self.options.setdefault(assignment, options)
        for sender, draft in new:
            known = (work.person for work in self.works if sender in work.person.logins)
            person = next(known, Person(sender or file_name(sender, draft), {sender} - {None}))
            self.works.append(Work(assignment, file_name(sender, draft), person, is_late))

    @precondition(lambda self: self.works)
    @rule(place=PLACES, status=st.sampled_from(Status), note=st.text(max_size=5))
    def decide_from_two_tabs(self, place, status, note):
        work, kept = self.pick(place)
        work.decision = status, f"{kept.note}.{note}", note
        self.course.decide(kept.id, *work.decision, seen=kept.decision)
        with pytest.raises(ConflictError):
            self.course.decide(kept.id, "closed", "", "From the other tab.", seen=kept.decision)

    @precondition(lambda self: self.works)
    @rule(place=PLACES, assignment=ASSIGNMENTS)
    def move(self, place, assignment):
        work, kept = self.pick(place)
        if assignment != work.assignment and self.holds(assignment, work.file):
            with pytest.raises(InputError, match="already"):
                self.course.move_submission(kept.id, assignment)
            return
        self.course.move_submission(kept.id, assignment)
        work.assignment, work.is_late = assignment, work.is_late and assignment == work.assignment
        self.options.setdefault(assignment, ("", True))

    @precondition(lambda self: self.works)
    @rule(place=PLACES)
    def remove(self, place):
        work, kept = self.pick(place)
        self.course.remove_submission(kept.id)
        self.works.remove(work)

    @precondition(lambda self: self.works)
    @rule(place=PLACES, other=PLACES, joins=st.booleans())
    def attribute_or_join(self, place, other, joins):
        (work, kept), (target, kept_target) = self.pick(place), self.pick(other)
        person = work.person
        if joins and person is not target.person:
            self.course.join_students(kept.student.id, kept_target.student.id)
            target.person.logins |= person.logins
        else:
            self.course.attribute(kept.id, kept_target.student.id)
        for each in self.works:
            if each is work or (joins and each.person is person):
                each.person = target.person

    @precondition(lambda self: self.works)
    @rule(place=PLACES, name=st.sampled_from(["Al Ash", "Bo <b>"]))
    def rename(self, place, name):
        work, kept = self.pick(place)
        self.course.rename_student(kept.student.id, name)
        work.person.name = name
        work.person.logins.add(name)

    @rule(through_an_export=st.booleans())
    def restart(self, through_an_export):
        path = self.new_path() if through_an_export else self.course.path
        if through_an_export:
            self.course.export(path)
        self.course = Course(path)

    @invariant()
    def holds_what_the_model_does(self):
        kept = sorted(self.course.submissions(), key=lambda each: each.id)
        assert [
            (each.assignment, each.document.id, each.student.name, each.is_late, each.decision) for each in kept
        ] == [(work.assignment, work.file, work.person.name, work.is_late, work.decision) for work in self.works]
        pairs = {(each.student.id, work.person) for each, work in zip(kept, self.works, strict=True)}
        assert len(pairs) == len(self.course.students()) == len({work.person for work in self.works})
        assignments = self.course.assignments()
        assert [(each.name, (each.prompt, each.leave_out_repeated)) for each in assignments] == list(
            self.options.items()
        )


def test_a_course_holds_what_a_plain_model_does(tiny_weights, tmp_path):
    examiner = Examiner(tiny_weights)
    run_state_machine_as_test(
        lambda: Term(examiner, tmp_path), settings=settings(max_examples=12, stateful_step_count=20)
    )
