import gzip
import io
import json
import sys
import tracemalloc
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lusr_core.documents import limits, read_documents
from lusr_core.jobs import streams
from lusr_core.jobs.source import Corpus

ROWS = [
    {"id": 7, "Student Name": "Zo\u00eb", "text": "It\u2019s one\u2028line, of several words, as most texts are."},
    {"text": "No id."},
    {"id": "x", "text": 3},
]
LINES = "\n".join([*(json.dumps(row, ensure_ascii=False) for row in ROWS), "", "{broken", "[1]"])
FILES = {
    "plain.jsonl": LINES.encode(),
    "windows.jsonl": LINES.replace("\u2028", " ").replace("\n", "\r\n").encode("cp1252"),
    "old-mac.ndjson": LINES.replace("\n", "\r").encode(),
    "marked.JSONL": LINES.encode("utf-8-sig"),
    "packed.json.gz": gzip.compress(LINES.encode()),
    "bad-start.jsonl": b"{oops\n" + LINES.encode(),
    "long-start.jsonl": json.dumps({"text": "word " * 20_000}).encode() + b"\n" + LINES.encode(),
    "no-suffix": LINES.encode(),
}
NOT_STREAMED = {
    "wide.jsonl": LINES.encode("utf-16"),
    "array.json": b'[\n{"text": "a"},\n{"text": "b"}\n]',
    "indented.json": json.dumps(ROWS[0], indent=1).encode(),
    "empty.jsonl": b"",
    "quoted.txt": b'{"text": "a"}',
}


def read(*inputs, column=None):
    return list(Corpus(inputs, column).documents())


@pytest.mark.parametrize("name", [*FILES, *NOT_STREAMED])
def test_a_file_gives_what_the_ordinary_reader_gives(name):
    Path(name).write_bytes((FILES | NOT_STREAMED)[name])
    assert (streams.stream_file(name, streams.Columns()) is not None) == (name in FILES)
    assert read(name) == list(read_documents(name))


def test_so_does_a_folder(tmp_path):
    for folder in ("class/empty", "class/more"):
        Path(folder).mkdir(parents=True)
    for name in ("Ann Lee - Essay.txt", "Bo Chen - Essay.txt", "Cy Roy - Essay.txt", ".hidden", "more/a.jsonl"):
        Path("class", name).write_text(LINES)
    Path("class/loop").symlink_to(tmp_path)
    assert read("class", "absent") == list(read_documents(["class", "absent"]))
    assert read("class")[0].author == "Ann Lee"


@pytest.mark.parametrize("given", ["big.jsonl", "-"])
def test_a_corpus_passes_the_limits_in_constant_memory(given, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    Path("big.jsonl").write_text((json.dumps({"text": "word " * 2000}) + "\n") * 1000)
    with open("big.jsonl", "rb") as piped:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
        tracemalloc.start()
        count = sum(not each.reason for each in Corpus([given]).documents())
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert count == 1000
    assert peak < Path("big.jsonl").stat().st_size / 10


def test_an_oversized_row_costs_only_itself(monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE_BYTES", 100)
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 20)
    Path("a.jsonl").write_text("".join(json.dumps({"text": "x" * size}) + "\n" for size in (5, 350, 30, 6)))
    found = read("a.jsonl")
    assert [len(each.text) for each in found] == [5, 0, 0, 6]
    assert "Line 2 holds more" in found[1].reason
    assert "20 characters" in found[2].reason


def test_a_cut_gzip_keeps_its_rows_and_says_so():
    packed = gzip.compress("".join(json.dumps({"text": f"text {n}"}) + "\n" for n in range(10_000)).encode())
    Path("a.jsonl.gz").write_bytes(packed[:-2000])
    *whole, last = read("a.jsonl.gz")
    assert [each.text for each in whole] == [f"text {n}" for n in range(len(whole))]
    assert f"cannot be read past line {len(whole)}" in last.reason


def test_parquet():
    texts = pa.array([b"One.", None, b"Bad \xff byte."]).view(pa.string())
    pq.write_table(pa.table({"ID": [4, 5, None], "Student": ["A", None, None], "Essay": texts}), "a.parquet")
    assert [(each.id, each.author, each.text, bool(each.reason)) for each in read("a.parquet")] == [
        (4, "A", "One.", False),
        (5, None, "", True),
        ("a.parquet:3", None, "Bad \ufffd byte.", False),
    ]
    assert read("a.parquet", column="student")[0].text == "A"
    (refused,) = read("a.parquet", column="prose")
    assert "no column 'prose'; it has: ID, Student, Essay" in refused.reason


def test_damaged_parquet_costs_one_row_group():
    pq.write_table(pa.table({"text": [f"text {n}" for n in range(6)]}), "a.parquet", row_group_size=2)
    start = pq.read_metadata("a.parquet").row_group(1).column(0).data_page_offset
    data = bytearray(Path("a.parquet").read_bytes())
    data[start : start + 20] = b"\xff" * 20
    Path("a.parquet").write_bytes(data)
    Path("cut.parquet").write_bytes(data[:100])
    *rows, cut = read("a.parquet", "cut.parquet")
    assert [each.text for each in rows] == ["text 0", "text 1", "", "", "text 4", "text 5"]
    assert "damaged at row 3" in rows[2].reason
    assert "cannot be read as Parquet" in cut.reason
