"""A course's SQLite file: its tables, its format version, and one transaction for each use."""

import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from ..errors import InputError

FORMAT_VERSION = 3

_APPLICATION_ID = int.from_bytes(b"LUSR")
_VERSION_1 = """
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
# `aliases` holds every name and id that a student has come under. `readings` only saves time, and can be emptied.
_VERSION_2 = """
CREATE {temporary} TABLE settings (
    assignment INTEGER PRIMARY KEY REFERENCES assignments ON DELETE CASCADE,
    leave_out_repeated INTEGER NOT NULL,
    false_alarm_rate REAL
);
CREATE {temporary} TABLE aliases (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    name_key TEXT NOT NULL,
    school_id TEXT NOT NULL,
    UNIQUE (student, name_key, school_id)
);
CREATE {temporary} TABLE readings (
    submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    part TEXT NOT NULL,
    made_from TEXT NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (submission, part)
);
INSERT INTO aliases SELECT id, name_key, coalesce(school_id, '') FROM students
"""
# An assignment with NULL or no row in `policies` has no stated rule on polishing.
_VERSION_3 = """
CREATE {temporary} TABLE policies (
    assignment INTEGER PRIMARY KEY REFERENCES assignments ON DELETE CASCADE,
    allows_polishing INTEGER
);
CREATE {temporary} TABLE drafts (
    id INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    document TEXT NOT NULL
)
"""
_UPGRADES = {2: _VERSION_2, 3: _VERSION_3}
_NO_COURSE = "This is not a LUSR course, or it is damaged."


class DamagedError(InputError):
    """A course's file cannot be made sense of."""


def create(path: Path, name: str) -> None:
    with new_file(path) as database:
        database.executescript(f"PRAGMA application_id = {_APPLICATION_ID}; {_VERSION_1}")
        database.execute("INSERT INTO course VALUES (?)", [name])
        _upgrade(database, 1, writes=True)


@contextmanager
def new_file(path: Path) -> Iterator[sqlite3.Connection]:
    """The file gets its name only once it is whole, and a failure leaves nothing behind."""
    if path.exists():
        raise InputError(f"{path} exists already.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".partial", dir=path.parent)
        os.close(handle)
        try:
            with closing(sqlite3.connect(name)) as database, database:
                database.execute("PRAGMA journal_mode = MEMORY")
                yield database
            os.replace(name, path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"The course cannot be written: {error.strerror}.") from error
    except sqlite3.OperationalError as error:
        raise InputError(f"The course cannot be written: {_cause(error)}.") from error


@contextmanager
def transaction(path: Path, name: str = "", *, writes: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it is saved, or none, even if the process is killed. Errors call the course by its `name`."""
    course = f"The course {name}".strip()
    if not path.is_file():
        raise InputError(f"{course} is not there. It may have been deleted.")
    try:
        with closing(sqlite3.connect(address(path.resolve()), timeout=30, uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.executescript(
                "PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
                f"PRAGMA foreign_keys = {int(writes)}"
            )
            with database:
                database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                if (version := _checked_version(database)) < FORMAT_VERSION:
                    _upgrade(database, version, writes)
                yield database
    except sqlite3.OperationalError as error:
        raise InputError(f"{course} cannot be {'saved' if writes else 'read'}: {_cause(error)}.") from error
    except sqlite3.DatabaseError as error:
        damaged = f"{course} is damaged. Open an export of it, or restore {path.name} from a backup."
        raise DamagedError(damaged if name else _NO_COURSE) from error


def address(path: PurePath) -> str:
    """SQLite takes no host, so that of a Windows share must be part of the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri()) + "?mode=rw"


def _upgrade(database: sqlite3.Connection, version: int, writes: bool) -> None:
    """Reading leaves a file of an earlier `version` as it is."""
    script = ";".join(step for later, step in _UPGRADES.items() if later > version)
    for statement in script.format(temporary="" if writes else "TEMP").split(";"):
        database.execute(statement)
    if writes:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _cause(error: sqlite3.OperationalError) -> str:
    return "the disk is full" if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL else str(error)


def _checked_version(database: sqlite3.Connection) -> int:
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
    return int(version)
