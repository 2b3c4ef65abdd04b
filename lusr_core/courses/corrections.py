"""Put a course's record right: where a submission is, whose it is, and who the students are."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from ..documents.document import Document
from ..documents.submissions import is_late, path_parts
from ..documents.writers import name_key
from ..errors import InputError
from ..overlap.results import SharedText
from .records import Findings, from_json, to_json


def row_of(database: sqlite3.Connection, kind: str, key: int) -> sqlite3.Row:
    if row := database.execute(f"SELECT * FROM {kind}s WHERE id = ?", [key]).fetchone():
        return row
    raise InputError(f"The course has no such {kind}. It may have been removed.")


def move(database: sqlite3.Connection, submission: int, name: str) -> None:
    """It is then late only if the school's system said so."""
    row = row_of(database, "submission", submission)
    if database.execute("INSERT OR IGNORE INTO assignments VALUES (NULL, ?, '')", [name]).rowcount:
        database.execute("INSERT INTO settings VALUES (last_insert_rowid(), 1, NULL)")
    (target,) = database.execute("SELECT id FROM assignments WHERE name = ?", [name]).fetchone()
    values = target, is_late(from_json(Document, row["document"])), submission
    query = "UPDATE OR IGNORE submissions SET assignment = ?, is_late = ? WHERE id = ?"
    if target != row["assignment"] and not database.execute(query, values).rowcount:
        raise InputError("That assignment holds this submission already. Remove one of the two.")


def erase(database: sqlite3.Connection, submissions: Sequence[int]) -> None:
    """Other submissions' results quote them as the other side of a shared passage, and that goes too."""
    erased = []
    for submission in submissions:
        row = row_of(database, "submission", submission)
        file = path_parts(str(from_json(Document, row["document"]).id))[-1]
        checks = database.execute("SELECT findings FROM checks WHERE submission = ?", [submission])
        results = [from_json(Findings, findings).detection for (findings,) in checks]
        names = {row_of(database, "student", row["student"])["name"], *(result.author for result in results)}
        database.execute("DELETE FROM submissions WHERE id = ?", [submission])
        if not database.execute("SELECT 1 FROM submissions WHERE fingerprint = ?", [row["fingerprint"]]).fetchone():
            erased += [(file, names, result.text) for result in results]
    _forget_students_without_work(database)

    def is_erased(match: SharedText) -> bool:
        return any(
            path_parts(str(match.id))[-1] == file
            and match.author in names
            and match.other_passages == tuple(text[start:end] for start, end in match.other_spans)
            for file, names, text in erased
        )

    sharing = "SELECT id, findings FROM checks WHERE instr(findings, '\"other_passages\"')"
    for check, stored in database.execute(sharing).fetchall():
        findings = from_json(Findings, stored)
        if findings.overlap and any(map(is_erased, findings.overlap.matches)):
            matches = tuple(match for match in findings.overlap.matches if not is_erased(match))
            findings = replace(findings, overlap=replace(findings.overlap, matches=matches))
            database.execute("UPDATE checks SET findings = ? WHERE id = ?", [to_json(findings), check])


def add_student(database: sqlite3.Connection, name: str) -> int:
    (student,) = database.execute("INSERT INTO students VALUES (NULL, '', '', NULL) RETURNING id").fetchone()
    rename(database, student, name)
    return int(student)


def attribute(database: sqlite3.Connection, submission: int, student: int) -> None:
    row_of(database, "submission", submission)
    row_of(database, "student", student)
    database.execute("UPDATE submissions SET student = ? WHERE id = ?", [student, submission])
    _forget_students_without_work(database)


def join(database: sqlite3.Connection, student: int, into: int) -> None:
    if student == into:
        raise InputError("Choose another student's record to join this one to.")
    ids = [row_of(database, "student", each)["school_id"] for each in (into, student)]
    database.execute("UPDATE students SET school_id = coalesce(?, ?) WHERE id = ?", [*ids, into])
    for table in ("submissions", "aliases"):
        database.execute(f"UPDATE OR IGNORE {table} SET student = ? WHERE student = ?", [into, student])
    _forget_students_without_work(database)


def rename(database: sqlite3.Connection, student: int, name: str) -> None:
    row_of(database, "student", student)
    database.execute("UPDATE students SET name = ?, name_key = ? WHERE id = ?", [name, name_key(name), student])
    database.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, '')", [student, name_key(name)])


def _forget_students_without_work(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM students WHERE id NOT IN (SELECT student FROM submissions)")
