"""Write a checked class into a course: match its students, and add what is new."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Sequence

from ..classroom.check import ClassResults
from ..classroom.results import Entry
from ..classroom.shared_text import name_key, submission_keys
from ..documents.submissions import has_lasting_id, has_school_id, is_late
from ..examination import entry_examination
from ..text.printable import printable
from .records import Findings, to_json


def keep_class(database: sqlite3.Connection, name: str, prompt: str, results: ClassResults) -> int:
    """Returns how many submissions were new."""
    is_new = not database.execute("SELECT 1 FROM assignments WHERE name = ?", [name]).fetchone()
    (assignment,) = database.execute(
        "INSERT INTO assignments (name, prompt) VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET prompt = excluded.prompt RETURNING id",
        [name, prompt],
    ).fetchone()
    kept = {
        row["fingerprint"]: (row["id"], row["student"])
        for row in database.execute(
            "SELECT id, student, fingerprint FROM submissions WHERE assignment = ?", [assignment]
        )
    }
    entries = results.entries
    keys = submission_keys([entry.document for entry in entries])
    students = {entry.student: kept[key][1] for entry, key in zip(entries, keys, strict=True) if key in kept}
    namesakes, before = _namesakes(entries), len(kept)
    for entry, key in zip(entries, keys, strict=True):
        if key not in kept:
            if entry.student not in students:
                students[entry.student] = _student(database, entry, name_key(entry.document.author) in namesakes)
            row = [
                assignment,
                students[entry.student],
                key,
                to_json(entry.document),
                is_late(entry.document) or not is_new,
            ]
            added = database.execute(
                "INSERT INTO submissions (assignment, student, fingerprint, document, is_late) VALUES (?, ?, ?, ?, ?)",
                row,
            )
            kept[key] = added.lastrowid, students[entry.student]
        _keep_findings(database, kept[key][0], entry, results)
    return len(kept) - before


def _namesakes(entries: Sequence[Entry]) -> set[str]:
    ids = defaultdict(set)
    for document in (entry.document for entry in entries if entry.document.author_id):
        ids[name_key(document.author)].add(document.author_id)
    return {name for name, own in ids.items() if len(own) > 1}


def _student(database: sqlite3.Connection, entry: Entry, has_namesake: bool) -> int:
    """By id, or else by a name that only one student has. In doubt it is a new student, so no records are mixed."""
    document, name = entry.document, printable(entry.name)
    key = printable(name_key(document.author))
    school_id = printable(document.author_id or "") if has_lasting_id(document) else None
    with_id = database.execute("SELECT * FROM students WHERE school_id = ?", [school_id]).fetchall()
    found = [row for row in with_id if has_school_id(document) or row["name_key"] == key]
    if not found and key and not has_namesake:
        named = database.execute("SELECT * FROM students WHERE name_key = ?", [key]).fetchall()
        found = named if len(named) == 1 and not (school_id and named[0]["school_id"]) else []
    row = [found[0]["id"] if found else None, name, key, school_id]
    return database.execute(
        "INSERT INTO students VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name, "
        "name_key = excluded.name_key, school_id = coalesce(excluded.school_id, school_id) RETURNING id",
        row,
    ).fetchone()[0]


def _keep_findings(database: sqlite3.Connection, submission: int, entry: Entry, results: ClassResults) -> None:
    """The same judgement is kept once, with its latest comparisons. Any other stands beside the earlier ones."""
    found = entry_examination(entry, results)
    assert found.detection
    findings = Findings(
        results.date, found.detection, results.judged_by, found.baseline, found.baseline_calibration, found.overlap
    )
    judgement = (results.judged_by.hash, results.false_alarm_rate, entry.result.score, entry.result.verdict.value)
    database.execute(
        "INSERT OR REPLACE INTO checks (submission, judgement, findings) VALUES (?, ?, ?)",
        [submission, hashlib.sha256(repr(judgement).encode()).hexdigest(), to_json(findings)],
    )
