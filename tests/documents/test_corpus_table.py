import csv
import gzip
import io
import json
from datetime import datetime

import openpyxl
import pytest

from lusr_core.documents.corpus_table import Columns, CorpusTable
from lusr_core.errors import InputError

HEADER = ["Stars", "Review", "Reviewer", "Left on"]
ROWS = [
    ["5", 'Caf\xe9 was "fine"; tea, less so.\nBack soon.', "007", "2024-01-02"],
    ["1", "Cold soup and a long wait.", "Zo\xeb", "2024-02-13"],
    ["", "", "Zo\xeb", ""],
    ["3", "It was all right.", "", "2024-02-14"],
]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def dated(form):
    return [[*row[:3], row[3] and form(datetime.fromisoformat(row[3]))] for row in ROWS]


def as_xlsx(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data)
    return data.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return CorpusTable.read(tmp_path / name)


SAVED = {
    "clean.csv": as_csv([HEADER, *ROWS]),
    "bom.csv": as_csv([HEADER, *dated(lambda day: f"{day:%m/%d/%Y} 9:00")]).encode("utf-8-sig"),
    "german.csv": ("sep=;\r\n" + as_csv([HEADER, *dated(lambda day: f"{day:%d.%m.%y}")], ";")).encode("cp1252"),
    "unicode.txt": as_csv([HEADER, *ROWS], "\t").encode("utf-16"),
    "titled.csv": as_csv([["Export", "", "", ""], [], HEADER, *ROWS[:2], [""] * 4, HEADER, *ROWS[2:]]),
    "twice.csv": as_csv([["Review", *HEADER[1:]], *ROWS]),
    "packed.csv.gz": gzip.compress(as_csv([HEADER, *ROWS]).encode()),
    "book.xlsx": as_xlsx([HEADER, *dated(lambda day: day)]),
    "nested.jsonl": "\n".join(
        json.dumps({"id": 10**18, "body": text or None, "user": {"screen_name": who}, "created_at": day or None})
        for _, text, who, day in dated(lambda day: (day - datetime(1970, 1, 1)).total_seconds())
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, name):
    table = read(tmp_path, name, SAVED[name])
    columns = table.guess()
    assert [(each.text, each.author) for each in table.documents(columns)] == [(row[1], row[2] or None) for row in ROWS]
    assert table.dates(columns).dt.strftime("%Y-%m-%d").fillna("").tolist() == [row[3] for row in ROWS]


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    table = read(tmp_path, "bare.csv", as_csv(ROWS))
    assert table.guess() == Columns("(column 2)", None, "(column 4)") and len(table.frame) == 4


def test_a_damaged_row_keeps_its_words_and_costs_no_other(tmp_path):
    table = read(tmp_path, "posts.csv", "user,text\nann,Fine.\nbo,Good, but dear.\ncy,Bad.\n")
    assert table.frame["text"].tolist() == ["Fine.", "Good,but dear.", "Bad."]
    assert [(each.id, bool(each.reason)) for each in table.documents(table.guess())] == [(2, 0), (3, 1), (4, 0)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "user,text\n", "no rows"),
        ("a.jsonl", "{oops\n", "Line 1 is not a valid JSON object"),
        ("a.txt", "An essay, not a table.\nIt has two lines, like this.", "not a table"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)
