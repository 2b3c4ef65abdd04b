"""Which of a class's submissions are one student's, and which words the students share."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Sequence

from ..documents.document import Document
from ..documents.submissions import has_lasting_id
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


def writer_keys(documents: Sequence[Document]) -> list[Hashable]:
    """The same for one writer's texts, in any assignment. In doubt they are one's: a redraft is no copy."""
    keys: list[Hashable] = []
    ids: dict[str, set[str | None]] = defaultdict(set)
    for document in filter(has_lasting_id, documents):
        ids[name_key(document.author)].add(document.author_id)
    for index, document in enumerate(documents):
        name = name_key(document.author)
        if has_lasting_id(document):
            keys.append(("id", document.author_id))
        elif name:
            keys.append(("id", *ids[name]) if len(ids[name]) == 1 else ("name", name))
        else:
            keys.append(index)
    return keys


def name_key(name: str | None) -> str:
    return " ".join((name or "").casefold().split())


def student_numbers(documents: Sequence[Document]) -> list[int]:
    """From 1, in an order that is the same each time and says nothing of the names."""
    keys = [
        repr((each.author, each.author_id) if each.author_id else (each.id, index))
        for index, each in enumerate(documents)
    ]
    shuffled = sorted(set(keys), key=lambda key: hashlib.sha256(key.encode()).digest())
    numbers = {key: number for number, key in enumerate(shuffled, start=1)}
    return [numbers[key] for key in keys]
