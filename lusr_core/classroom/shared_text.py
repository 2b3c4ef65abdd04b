"""Which of a class's submissions are one student's, and which words the students share."""

import hashlib
from collections.abc import Sequence

from ..documents.document import Document
from ..prepared import Texts, prepare
from ..text.repetition import Repetition, find_repetition


def class_repetition(documents: Texts, prompt: str | None) -> Repetition:
    prepared = list(prepare(documents, prompt))
    texts = ["" if submission.document.reason else submission.own.text for submission in prepared]
    # Without an id, one name may be one student's several attempts, which must not pass for a template.
    writers = [
        (submission.author, submission.document.author_id) if submission.author else index
        for index, submission in enumerate(prepared)
    ]
    return find_repetition(texts, writers)


def student_numbers(documents: Sequence[Document]) -> list[int]:
    """From 1, in an order that is the same each time and says nothing of the names."""
    keys = [
        repr((each.author, each.author_id) if each.author_id else (each.id, index))
        for index, each in enumerate(documents)
    ]
    shuffled = sorted(set(keys), key=lambda key: hashlib.sha256(key.encode()).digest())
    numbers = {key: number for number, key in enumerate(shuffled, start=1)}
    return [numbers[key] for key in keys]
