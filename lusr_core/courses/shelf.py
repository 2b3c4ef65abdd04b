"""A folder of courses."""

import os
import secrets
import threading
from collections.abc import Container
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs

from ..errors import InputError
from . import database
from .course import Course, checked_name, tidy

COURSES_VARIABLE = "LUSR_COURSES"
SUFFIX = ".lusr"
MOST_COURSES = 100

# Between looking for a name and making its course.
_NAMING = threading.Lock()


def courses_folder() -> Path | None:
    """None where keeping is off: on a Space, or if LUSR_COURSES says so."""
    chosen = os.environ.get(COURSES_VARIABLE)
    if "SPACE_ID" in os.environ or chosen == "off":
        return None
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("lusr", appauthor=False) / "courses"


class Shelf:
    """The files have random names, so that a course's own name can be any text."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def courses(self) -> dict[str, Course]:
        """By name, in alphabetical order. Files that were copied here can share a name, and are then numbered."""
        found: dict[str, Course] = {}
        for path in self._files():
            with suppress(InputError):
                course = Course(path)
                found[_free_name(course.name, found)] = course
        return dict(sorted(found.items()))

    def unreadable(self) -> list[Path]:
        """Files whose names cannot be read: damaged ones, and those of a later release."""
        opened = {course.path for course in self.courses().values()}
        return [path for path in self._files() if path not in opened]

    def find(self, name: str | None) -> Course | None:
        return self.courses().get(tidy(name))

    def open(self, key: str | None) -> Course:
        """By the stem of its file. A course that is deleted and made again has another."""
        if path := next((path for path in self._files() if path.stem == key), None):
            return Course(path)
        raise InputError("The course is not there. It may have been deleted." if key else "Choose a course first.")

    def open_or_create(self, name: str | None) -> Course:
        name = checked_name(name, "course")
        with _NAMING:
            return self.find(name) or Course.create(self._new_path(), name)

    def take_in(self, exported: Path) -> Course:
        """A copy of an exported course, once all of it has been read. It never replaces one of the same name."""
        course = Course(exported)
        course.submissions()
        with _NAMING:
            path, name = self._new_path(), checked_name(_free_name(course.name, self.courses()), "course")
            with database.transaction(exported) as stored, database.new_file(path) as copy:
                stored.backup(copy)
                copy.execute("UPDATE course SET name = ?", [name])
        return Course(path)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"*{SUFFIX}"))

    def _new_path(self) -> Path:
        if len(self._files()) >= MOST_COURSES:
            raise InputError(f"At most {MOST_COURSES} courses can be kept. Export some, and delete them here.")
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"The folder for courses cannot be made: {error.strerror}. Set {COURSES_VARIABLE}."
            ) from error
        return self._folder / f"{secrets.token_hex(8)}{SUFFIX}"


def _free_name(name: str, taken: Container[str]) -> str:
    names = (name if number == 1 else f"{name[:100]} ({number})" for number in count(1))
    return next(each for each in names if each not in taken)
