"""What a file says of itself, each fact with its innocent explanation."""

from datetime import datetime

from ..classroom.masking import MASK, NameMask
from ..documents.document import Document
from ..documents.facts import FileFacts
from ..text.warnings import counted
from .templates import render

_SOMEONE_ELSE = "Not shown, since it may name someone else"


def facts_html(document: Document, for_the_writer: bool = False) -> str:
    facts = document.facts
    if facts is None:
        return ""

    def person(name: str | None) -> str | None:
        if not name or not for_the_writer:
            return name
        masked = NameMask(names=[document.author]).text(name)
        return _SOMEONE_ELSE if MASK in name or any(map(str.isalnum, masked)) else name

    rows = [
        ("Author", person(facts.author), "A template has its maker's name, and a borrowed computer its owner's."),
        ("Last editor", person(facts.last_editor), "Whoever saved it last, if only to convert or print it."),
        (
            "Created",
            _date(facts.created),
            "A template or a reused file keeps its first date. An export gets a new one.",
        ),
        ("Modified", _date(facts.modified), "By the clock of the computer that saved it."),
        (
            "Editing time",
            None if facts.editing_minutes is None else counted(facts.editing_minutes, "minute"),
            "It starts again with Save As. Many programs do not count it, and a draft may have been written elsewhere.",
        ),
        (
            "Revisions",
            facts.revisions,
            "How often this copy was saved. Text pasted from the writer's own draft adds one.",
        ),
        ("Program", facts.program, "The last one to write the file, which may be a converter or a school's system."),
        ("Tracked changes", _tracked(facts), "Feedback and self-editing both leave them. LUSR reads them as accepted."),
    ]
    return render("file_facts.html", rows=[row for row in rows if row[1] is not None])


def _date(stamp: str | None) -> str | None:
    return stamp and datetime.fromisoformat(stamp).strftime("%Y-%m-%d %H:%M %Z").strip()


def _tracked(facts: FileFacts) -> str | None:
    if not (facts.tracked_insertions or facts.tracked_deletions):
        return None
    return f"{counted(facts.tracked_insertions or 0, 'insertion')}, {counted(facts.tracked_deletions or 0, 'deletion')}"
