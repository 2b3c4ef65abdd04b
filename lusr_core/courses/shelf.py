"""A folder of courses."""

import os
import secrets
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs

from ..errors import InputError
from .course import Course, checked_name

COURSES_VARIABLE = "LUSR_COURSES"
SUFFIX = ".lusr"
MOST_COURSES = 100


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
        """By name, in alphabetical order."""
        found = {}
        for path in self._files():
            with suppress(InputError):
                course = Course(path)
                found[course.name] = course
        return dict(sorted(found.items()))

    def unreadable(self) -> list[Path]:
        """Damaged files, and those of a later release."""
        opened = {course.path for course in self.courses().values()}
        return [path for path in self._files() if path not in opened]

    def find(self, name: str | None) -> Course | None:
        return self.courses().get(checked_name(name, "course")) if name and name.strip() else None

    def open(self, name: str | None) -> Course:
        if course := self.find(name):
            return course
        raise InputError("Choose a course first.")

    def open_or_create(self, name: str | None) -> Course:
        name = checked_name(name, "course")
        return self.find(name) or Course.create(self._new_path(), name)

    def take_in(self, exported: Path) -> Course:
        """A copy of an exported course, once all of it has been read. It never replaces one of the same name."""
        course, path, taken = Course(exported), self._new_path(), self.courses()
        course.submissions()
        names = (course.name if number == 1 else f"{course.name[:100]} ({number})" for number in count(1))
        name = checked_name(next(name for name in names if name not in taken), "course")
        course.export(partial := path.with_suffix(".partial"))
        Course(partial).rename(name)
        return Course(partial.replace(path))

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
