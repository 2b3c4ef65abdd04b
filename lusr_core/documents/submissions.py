"""Class downloads: whose work a file is, from the path that the school's system gives it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .document import Document
from .isolation import as_web_page

GRADESCOPE_ROSTER = "submission_metadata.yml"

# No file system allows more, and the patterns slow down on names that a zip can hold.
_LONGEST_NAME = 255
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- [^-]*\b\d{4}\b[^-]*\d{3,4}")
_SCHOOLOGY = re.compile(r"(?P<last>[^,]+), (?P<first>.+?) - (?P<id>\S*\d\S*)$")
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?anon_(?P<id>[A-Za-z0-9]{5}|\d+)_(?:\d+_.|(?P<page>text|link)\.html$)")
_CANVAS_QUIZ = re.compile(r"(?P<name>[^\dA-Z]*?)_?(?P<id>\d+)_question_\d+_\d+_.")
# A name can hold any script's letters and marks, or have lost them all.
_CANVAS = re.compile(
    r"(?:LATE_)?(?P<name>[-'a-z\d_\x80-\U0010ffff]*?)(?<!^\d{4})(?<!^\d{8})"
    r"(?:_LATE|_late)?_(?!(?<=group_)\d\d?_\d+_\d|(?<=team_)\d\d?_\d+_\d)(?P<id>\d+)_(?:\d{3,}_.|(?P<page>text|link)\.html$)"
)
NOT_A_NAME = re.compile(
    r"(?<![a-z])(?:essay|draft|final|assignment|homework|report|copy of|paper|note|class|period|section|week|unit|"
    r"project|submission|work|text|human|machine|generated|sample|folder|file|version|group|lab|exam|test)s?(?![a-z])",
    re.IGNORECASE,
)
# Canvas makes a person's name of letters alone, but for those of test accounts.
_GROUP_NAME = re.compile(r"^(?!(?:test)?student\d+$).*(?:\d|group)|^(?:team|grupo|gruppe|[eé]quipe)|team$")
_GROUP, FOLDER = "group ", "folder "
BLACKBOARD = re.compile(r"(?P<stem>.+?_.+?)_attempt_\d{4}(?:-\d\d){5}(?P<receipt>\.txt$)?")
GRADESCOPE = re.compile(r"submission_(?P<id>\d+)$")
_PASSING_KINDS = ("submission_", "row ", _GROUP, FOLDER)
_TEAMS_FOLDERS = ("submitted files", "working files")
_TYPED_WORK = re.compile(r"^Submission Field:\s*(.*?)\s*(?:^Comments:|^Files:|\Z)", re.MULTILINE | re.DOTALL)
_LATE = re.compile(r"(?:^|[/\\_])LATE_|[a-z]_late_\d|Revision \d+ - Late[/\\]")
_PASSING_IDS = re.compile(r"_assignsubmission_|(?i:(?:submitted|working) files)[/\\]")


@dataclass(frozen=True)
class Student:
    name: str
    id: str
    wrapping: str | None = None
    """`text` or `link` for Canvas's pages, and `receipt` for Blackboard's."""


def as_submission(document: Document, path: str) -> Document | None:
    """The document with its student, and without its system's wrapping. None for a file that is the system's own."""
    if path_parts(path)[-1] == GRADESCOPE_ROSTER:
        return None
    if not (student := student_of(path)):
        return document
    document = replace(document, author=unicodedata.normalize("NFC", student.name), author_id=student.id)
    if student.wrapping == "link":
        return replace(document, text="", reason="The student sent a link, not a text. Open it, and save the work.")
    if student.wrapping == "text":
        return _without_heading(document)
    return _from_receipt(document) if student.wrapping == "receipt" else document


def student_of(path: str) -> Student | None:
    """By the outermost part of the path that fits a layout, since a student's own zip can hold files of any name."""
    parts = path_parts(path)
    return next(filter(None, (_student_at(parts, index) for index in range(len(parts)))), None)


def path_parts(path: str) -> list[str]:
    return [part[:_LONGEST_NAME] for part in re.split(r"[/\\]", path)]


