"""What a course holds at one moment, without its results and decisions: all that a check depends on."""

import hashlib
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple, Self

from ..classroom.masking import NameMask
from ..documents.document import Document
from .records import Assignment, CourseStudent, from_json, stored_policy

_STATE = (
    "id, name, prompt FROM assignments",
    "assignment, leave_out_repeated, false_alarm_rate FROM settings",
    "id, name, school_id FROM students",
    "student, name_key, school_id FROM aliases",
    "id, assignment, student, fingerprint FROM submissions",
)


class Alias(NamedTuple):
    """A name and an id that a student has come under. Either can be empty."""

    student: int
    name_key: str
    school_id: str


@dataclass(frozen=True)
class Filed:
    """A submission in its place, whether it is kept or about to be."""

    assignment: str
    fingerprint: str
    student: int
    document: Document = field(repr=False)
    is_kept: bool = True


@dataclass(frozen=True)
class Holdings:
    """Without arguments, those of a course that has not been made yet."""

    assignments: Sequence[Assignment] = ()
    students: Mapping[int, CourseStudent] = field(default_factory=dict)
    aliases: Sequence[Alias] = ()
    submissions: Sequence[Filed] = ()
    state: str = ""
    """Changes with any of the above, but for a policy on polishing, which moves no result."""

    @classmethod
    def read(cls, database: sqlite3.Connection) -> Self:
        rows = database.execute(
            "SELECT name, fingerprint, student, document FROM submissions "
            "JOIN assignments ON assignments.id = assignment ORDER BY assignment, submissions.id"
        )
        return cls(
            read_assignments(database),
            {student.id: student for student in read_students(database)},
            [Alias(*row) for row in database.execute("SELECT student, name_key, school_id FROM aliases")],
            [Filed(name, key, student, from_json(Document, document)) for name, key, student, document in rows],
            read_state(database),
        )

    def assignment(self, name: str) -> Assignment | None:
        return next((each for each in self.assignments if each.name == name), None)

    def before(self, name: str) -> list[Filed]:
        """The submissions of the assignments before this one. One that the course lacks comes after them all."""
        earlier = set(takewhile(name.__ne__, (each.name for each in self.assignments)))
        return [each for each in self.submissions if each.assignment in earlier]

    def of(self, assignment: str) -> list[Filed]:
        return [each for each in self.submissions if each.assignment == assignment]

    def mask(self, more: Sequence[Document] = ()) -> NameMask:
        """Hides every name that the course's students have had, and those in `more`."""
        documents = [*more, *(each.document for each in self.submissions)]
        named = {each.student for each in self.aliases if each.name_key}
        return NameMask(documents, [each.name for each in self.students.values() if each.id in named])


def read_assignments(database: sqlite3.Connection) -> list[Assignment]:
    rows = database.execute(
        "SELECT id, name, prompt, (SELECT count(*) FROM submissions WHERE assignment = assignments.id), "
        "coalesce(leave_out_repeated, 1), false_alarm_rate, allows_polishing FROM assignments "
        "LEFT JOIN settings ON settings.assignment = id LEFT JOIN policies ON policies.assignment = id ORDER BY id"
    )
    return [
        Assignment(key, name, prompt, size, bool(leaves), rate, stored_policy(policy))
        for key, name, prompt, size, leaves, rate, policy in rows
    ]


def read_students(database: sqlite3.Connection) -> list[CourseStudent]:
    rows = database.execute("SELECT id, name, school_id FROM students ORDER BY lower(name), id")
    return [CourseStudent(*row) for row in rows]


def read_state(database: sqlite3.Connection) -> str:
    rows = [list(map(tuple, database.execute(f"SELECT {query} ORDER BY 1, 2, 3"))) for query in _STATE]
    return hashlib.sha256(ascii(rows).encode()).hexdigest() if any(rows) else ""
