"""A course's SQLite file: its tables, its format version, and one transaction for each use."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import InputError

FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"LUSR")
_TABLES = """
CREATE TABLE course (name TEXT NOT NULL);
CREATE TABLE assignments (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, prompt TEXT NOT NULL);
CREATE TABLE students (id INTEGER PRIMARY KEY, name TEXT NOT NULL, name_key TEXT NOT NULL, school_id TEXT);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student INTEGER NOT NULL REFERENCES students,
    fingerprint TEXT NOT NULL,
    document TEXT NOT NULL,
    is_late INTEGER NOT NULL,
    status TEXT NOT NULL DEFAULT 'not_reviewed',
    note TEXT NOT NULL DEFAULT '',
    response TEXT NOT NULL DEFAULT '',
    UNIQUE (assignment, fingerprint)
);
CREATE TABLE checks (
    id INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    judgement TEXT NOT NULL,
    findings TEXT NOT NULL,
    UNIQUE (submission, judgement)
);
"""
_NO_COURSE = "This is not a LUSR course, or it is damaged."


def create(path: Path, name: str) -> None:
    """The file gets its name only once it is whole."""
    if path.exists():
        raise InputError(f"{path} exists already.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    with closing(sqlite3.connect(partial)) as database, database:
        database.executescript(
            f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}; {_TABLES}"
        )
        database.execute("INSERT INTO course VALUES (?)", [name])
    partial.replace(path)


@contextmanager
def transaction(path: Path, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it is saved, or none, even if the process is killed."""
    if not path.is_file():
        raise InputError("The course is not there. It may have been deleted.")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", timeout=30, uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.executescript("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
            _check_format(database)
            with database:
                database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield database
    except sqlite3.OperationalError as error:
        raise InputError(f"The course cannot be {'saved' if writes else 'read'}: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise InputError(_NO_COURSE) from error


def _check_format(database: sqlite3.Connection) -> None:
    """A file from elsewhere must not bring triggers or views, which are programs."""
    application, version = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if application != _APPLICATION_ID:
        raise InputError(_NO_COURSE)
    if version > FORMAT_VERSION:
        raise InputError(f"The course has format version {version}; this LUSR reads {FORMAT_VERSION}. Upgrade LUSR.")
    if database.execute("SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index')").fetchone():
        raise InputError(_NO_COURSE)
