"""CSV and TSV: one text a row, or one an answer where a form asked several questions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ..errors import InputError
from .columns import OF_A_FORM, ColumnNeeded, chosen_columns, meaning, text_fields
from .document import Document
from .headers import Header, find_header, written_names
from .isolation import as_web_page
from .limits import check_table_size
from .records import is_of_the_writer, record_document
from .rows import read_rows

_ESSAY_WORDS = 25
_ROWS_SAMPLED = 200
_SNIFFED_CHARACTERS = 100_000
_HTML = re.compile(
    r"^\s*<(p|div|span|h\d|[ou]l|html|b|strong|em)\b[^<>]*>|</p>\s*(?:<|$)|<br ?/?>|&(?:nbsp|#\d+|quot);"
)
# A quiz's export holds these beside the answers.
_THE_TEACHERS = re.compile(
    r"(?:right answer \d+|prompt|question|(?:\S+ ){0,2}(?:feedback|comments?))$|.*\[feedback\]$|feedback - "
)


def read_table(text: str, name: str, text_column: str | None, author_column: str | None = None) -> Iterator[Document]:
    header = table_header(text, text_column)
    author = _author_column(header, author_column)
    answers = _text_columns(text, header, text_column)
    names, is_quiz = header.names, {"id", "section id", "attempt"} <= set(header.names)
    # Where a column is chosen by its number, the first row can be a student's.
    has_no_header = not header.known and _words(header.cells[names.index(answers[0])]) > 2 * _ESSAY_WORDS
    for number, cells, reason in body_rows(text, header, has_no_header):
        place = f"{name}:{number}"
        if reason:
            yield Document(place, reason=reason)
        else:
            record = dict(zip(names, cells, strict=False))
            if is_quiz:  # Canvas's id is the student's, and not the row's
                record["author id"] = record.pop("id", "")
            for answer in answers:
                document = without_tags(record_document(record, answer, place, author))
                if len(answers) > 1:  # one row's answers are one student's, even without an id
                    column = f"{document.id}:column {names.index(answer) + 1}"
                    document = replace(document, id=column, author_id=document.author_id or f"row {number} of {name}")
                yield document


def table_header(text: str, text_column: str | None = None) -> Header:
    check_table_size(text)
    if not (header := find_header(text, text_column)):
        raise InputError("The table has no row that can be read. Check its quotation marks.")
    return header


def body_rows(text: str, header: Header, has_no_header: bool) -> Iterator[tuple[int, list[str], str | None]]:
    """Each row's number, its cells, and any reason not to trust them. Empty rows and repeated headers are left out."""
    for number, cells in islice(read_rows(text, header.separator), header.number - has_no_header, None):
        if cells is None:
            yield number, [], f"Row {number} has a quotation mark that is stray or never closed."
        elif any(cell.strip() for cell in cells[len(header.names) :]):
            yield number, cells, f"Row {number} has more cells than the header. Put its text in quotes."
        elif any(cell.strip() for cell in cells) and (has_no_header or written_names(cells) != header.written):
            yield number, cells, None


def looks_like_a_table(text: str) -> bool:
    """Excel saves "Unicode Text" and "Tab delimited" as .txt."""
    if not re.search(r"(?im)(?:^|[\t,;|])\"?(?:text|essay|answer|response|timestamp|name|email)\b", text[:2000]):
        return False
    header = find_header(text[:_SNIFFED_CHARACTERS])
    if not header or not header.below or header.filled < 2 or header.fit < 0.8 or header.known < 2:
        return False
    return any(_words(cell) >= _ESSAY_WORDS for row in header.below for cell in row) or "text" in header.names


def _text_columns(text: str, header: Header, chosen: str | None) -> list[str]:
    names = header.names
    found = chosen_columns(names, chosen) if chosen else text_fields(names, None)
    if not chosen and found != ["text"] and header.known:
        essays = _essay_columns(text, header)
        is_form = any(meaning(name) in OF_A_FORM or name == "response 1" for name in names)
        if essays and (is_form or (len(essays) == 1 and not found)):
            return [name for name in names if name in essays or name in found]
        found = found or essays
    if len(found) > 1:
        several = ", ".join(name[:60] for name in found[:12])
        raise ColumnNeeded(f"Several columns could hold the text: {several}. Which is it?", found)
    if not found:
        wanted = f"'{chosen}'" if chosen else "for the text"
        raise ColumnNeeded(f"The table has no column {wanted}; its first row has: {_listed(names)}.", names)
    return found


def _essay_columns(text: str, header: Header) -> list[str]:
    """Those in which someone wrote at length."""
    rows = islice(read_rows(text, header.separator), header.number, header.number + _ROWS_SAMPLED)
    long = {index for _, cells in rows for index, cell in enumerate(cells or ()) if _words(cell) >= _ESSAY_WORDS}
    return [
        name
        for index, name in enumerate(header.names)
        if index in long and not is_of_the_writer(name) and not _THE_TEACHERS.match(name)
        if not name.startswith("question ") or name.replace("question", "response") not in header.names
    ]


def _author_column(header: Header, chosen: str | None) -> str | None:
    found = chosen_columns(header.names, chosen) if chosen else [None]
    if len(found) != 1:
        problem = "Several columns match" if found else "The table has no column"
        raise InputError(f"{problem} '{chosen}' for the author; its first row has: {_listed(header.names)}.")
    return found[0]


def without_tags(document: Document) -> Document:
    """A quiz or a forum exports what its editor stored."""
    if not _HTML.search(document.text):
        return document
    return as_web_page(document, document.text)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:30] for name in names[:12])


def _words(cell: str) -> int:
    return len(cell.split())
