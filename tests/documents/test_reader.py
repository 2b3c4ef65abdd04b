import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import LusrError, read_document, read_documents
from lusr_core.documents import limits

TEXT = "The caf\u00e9 said \u201cno\u201d, and we walked home along the river; it rained all the way there."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
)
def test_encodings(read, encoding):
    assert read("a.txt", TEXT.encode(encoding))[0].text == TEXT


def test_a_table_from_excel_for_mac_keeps_its_names_and_quotation_marks(read):
    (document,) = read("a.csv", f'name,text\rJos\u00e9 Mu\u00f1oz,"{TEXT}"'.encode("mac-roman"))
    assert (document.author, document.text) == ("Jos\u00e9 Mu\u00f1oz", TEXT)


def test_a_file_cut_in_mid_character_is_still_utf8(read):
    assert read("a.txt", TEXT.encode() + b"\xe2\x80")[0].text == TEXT + "\ufffd"


def test_an_accent_far_into_a_file_decides_its_encoding(read):
    text = "Plain words. " * 20_000 + TEXT
    assert read("a.txt", text.encode())[0].text == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7 text", "pdf file is damaged"),
        (b"PK\x03\x04..a.txt", "cut short"),
        (b"\xd0\xcf\x11\xe0....", "old Word"),
        (b"\x1f\x8bnot gzip", "damaged"),
        (random.Random(0).randbytes(4000), "binary"),
        (bytes(500), "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_are_named_by_their_bytes(read, content, cause):
    assert cause in read("essay.txt", content)[0].reason


def test_the_size_limit_applies_after_unpacking(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    assert "more than" in read("a.txt.gz", gzip.compress(b"a " * 1000))[0].reason


@pytest.mark.parametrize(
    "table",
    [
        'id,text\n7,"One, two;\nthree"\n8,Four\n',
        'ID;Text\r\n7;"One, two;\nthree"\r\n;\r\n8;Four',
        'Essay\n\n Essay \tid\n"One, two;\nthree"\t7\nFour\t8\n',
        'id, text,,\n7, "One, two;\nthree",,\nid,text\n8, Four,,\n',
    ],
)
def test_tables_as_people_save_them(read, table):
    assert [(each.id, each.text) for each in read("a.csv", table)] == [("7", "One, two;\nthree"), ("8", "Four")]


def test_an_ambiguous_column_is_not_guessed(read):
    table = "student,essay,response\nA,first,second\n"
    assert "essay, response" in read("a.csv", table)[0].reason
    assert "first row has: x, y" in read("a.csv", "x,y\n1,2\n")[0].reason
    (document,) = read("a.csv", table, text_column="Response")
    assert (document.id, document.author, document.text) == ("a.csv:2", "A", "second")


def test_bad_table_rows_cost_only_themselves(read):
    documents = read("a.csv", 'id,text\n1,"never closed\n2,too,many\n3\n4,fine\n')
    assert [each.reason is None for each in documents] == [False, False, False, True]
    assert documents[3].text == "fine"


def test_bad_json_rows_cost_only_themselves(read):
    lines = '{"id": 0, "text": "a\u2028b", "author": "A"}\n{broken\n\n[1]\n{"id": "x", "text": 5}\n{"Text": "c"}\n'
    documents = read("a.jsonl.gz", gzip.compress(lines.encode()))
    assert [each.id for each in documents] == [0, "a.jsonl.gz:2", "a.jsonl.gz:4", "x", "a.jsonl.gz:6"]
    assert [each.text for each in documents if not each.reason] == ["a\u2028b", "c"]
    assert documents[0].author == "A"


def test_folders_are_walked_in_order_without_clutter_or_loops(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.md", "a.TXT", ".DS_Store", "~$a.docx", "sub/c.txt"):
        (tmp_path / name).write_text(name)
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    documents = list(read_documents([tmp_path, tmp_path / "absent.txt"]))
    assert [each.text for each in documents] == ["a.TXT", "b.md", "sub/c.txt", "", ""]
    assert "link" in documents[3].reason
    assert "No such file" in documents[4].reason


def test_read_document_raises_with_the_cause(tmp_path):
    (tmp_path / "a.txt").write_text("Hello")
    (tmp_path / "two.csv").write_text("text\na\nb\n")
    assert read_document(tmp_path / "a.txt").text == "Hello"
    with pytest.raises(LusrError, match="2 documents"):
        read_document(tmp_path / "two.csv")
    with pytest.raises(LusrError, match="No such file"):
        read_document(tmp_path / "absent.txt")


@given(
    st.sampled_from(["a.txt", "a.csv", "a.jsonl", "a"]),
    st.lists(st.binary(max_size=4) | st.sampled_from([b"text", b",", b'"', b"\n", b"\r", b'{"text":', b"}", b";"])),
)
def test_any_bytes_give_at_least_one_row(tmp_path_factory, name, pieces):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(b"".join(pieces))
    assert list(read_documents(path))