def has_lasting_id(document: Document) -> bool:
    """Whether its `author_id` is the same in other assignments. Moodle numbers the students afresh for each."""
    is_passing = _PASSING_IDS.search(str(document.id)) or str(document.author_id).startswith(_PASSING_KINDS)
    return bool(document.author_id) and not is_passing


def is_group_work(document: Document) -> bool:
    """Whether a group handed it in. It is then no member's own, and the name may be another group's next time."""
    return str(document.author_id).startswith(_GROUP)


def has_school_id(document: Document) -> bool:
    """Whether its `author_id` names the student by itself. A table's ids may only number its rows."""
    return has_lasting_id(document) and ("@" in str(document.author_id) or student_of(str(document.id)) is not None)


def is_late(document: Document) -> bool:
    """Whether the school's system marked it so, as Canvas and Schoology do."""
    return student_of(str(document.id)) is not None and _LATE.search(str(document.id)) is not None


def blackboard_user(stem: str) -> str:
    """Of `<assignment>_<user>`, where both can hold underscores. In doubt too much is kept, which merges no one."""
    _, *rest = stem.split("_")
    titled = [index for index, part in enumerate(rest[:-1]) if " " in part]
    rest = rest[titled[-1] + 1 :] if titled else rest
    while len(rest) > 1 and rest[0].isdecimal() and len(rest[0]) < 3:
        rest.pop(0)
    return "_".join(rest)


def _student_at(parts: Sequence[str], index: int) -> Student | None:
    part, inside = parts[index], parts[index + 1 :]
    if found := _MOODLE.match(part):
        if not found["id"]:
            return Student(found["name"], _GROUP + found["name"])
        return Student(f"Participant {found['id']}" if found["name"] == "Participant" else found["name"], found["id"])
    if found := BLACKBOARD.match(part):
        user = blackboard_user(found["stem"])
        return Student(user, user, "receipt" if found["receipt"] else None)
    if found := _BRIGHTSPACE.match(part):
        return Student(found["name"], found["id"])
    if inside and (found := _SCHOOLOGY.match(part)):
        return Student(f"{found['first']} {found['last']}", found["id"])
    if inside and (found := GRADESCOPE.match(part)):
        return Student(f"Submission {found['id']}", part)
    if len(inside) > 1 and part.lower() in _TEAMS_FOLDERS and not student_of("/".join(inside)):
        # Two classes can each have a student of one name.
        return Student(inside[0], "/".join([*parts[:index], inside[0]]))
    return _canvas_student(part) if not inside or part.lower().endswith(".zip") else None


def _canvas_student(name: str) -> Student | None:
    if found := _CANVAS_ANONYMOUS.match(name):
        return Student(f"anon {found['id']}", found["id"], found["page"])
    if found := _CANVAS_QUIZ.match(name):
        return Student(found["name"].replace("_", "") or f"Student {found['id']}", found["id"])
    if not (found := _CANVAS.match(name)):
        return None
    # Ordinary names have underscores and numbers too, as in lab_report_2024_1105_ann.docx.
    is_a_group = _GROUP_NAME.search(found["name"])
    if "_" in found["name"] and (
        re.fullmatch(r"20\d\d|0.*", found["id"]) or NOT_A_NAME.search(found["name"].replace("group", ""))
    ):
        return None
    # The id on a group's file is that of one member.
    identifier = _GROUP + found["name"] if is_a_group else found["id"]
    return Student(found["name"] or f"Student {identifier}", identifier, found["page"])


def _without_heading(document: Document) -> Document:
    """Typed work opens with "Assignment: Student Name", even where the marking is anonymous."""
    heading, _, rest = document.text.partition("\n\n")
    if ": " not in heading or len(heading) > _LONGEST_NAME:
        return document
    return replace(document, text=rest, blocks=document.blocks[1:])


def _from_receipt(document: Document) -> Document | None:
    found = _TYPED_WORK.search(document.text)
    if not found:
        return document
    if found[1] and not found[1].startswith("There is no student submission text"):
        return as_web_page(document, found[1])
    if re.search(r"^\s*Filename:", document.text, re.MULTILINE):
        return None
    return replace(document, text="", reason="The attempt has neither typed work nor a file.")
