"""A course: its assignments, students, results and decisions, in one file."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, Self

from ..classroom.check import ClassResults
from ..documents.document import Document
from ..errors import InputError
from ..examine import Examiner
from ..text.printable import printable
from . import corrections, database
from .checking import CourseCheck
from .filing import Filing
from .holdings import Holdings, read_assignments, read_state, read_students
from .keeping import keep_class
from .kept_work import read_readings
from .records import (
    Assignment,
    CourseStudent,
    Decision,
    Findings,
    Status,
    Submission,
    from_json,
    storable,
    stored_policy,
)

_LONGEST_NAME = 120


class ConflictError(InputError):
    """What was to be replaced has changed since it was read."""


class Course:
    """Each method is one transaction, so a course can be shared by threads and processes.

    Args:
        path: A course's file. `create` makes one.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        with database.transaction(self.path) as stored:
            self.name = "".join(str(row["name"]) for row in stored.execute("SELECT name FROM course LIMIT 1"))

    @classmethod
    def create(cls, path: str | Path, name: str) -> Self:
        """A new, empty course called `name`, in a file at `path`."""
        database.create(Path(path), checked_name(name, "course"))
        return cls(path)

    def assignments(self) -> list[Assignment]:
        """In the order in which they were first kept."""
        with self._transaction() as stored:
            return read_assignments(stored)

    def students(self) -> list[CourseStudent]:
        """By name."""
        with self._transaction() as stored:
            return read_students(stored)

    def submissions(self, assignment: str | None = None, student: int | None = None) -> list[Submission]:
        """Those of the `assignment` with this name and of the `student` with this `id`, or all, in the term's order."""
        query = (
            "SELECT submissions.*, assignments.name AS title, students.name, school_id, allows_polishing "
            "FROM submissions JOIN assignments ON assignments.id = assignment JOIN students ON students.id = student "
            "LEFT JOIN policies USING (assignment) "
            "WHERE coalesce(assignments.name = ?, 1) AND coalesce(student = ?, 1) ORDER BY assignment, submissions.id"
        )
        attempts: Counter[tuple[int, int]] = Counter()
        found = []
        with self._transaction() as stored:
            for row in stored.execute(query, [assignment, student]).fetchall():
                attempts[row["assignment"], row["student"]] += 1
                found.append(_submission(stored, row, attempts[row["assignment"], row["student"]]))
        return found

    def student_of(self, submission: int) -> int:
        """The `id` of the student who sent the `submission` with this `id`."""
        with self._transaction() as stored:
            return int(corrections.row_of(stored, "submission", submission)["student"])

    def holdings(self) -> Holdings:
        """All that a check depends on: the course without its results and decisions."""
        with self._transaction() as stored:
            return Holdings.read(stored)

    def state(self) -> str:
        """Changes whenever `holdings` does, which puts the results of a check out of date."""
        with self._transaction() as stored:
            return read_state(stored)

    def check(
        self,
        examiner: Examiner,
        assignment: str,
        documents: Sequence[Document] = (),
        *,
        earlier: Sequence[Document] = (),
        prompt: str | None = None,
        **options: Any,
    ) -> CourseCheck:
        """A check of an assignment, with the assignments before it as earlier work. Nothing is saved until `keep`.

        Args:
            examiner: Holds the weights that judge.
            assignment: Its name. One that the course lacks comes after all the others.
            documents: New submissions, which are checked together with those that are kept.
            earlier: More earlier work.
            prompt: By default, the one that the assignment was first kept with.
            options: As for `Examiner.check_class`. By default, those that the assignment was first kept with.
        """
        with self._transaction() as stored:
            holdings, readings = Holdings.read(stored), read_readings(stored)
        filing = Filing(holdings, tidy(assignment), documents)
        return CourseCheck(examiner, filing, readings, earlier=earlier, prompt=prompt or None, **options)

    def keep(self, assignment: str, results: ClassResults) -> int:
        """Save a class's `results` under the name of an `assignment`, and return how many submissions were new.

        A kept assignment keeps its prompt, settings and any policy, and a kept submission its decision and results.
        The results of `check` are refused for another assignment, and if the course has changed since.
        """
        with self._transaction(writes=True) as stored:
            return keep_class(stored, checked_name(assignment, "assignment"), results)

    def decide(
        self, submission: int, status: Status | str, note: str = "", response: str = "", *, seen: Decision | None = None
    ) -> None:
        """Record a `status`, a `note` and the student's `response` for the `submission` with this `id`.

        With `seen`, the submission's `decision` as it was read, a newer one raises `ConflictError` and stays.
        """
        if status not in list(Status):
            raise InputError(f"The status must be one of {', '.join(Status)}.")
        new = str(status), storable(note), storable(response)
        with self._transaction(writes=True) as stored:
            row = corrections.row_of(stored, "submission", submission)
            if seen and tuple(row[name] for name in Decision._fields) not in (tuple(seen), new):
                raise ConflictError("Another decision on this submission was saved meanwhile.")
            stored.execute("UPDATE submissions SET status = ?, note = ?, response = ? WHERE id = ?", [*new, submission])

    def move_submission(self, submission: int, assignment: str) -> None:
        """Move the `submission` with this `id` to the `assignment` with this name, which is made if it is new."""
        with self._transaction(writes=True) as stored:
            corrections.move(stored, submission, checked_name(assignment, "assignment"))

    def remove_submission(self, submission: int) -> None:
        """Erase the `submission` with this `id`, and its student if they have no other work in the course."""
        with self._transaction(writes=True) as stored:
            corrections.erase(stored, [submission])

    def attribute(self, submission: int, student: int | str) -> None:
        """Say whose the `submission` with this `id` is: the `student` with this `id`, or a new one with this name."""
        with self._transaction(writes=True) as stored:
            if isinstance(student, str):
                student = corrections.add_student(stored, checked_name(student, "student"))
            corrections.attribute(stored, submission, student)

    def join_students(self, student: int, into: int) -> None:
        """Give the work, names and ids of one `student` to the record `into`, which later downloads then match."""
        with self._transaction(writes=True) as stored:
            corrections.join(stored, student, into)

    def rename_student(self, student: int, name: str) -> None:
        """Give the `student` with this `id` a `name` that no download replaces. The old name still matches."""
        with self._transaction(writes=True) as stored:
            corrections.rename(stored, student, checked_name(name, "student"))

    def change_settings(
        self, assignment: str, *, prompt: str, leave_out_repeated: bool, false_alarm_rate: float | None
    ) -> None:
        """Replace the `prompt`, `leave_out_repeated` and `false_alarm_rate` of an `assignment`, for its next check."""
        if false_alarm_rate is not None and not 0 < false_alarm_rate < 1:
            raise InputError("The false-alarm rate must be between 0 and 1.")
        with self._transaction(writes=True) as stored:
            query = "UPDATE assignments SET prompt = ? WHERE name = ? RETURNING id"
            if not (row := stored.execute(query, [storable(prompt), tidy(assignment)]).fetchone()):
                raise InputError("The course has no such assignment.")
            stored.execute("REPLACE INTO settings VALUES (?, ?, ?)", [row["id"], leave_out_repeated, false_alarm_rate])

    def set_policy(self, assignment: str, *, allows_polishing: bool | None) -> None:
        """Say whether an `assignment` `allows_polishing` by a model. That changes the advice, and never a result."""
        with self._transaction(writes=True) as stored:
            query = "REPLACE INTO policies SELECT id, ? FROM assignments WHERE name = ?"
            if not stored.execute(query, [allows_polishing, tidy(assignment)]).rowcount:
                raise InputError("The course has no such assignment.")

    def rename(self, name: str) -> None:
        """Give the course another `name`."""
        with self._transaction(writes=True) as stored:
            stored.execute("UPDATE course SET name = ?", [name := checked_name(name, "course")])
        self.name = name

    def remove_assignment(self, name: str) -> None:
        """Erase the assignment with this `name`, and the students who have no other work in the course."""
        with self._transaction(writes=True) as stored:
            query = "SELECT id FROM submissions WHERE assignment IN (SELECT id FROM assignments WHERE name = ?)"
            corrections.erase(stored, [row["id"] for row in stored.execute(query, [name])])
            stored.execute("DELETE FROM assignments WHERE name = ?", [name])

    def export(self, path: str | Path) -> None:
        """Write a whole copy to a new file at `path`. `Course(path)` opens it on any computer."""
        with self._transaction() as stored, database.new_file(Path(path)) as copy:
            stored.backup(copy)

    def delete(self) -> None:
        """Erase the contents, and remove the file. Exports and the computer's own backups are not touched."""
        with suppress(database.DamagedError), self._transaction(writes=True) as stored:
            for table in ("assignments", "students", "course"):
                stored.execute(f"DELETE FROM {table}")
        self.path.unlink()

    def _transaction(self, writes: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return database.transaction(self.path, self.name, writes=writes)


def tidy(name: str | None) -> str:
    return " ".join(printable(name or "").split())


def checked_name(name: str | None, kind: str) -> str:
    if not 0 < len(name := tidy(name)) <= _LONGEST_NAME:
        raise InputError(f"Give the {kind} a name of at most {_LONGEST_NAME} characters.")
    return name


def _submission(stored: sqlite3.Connection, row: sqlite3.Row, attempt: int) -> Submission:
    found = stored.execute("SELECT findings FROM checks WHERE submission = ? ORDER BY id DESC", [row["id"]])
    checks = tuple(from_json(Findings, check["findings"]) for check in found)
    if not checks or row["status"] not in list(Status):
        raise sqlite3.DatabaseError("A submission is not whole.")
    student = CourseStudent(row["student"], row["name"], row["school_id"])
    document, decision = from_json(Document, row["document"]), (Status(row["status"]), row["note"], row["response"])
    place, policy = (attempt, bool(row["is_late"])), stored_policy(row["allows_polishing"])
    return Submission(row["id"], row["title"], student, document, *place, *decision, checks, policy)
