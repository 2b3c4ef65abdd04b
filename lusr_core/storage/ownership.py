"""Tell the files that LUSR wrote, and no one has changed, from all others, by their SHA-256 hashes.

A folder that LUSR writes carries its own list. A single file is listed in the user's state folder, so that nothing
is left beside it.
"""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

import platformdirs

LIST_FILE = ".lusr-files"
"""JSON, but not named so: a program that reads every .json file of a folder must not find it."""

_ENVELOPE = {"format": "lusr-files", "format_version": 1}
_HEAD_BYTES = 1000

Hashes = dict[str, list[str]]
"""By a file's path within its folder."""


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def opens_with(path: Path, pattern: bytes) -> bool:
    with path.open("rb") as file:
        return re.match(pattern, file.read(_HEAD_BYTES), re.DOTALL) is not None


def write_list(path: Path, hashes: Hashes) -> None:
    path.write_text(json.dumps(_ENVELOPE | {"sha256": hashes}, indent=1) + "\n", encoding="utf-8")


class Lists:
    """Reads each list once."""

    def __init__(self) -> None:
        self._read: dict[Path, Hashes] = {}

    def of_folder(self, folder: Path) -> Hashes:
        return self._entries(folder / LIST_FILE)

    def hashes(self, path: Path) -> list[str]:
        """Of what LUSR has written at this resolved path. Empty if there is no record."""
        return [each for place, name in self._places(path) for each in self._entries(place).get(name, [])]

    def add(self, path: Path, new_hash: str) -> None:
        """The present hash stays beside the new one, in case the run is killed before the file is replaced."""
        places = self._places(path)
        place, name = next(((place, name) for place, name in places if name in self._entries(place)), places[-1])
        hashes = [file_hash(path), new_hash] if path.exists() else [new_hash]
        partial = place.with_name(f"{place.name}.{os.getpid()}")
        with suppress(OSError):  # a read-only home folder costs the record, and must not cost the result
            place.parent.mkdir(parents=True, exist_ok=True)
            try:
                write_list(partial, self._entries(place) | {name: hashes})
                partial.replace(place)
            finally:
                partial.unlink(missing_ok=True)

    def _places(self, path: Path) -> list[tuple[Path, str]]:
        """The lists that may name the file, each with the name that it would have there."""
        key = hashlib.sha256(os.fsencode(os.path.normcase(path))).hexdigest()
        private = platformdirs.user_state_path("lusr", appauthor=False) / "written" / f"{key}.json"
        return [*((folder / LIST_FILE, path.relative_to(folder).as_posix()) for folder in path.parents), (private, ".")]

    def _entries(self, place: Path) -> Hashes:
        if place not in self._read:
            try:
                self._read[place] = {name: list(own) for name, own in json.loads(place.read_bytes())["sha256"].items()}
            except (OSError, ValueError, LookupError, TypeError, AttributeError):  # absent or damaged
                self._read[place] = {}
        return self._read[place]
