"""What a table's columns hold, by their names: the text, the writer's name, and the writer's id."""

import re
from collections.abc import Iterable, Sequence

from ..errors import InputError

CHOOSE_COLUMN = "Name it 'text', or choose it: with --text-column, or under Text column in the app."

TEXT_NAMES = ("essay", "essay text", "full text", "content", "body", "answer", "response", "submission")
# Microsoft Forms has a Name column of its own, and numbers a question of the same name.
FULL_NAMES = (
    *("author", "student", "student name", "name", "name2", "name1", "full name", "your name", "your full name"),
    *("userfullname", "user full name", "fullname", "author name", "display name", "user name", "posted by"),
)
FIRST_NAMES = ("first name", "firstname", "given name", "forename", "student first name", "your first name", "first")
LAST_NAMES = ("last name", "lastname", "surname", "family name", "student last name", "your last name", "last")
IDS = (
    "author id",
    "student id",
    "student number",
    "id number",
    "user id",
    "userid",
    "sis user id",
    "sis id",
    "username",
)
EMAILS = ("email address", "email", "e-mail", "e-mail address", "student email", "your email", "email2", "username")
# Only a form or a quiz exports these, and then every long answer is the student's.
OF_A_FORM = ("timestamp", "start time", "completion time", "started on", "started", "attempt")

_KNOWN = frozenset(("text", "id", *TEXT_NAMES, *FULL_NAMES, *FIRST_NAMES, *LAST_NAMES, *IDS, *EMAILS, *OF_A_FORM))
_OF_A_FORUM = ("message", "post")
_ASKING = re.compile(r"^(?:what is|what's|(?:please )?(?:enter|type|write)) | ?\(.*\)|[\s:?*.]+$")
_COLUMNS_OFFERED = 200


class ColumnNeeded(InputError):
    def __init__(self, problem: str, columns: Sequence[str]) -> None:
        super().__init__(f"{problem} {CHOOSE_COLUMN}")
        self.columns = tuple(dict.fromkeys(filter(None, columns[:_COLUMNS_OFFERED])))


def field_name(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())


def meaning(name: str) -> str:
    """A field's name without a form's wording: "what is your name?" means "your name"."""
    return name if name in _KNOWN else _ASKING.sub("", name[:200])


def count_known(names: Iterable[str]) -> int:
    return sum(meaning(name) in _KNOWN for name in names)


def text_fields(names: Iterable[str], chosen: str | None) -> list[str]:
    """The fields that could hold the text. More than one is ambiguous."""
    names = list(names)
    if chosen:
        return [name for name in names if name == field_name(chosen)]
    tiers = ([name for name in names if name in tier] for tier in (("text",), TEXT_NAMES, _OF_A_FORUM))
    return next(filter(None, tiers), [])


def chosen_columns(names: Sequence[str], chosen: str) -> list[str]:
    """By its name, by its number from 1, or by how its name starts. More than one is ambiguous."""
    wanted = field_name(chosen)
    if wanted in names:
        return [wanted]
    if wanted.isdecimal() and 0 < int(wanted) <= len(names):
        return [names[int(wanted) - 1]]
    # Canvas puts a question's id before it.
    return [name for name in names if name.startswith(wanted) or name.partition(": ")[2].startswith(wanted)]
