"""A table of data that a student attached is one submission, however many rows it has."""

from collections.abc import Sequence

from ..documents.document import Document
from ..documents.reader import TABLE_OF_DATA
from ..documents.submissions import student_of
from ..text.screening import MIN_WORDS
from ..text.windows import count_words


def with_one_row_for_data(documents: Sequence[Document]) -> list[Document]:
    """Beside essays, or under a student's name, a table is data unless one of its rows can be scored."""
    tables: dict[str, list[Document]] = {}
    for document in documents:
        if document.file and (document.columns or document.id != document.file):
            tables.setdefault(document.file, []).append(document)
    has_essays = any(document.file not in tables for document in documents)
    data = {
        file: rows[0]
        for file, rows in tables.items()
        if (has_essays or student_of(file)) and all(count_words(row.text) < MIN_WORDS for row in rows)
    }
    return [
        _as_one_row(document) if document.file in data else document
        for document in documents
        if data.get(document.file or "", document) is document
    ]


def _as_one_row(first: Document) -> Document:
    file = first.file or ""
    author, author_id = (first.author, first.author_id) if student_of(file) else (None, None)
    return Document(file, "", author, TABLE_OF_DATA, author_id=author_id, sha256=first.sha256)
