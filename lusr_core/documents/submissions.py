"""Class downloads: whose work a file is, from the names that Canvas, Moodle, Blackboard and Google Classroom give."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from .document import Document

# No file system allows more, and the patterns slow down on names that a zip can hold.
_LONGEST_NAME = 255
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r".+_(?P<name>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?P<receipt>\.txt$)?")
_CANVAS = re.compile(
    r"(?:LATE_)?(?P<name>[^\W\d_A-Z]+)(?:_LATE|_late)?_(?P<number>\d+)_(?:\d{3,}_.|(?P<page>text|link)\.html$)"
)
_CLASSROOM = re.compile(r"(?P<name>[^\d]+? [^\d]+?) - (?P<title>.+?)(?: ?\(\d+\))?\.\w+$")
_TYPED_WORK = re.compile(r"^Submission Field:\s*(.*?)\s*(?:^Comments:|^Files:|\Z)", re.MULTILINE | re.DOTALL)


def as_submission(document: Document, path: str) -> Document | None:
    """The document with its student, and without its system's wrapping. None for a receipt that stands for files."""
    parts = [part[:_LONGEST_NAME] for part in re.split(r"[/\\]", path)]
    # The outermost match, since a student's own zip can hold files of any name.
    for part in parts:
        if found := _MOODLE.match(part):
            return _by(document, found)
        if found := _BLACKBOARD.match(part):
            return _from_receipt(_by(document, found)) if found["receipt"] else _by(document, found)
        if (part is parts[-1] or part.lower().endswith(".zip")) and (found := _CANVAS.match(part)):
            return _from_canvas(_by(document, found), found["page"])
    return document


def has_lasting_id(document: Document) -> bool:
    """Whether its `author_id` is the same in other assignments. Moodle numbers the students afresh for each."""
    return bool(document.author_id) and "_assignsubmission_" not in str(document.id)


def with_classroom_names(documents: list[Document]) -> list[Document]:
    """`Student Name - Title` is an ordinary file name, so it counts only where several files share the title."""
    return list(map(classroom_namer(str(document.id) for document in documents), documents))


def classroom_namer(paths: Iterable[str]) -> Callable[[Document], Document]:
    """`with_classroom_names` for files that are yet to be read."""
    titles = Counter(found["title"] for found in map(_classroom_match, paths) if found)

    def named(document: Document) -> Document:
        found = _classroom_match(str(document.id))
        return _by(document, found) if found and not document.author and titles[found["title"]] > 1 else document

    return named


def _classroom_match(path: str) -> re.Match[str] | None:
    return _CLASSROOM.match(re.split(r"[/\\]", path)[-1][:_LONGEST_NAME])


def _by(document: Document, found: re.Match[str]) -> Document:
    is_unique = found.re is _BLACKBOARD  # it gives user names
    name = unicodedata.normalize("NFC", found["name"])
    if name in ("anon", "Participant") and "number" in found.groupdict():
        name += f" {found['number']}"
    return replace(document, author=name, author_id=found.groupdict().get("number", name if is_unique else None))


def _from_canvas(document: Document, page: str | None) -> Document:
    if page == "link":
        return replace(document, text="", reason="The student sent a link, not a text. Open it, and save the work.")
    heading, _, rest = document.text.partition("\n\n")
    # Typed work opens with "Assignment: Student Name".
    return replace(document, text=rest) if page == "text" and ": " in heading and len(heading) < 200 else document


def _from_receipt(document: Document) -> Document | None:
    found = _TYPED_WORK.search(document.text)
    if not found:
        return document
    if found[1] and not found[1].startswith("There is no student submission text"):
        paragraphs = re.sub(r"</(?:p|div|li)>|<br ?/?>", "\n\n", found[1])
        return replace(document, text=html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", paragraphs)).strip())
    if re.search(r"^\s*Filename:", document.text, re.MULTILINE):
        return None
    return replace(document, text="", reason="The attempt has neither typed work nor a file.")
