"""What the files of one download say about each other: their titles, folders, receipts and lists."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import yaml

from ..errors import InputError
from .archives import is_clutter
from .decoding import decode
from .document import Document
from .folders import student_folders
from .limits import MEGABYTE
from .submissions import (
    BLACKBOARD,
    FOLDER,
    GRADESCOPE,
    GRADESCOPE_ROSTER,
    NOT_A_NAME,
    blackboard_user,
    path_parts,
    student_of,
)

_CLASSROOM = re.compile(r"(?P<name>[^\d]+? [^\d]+?) - (?P<title>.+?)(?: ?\(\d+\))?\.\w+$")
_RECEIPT_USER = re.compile(r"Name: .*\(([^()\r\n]+)\)\s*$", re.MULTILINE)
_LARGEST_LIST = 5 * MEGABYTE


class Roster:
    """Names the documents that are read from `paths`. `below` is what its folders hold.

    `load` gives a receipt's or a list's bytes.
    """

    def __init__(
        self, paths: Iterable[str], load: Callable[[str], bytes] = lambda path: b"", below: Iterable[str] = ()
    ) -> None:
        paths = list(paths)
        self._folders = student_folders(map(path_parts, [*paths, *below]))
        self._bearers: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._users: dict[str, str] = {}
        self._submitters: dict[str, tuple[str, str | None]] = {}
        stems, self._has_students = set(), False
        for path in paths:
            *folder, file = path_parts(path)
            self._has_students = self._has_students or student_of(f"{file}/") is not None or bool(student_of(path))
            if found := _classroom_match(file):
                self._bearers[*folder, found["title"]].add(found["name"])
                self._bearers[(found["title"],)].add(found["name"])  # for a late upload, which has no folder
            with suppress(InputError, OSError):  # the file's own row says what is wrong with it
                if found := BLACKBOARD.match(file):
                    stems.add(found["stem"])
                    if found["receipt"] and (user := _RECEIPT_USER.search(decode(load(path))[:1000])):
                        self._users[found["stem"]] = user[1]
                elif file == GRADESCOPE_ROSTER:
                    self._submitters |= _submitters(load(path)[:_LARGEST_LIST])
        self._users = _users_by_title(stems) | {stem: user for stem, user in self._users.items() if stem.endswith(user)}

    @classmethod
    def of_folder(cls, entries: Sequence[Path]) -> "Roster":
        def load(path: str) -> bytes:
            if not os.path.isfile(path):
                return b""
            with open(path, "rb") as file:
                return file.read(_LARGEST_LIST)

        below = (str(path) for entry in entries for path in entry.glob("*") if not is_clutter(path.name))
        return cls(map(str, entries), load, below)

    def name(self, document: Document) -> Document:
        *folder, file = parts = path_parts(str(document.id))
        for part in parts if document.author_id else ():
            if (found := BLACKBOARD.match(part)) and (user := self._users.get(found["stem"])):
                return replace(document, author=user, author_id=user)
            if GRADESCOPE.match(part) and part in self._submitters:
                name, lasting_id = self._submitters[part]
                return replace(document, author=name, author_id=lasting_id or part)
        # "Student Name - Title" is an ordinary file name, so it counts only where several in a folder share the title.
        found = None if document.author else _classroom_match(file)
        if found and len(self._bearers.get((*folder, found["title"]), ())) > 1:
            return replace(document, author=unicodedata.normalize("NFC", found["name"]))
        for depth in () if document.author else range(len(folder), 0, -1):
            if tuple(folder[:depth]) in self._folders:
                name = unicodedata.normalize("NFC", folder[depth - 1])
                return replace(document, author=name, author_id=FOLDER + "/".join(folder[:depth]))
        return document

    def named(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Without the index page that Brightspace adds."""
        for document in documents:
            if document.author or not self._has_students or path_parts(str(document.id))[-1] != "index.html":
                yield self.name(document)


def with_classroom_names(documents: list[Document]) -> list[Document]:
    """For documents that were read one by one, as uploads are."""
    roster = Roster(str(document.id) for document in documents)
    return [document if document.author else roster.name(document) for document in documents]


def _classroom_match(file: str) -> re.Match[str] | None:
    found = _CLASSROOM.match(file)
    return None if found and NOT_A_NAME.search(found["name"]) else found


def _users_by_title(stems: set[str]) -> dict[str, str]:
    """What every file's name starts with is the assignment's title, unless two or three share a first name."""
    if len(stems) < 2:
        return {}
    columns = zip(*(stem.split("_")[:-1] for stem in stems), strict=False)
    shared = [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns)]
    while len(stems) <= 3 and len(shared) > 1 and shared[-1].islower() and " " not in shared[-1]:
        shared = shared[:-1]
    title = len("_".join(shared)) + 1
    return {stem: min(stem[title:], blackboard_user(stem), key=len) for stem in stems} if shared else {}


def _submitters(data: bytes) -> dict[str, tuple[str, str | None]]:
    """By folder: the names, and an id that lasts. Ruby writes each key after a colon."""
    found: dict[str, tuple[str, str | None]] = {}
    with suppress(yaml.YAMLError, AttributeError, TypeError, RecursionError):
        for folder, entry in yaml.load(data, yaml.BaseLoader).items():
            people = entry.get(":submitters") or entry.get("submitters") or []
            people = [{key.lstrip(":"): value for key, value in person.items()} for person in people]
            if name := " and ".join(person.get("name", "") for person in people):
                found[folder] = (
                    name,
                    " ".join(person.get("sid") or person.get("email", "") for person in people).strip(),
                )
    return found
