"""Which texts are a submission's drafts, and in which order."""

import re
from collections.abc import Sequence

from ..documents.document import Document
from ..documents.submissions import path_parts

# As Blackboard, Teams and Schoology number them.
_ATTEMPT = re.compile(r"_attempt_(\d{4}(?:-\d\d){5})|[/\\](?:Version|Revision) (\d{1,6})\b")
_DRAFT = re.compile(r"(?!.*final).*(?:draft|outline)", re.IGNORECASE)


def earlier_attempts(files: Sequence[Document], own: int) -> list[Document]:
    """Of one student's `files`, in the order in which they came: the readable ones before that at the index `own`.

    The attempts' numbers come before that order, where every file has one, and then a name that says "draft".
    """
    marks = [_ATTEMPT.search(str(each.id)) for each in files]
    if all(marks):
        places = [(int((mark[1] or mark[2]).replace("-", "")), 0) for mark in marks if mark]
    else:
        places = [(not _DRAFT.match(path_parts(str(each.id))[-1]), index) for index, each in enumerate(files)]
    before = sorted((index for index in range(len(files)) if places[index] < places[own]), key=places.__getitem__)
    return [files[index] for index in before if files[index].text.strip() and not files[index].reason]


def with_drafts(held: Sequence[Document], new: Sequence[Document]) -> list[Document]:
    """A text that is added again takes its new place, so adding them all again puts their order right."""
    return list({each.text: each for each in reversed([*held, *new])}.values())[::-1]
