"""Write a checked class into a course."""

import hashlib
import sqlite3

from ..classroom.check import ClassResults
from ..classroom.results import Entry
from ..documents.submissions import is_late
from ..documents.writers import name_key
from ..errors import InputError
from ..text.printable import printable
from .checking import CourseResults
from .filing import Filing
from .holdings import Holdings, read_state
from .kept_work import write_readings
from .records import Findings, storable, to_json

UNFINISHED = "The check was stopped before its end. Check the whole class, and then keep it."


def keep_class(database: sqlite3.Connection, name: str, results: ClassResults) -> int:
    """Returns how many submissions were new."""
    if len(results.entries) < results.submissions or not all(entry.overlap is not None for entry in results.entries):
        raise InputError(UNFINISHED)
    if not isinstance(results, CourseResults):
        return _write(database, Filing(Holdings.read(database), name, [e.document for e in results.entries]), results)
    filing = results.filing
    if not results.has_ended:
        raise InputError(UNFINISHED)
    if filing.assignment != name:
        raise InputError(f"These results are not from a check of {name}. Check the class under that name.")
    if filing.holdings.state != read_state(database):
        if filing.added and {each.fingerprint for each in filing.added} <= set(_kept(database, name)):
            return 0
        raise InputError("The course has changed since this check, or is another one. Check the class again.")
    added = _write(database, filing, results)
    write_readings(database, results.readings)
    return added


def _write(database: sqlite3.Connection, filing: Filing, results: ClassResults) -> int:
    name, is_new = filing.assignment, not filing.holdings.of(filing.assignment)
    database.execute("INSERT OR IGNORE INTO assignments VALUES (NULL, ?, ?)", [name, storable(results.prompt or "")])
    (assignment,) = database.execute("SELECT id FROM assignments WHERE name = ?", [name]).fetchone()
    settings = assignment, results.leave_out_repeated, results.false_alarm_rate
    database.execute("INSERT OR IGNORE INTO settings VALUES (?, ?, ?)", settings)
    database.execute(
        "INSERT INTO policies VALUES (?, ?) ON CONFLICT (assignment) DO UPDATE "
        "SET allows_polishing = coalesce(allows_polishing, excluded.allows_polishing)",
        [assignment, results.allows_polishing],
    )
    kept = _kept(database, name)
    for filed, entry in zip(filing.whole, results.entries, strict=False):
        if not filed.is_kept:
            student = filing.students[filed.student]
            database.execute(
                "INSERT INTO students VALUES (?, ?, ?, ?) "
                "ON CONFLICT (id) DO UPDATE SET name = excluded.name, school_id = excluded.school_id",
                [student.id, student.name or printable(entry.name), name_key(student.name), student.school_id],
            )
            late = is_late(filed.document) or not is_new
            (kept[filed.fingerprint],) = database.execute(
                "INSERT INTO submissions (assignment, student, fingerprint, document, is_late) "
                "VALUES (?, ?, ?, ?, ?) RETURNING id",
                [assignment, student.id, filed.fingerprint, to_json(filed.document), late],
            ).fetchone()
        _keep_findings(database, kept[filed.fingerprint], entry, results)
    database.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", sorted(filing.aliases))
    return len(filing.added)


def _kept(database: sqlite3.Connection, assignment: str) -> dict[str, int]:
    query = "SELECT fingerprint, submissions.id FROM submissions JOIN assignments ON assignments.id = assignment"
    return dict(database.execute(f"{query} WHERE name = ?", [assignment]).fetchall())


def _keep_findings(database: sqlite3.Connection, submission: int, entry: Entry, results: ClassResults) -> None:
    """The same judgement is kept once, with its latest comparisons. Any other stands beside the earlier ones."""
    found = entry.labelled
    assert found.detection
    findings = Findings(
        results.date, found.detection, results.judged_by, found.baseline, found.baseline_calibration, found.overlap
    )
    judgement = (results.judged_by.hash, results.false_alarm_rate, entry.result.score, entry.result.verdict.value)
    database.execute(
        "INSERT OR REPLACE INTO checks (submission, judgement, findings) VALUES (?, ?, ?)",
        [submission, hashlib.sha256(repr(judgement).encode()).hexdigest(), to_json(findings)],
    )
