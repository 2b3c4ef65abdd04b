"""A course: its assignments, students, results and decisions, in one file."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

from ..classroom.check import ClassCheck, ClassResults
from ..classroom.shared_text import joined, not_among
from ..documents.document import Document
from ..errors import InputError
from ..examine import Examiner
from ..text.printable import printable
from . import database
from .keeping import keep_class
from .records import Assignment, CourseStudent, Findings, Status, Submission, from_json

_LONGEST_NAME = 120
_NO_SUBMISSION = "The course has no such submission."


class Course:
    """Each method is one transaction, so a course can be shared by threads and processes.

    Args:
        path: A course's file. `create` makes one.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        rows = self._read("SELECT name FROM course")
        self.name = str(rows[0]["name"]) if rows else ""

    @classmethod
    def create(cls, path: str | Path, name: str) -> Self:
        """A new, empty course called `name`, in a file at `path`."""
        database.create(Path(path), checked_name(name, "course"))
        return cls(path)

    def assignments(self) -> list[Assignment]:
        """In the order in which they were first kept."""
        count = "SELECT count(*) FROM submissions WHERE assignment = assignments.id"
        return [
            Assignment(*row) for row in self._read(f"SELECT id, name, prompt, ({count}) FROM assignments ORDER BY id")
        ]

    def students(self) -> list[CourseStudent]:
        """By name."""
        return [
            CourseStudent(*row) for row in self._read("SELECT id, name, school_id FROM students ORDER BY lower(name)")
        ]

    def submissions(self, assignment: str | None = None, student: int | None = None) -> list[Submission]:
        """Those of the `assignment` with this name and of the `student` with this `id`, or all, in the term's order."""
        chosen = (
            "FROM submissions JOIN assignments ON assignments.id = assignment JOIN students ON students.id = student "
            "WHERE coalesce(assignments.name = ?, 1) AND coalesce(student = ?, 1)"
        )
        attempts: Counter[tuple[int, int]] = Counter()
        found = []
        with database.transaction(self.path) as stored:
            columns = "submissions.*, assignments.name AS title, students.name, school_id"
            order = "ORDER BY assignment, submissions.id"
            for row in stored.execute(f"SELECT {columns} {chosen} {order}", [assignment, student]).fetchall():
                attempts[row["assignment"], row["student"]] += 1
                checks = stored.execute(
                    "SELECT findings FROM checks WHERE submission = ? ORDER BY id DESC", [row["id"]]
                )
                found.append(_submission(row, attempts[row["assignment"], row["student"]], checks.fetchall()))
        return found

    def student_of(self, submission: int) -> int:
        """The `id` of the student who sent the `submission` with this `id`."""
        if rows := self._read("SELECT student FROM submissions WHERE id = ?", submission):
            return int(rows[0]["student"])
        raise InputError(_NO_SUBMISSION)

    def check(
        self,
        examiner: Examiner,
        assignment: str,
        documents: Sequence[Document] = (),
        *,
        earlier: Sequence[Document] = (),
        prompt: str | None = None,
        **options: Any,
    ) -> ClassCheck:
        """A check of an assignment, with the assignments before it as earlier work. Nothing is saved until `keep`.

        Args:
            examiner: Holds the weights that judge.
            assignment: Its name. One that the course lacks comes after all the others.
            documents: New submissions, which join those that are kept.
            earlier: More earlier work.
            prompt: By default, the one that the assignment was kept with.
            options: As for `Examiner.check_class`.
        """
        assignment, assignments = " ".join(printable(assignment).split()), self.assignments()
        current = joined(self._documents(assignment), documents)
        # Moodle's downloads all have one name, and number the students afresh.
        before = [
            replace(document, id=f"{each.name}/{document.id}")
            for each in assignments_before(assignments, assignment)
            for document in self._documents(each.name)
        ]
        before = not_among(current, joined(before, earlier))
        prompt = prompt or next((each.prompt for each in assignments if each.name == assignment), None)
        return examiner.check_class(current, earlier=before, prompt=prompt, assignment=assignment or None, **options)

    def keep(self, assignment: str, results: ClassResults) -> int:
        """Save a class's `results` under the name of an `assignment`, and return how many submissions were new.

        A submission that is kept already keeps its status, note and response, and its earlier results.
        """
        if len(results.entries) < results.submissions:
            raise InputError("The check was stopped before its end. Check the whole class, and then keep it.")
        with database.transaction(self.path, writes=True) as stored:
            return keep_class(stored, checked_name(assignment, "assignment"), _storable(results.prompt or ""), results)

    def decide(self, submission: int, status: Status | str, note: str = "", response: str = "") -> None:
        """Record a `status`, a `note` and the student's `response` for the `submission` with this `id`."""
        if status not in list(Status):
            raise InputError(f"The status must be one of {', '.join(Status)}.")
        with database.transaction(self.path, writes=True) as stored:
            row = [str(status), _storable(note), _storable(response), submission]
            if not stored.execute(
                "UPDATE submissions SET status = ?, note = ?, response = ? WHERE id = ?", row
            ).rowcount:
                raise InputError(_NO_SUBMISSION)

    def rename(self, name: str) -> None:
        """Give the course another `name`."""
        self.name = checked_name(name, "course")
        with database.transaction(self.path, writes=True) as stored:
            stored.execute("UPDATE course SET name = ?", [self.name])

    def remove_assignment(self, name: str) -> None:
        """Erase the assignment with this `name`, and the students who have no other work in the course."""
        with database.transaction(self.path, writes=True) as stored:
            stored.execute("DELETE FROM assignments WHERE name = ?", [name])
            stored.execute("DELETE FROM students WHERE id NOT IN (SELECT student FROM submissions)")

    def export(self, path: str | Path) -> None:
        """Write a whole copy to a new file at `path`. `Course(path)` opens it on any computer."""
        if Path(path).exists():
            raise InputError(f"{path} exists already.")
        Path(path).touch(0o600)
        with database.transaction(self.path) as stored, closing(sqlite3.connect(path)) as copy:
            stored.backup(copy)

    def delete(self) -> None:
        """Erase the contents, and remove the file. Exports and the computer's own backups are not touched."""
        with database.transaction(self.path, writes=True) as stored:
            for table in ("assignments", "students", "course"):
                stored.execute(f"DELETE FROM {table}")
        self.path.unlink()

    def _documents(self, assignment: str) -> list[Document]:
        rows = self._read(
            "SELECT document FROM submissions JOIN assignments ON assignments.id = assignment "
            "WHERE name = ? ORDER BY submissions.id",
            assignment,
        )
        return [from_json(Document, row["document"]) for row in rows]

    def _read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with database.transaction(self.path) as stored:
            return stored.execute(query, values).fetchall()


def assignments_before(assignments: Sequence[Assignment], name: str) -> list[Assignment]:
    """All of them, for a name that none has."""
    return list(takewhile(lambda each: each.name != name, assignments))


def checked_name(name: str | None, kind: str) -> str:
    name = " ".join(printable(name or "").split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(f"Give the {kind} a name of at most {_LONGEST_NAME} characters.")
    return name


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _submission(row: sqlite3.Row, attempt: int, checks: Sequence[sqlite3.Row]) -> Submission:
    try:
        latest, *older = (from_json(Findings, check["findings"]) for check in checks)
        document, status = from_json(Document, row["document"]), Status(row["status"])
    except (ValueError, TypeError) as error:
        raise InputError(f"The course is damaged: a submission of {row['title']} cannot be read.") from error
    student = CourseStudent(row["student"], row["name"], row["school_id"])
    decision = status, row["note"], row["response"]
    return Submission(
        row["id"], row["title"], student, document, attempt, bool(row["is_late"]), *decision, (latest, *older)
    )
