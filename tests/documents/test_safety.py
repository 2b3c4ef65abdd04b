import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import Document, LusrError, read_documents
from lusr_core.classroom.check import ClassCheck
from lusr_core.documents import archives, limits
from tests.documents import builders

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")


@pytest.mark.parametrize(
    ("limit", "value", "name", "content", "cause"),
    [
        ("MAX_CHARACTERS", 9, "a.txt", "Ten chars.", "9 characters"),
        ("MAX_ROWS", 2, "a.csv", "text\na\nb\nc", "2 rows"),
        ("MAX_ROWS", 3, "a.zip", builders.archive({"a.csv": "text\na\nb", "b.csv": "text\nc\nd"}), "3 rows"),
        ("MAX_TABLE_LINES", 2, "a.jsonl", '{"text": "a"}\r' * 3, "2 lines"),
        ("MAX_TABLE_MARKS", 3, "a.csv", "text,,,,\na", "3 separators"),
        ("MAX_MARKUP_BYTES", 900, "a.docx", builders.docx(["a" * 901]), "markup"),
        ("MAX_MARKUP_BYTES", 900, "a.html", builders.web_page(["a" * 901]), "markup"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isupper() else "",
)
def test_each_limit_gives_its_reason(read, monkeypatch, limit, value, name, content, cause):
    monkeypatch.setattr(limits, limit, value)
    assert cause in read(name, content)[-1].reason


def test_a_zip_of_very_many_files_is_refused_before_it_is_listed(read, monkeypatch):
    content = builders.archive({f"{number}.txt": "" for number in range(50)})
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    monkeypatch.delattr(archives.zipfile, "ZipFile")
    assert "more than 2 files" in read("a.zip", content)[0].reason


def test_a_class_has_a_largest_size(tiny_detector, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    with pytest.raises(LusrError, match="at most 2 submissions"):
        ClassCheck(tiny_detector, [Document(number) for number in range(3)])


def test_a_table_offers_its_columns_from_under_a_title(read):
    (document,) = read("a.csv", "Survey, spring\n\nName;Why?;How?\nAl;One, two;Three\n")
    assert document.columns == ("name", "why?", "how?")
    assert read("a.csv", "essay,id,answer\na,1,b")[0].columns == ("essay", "answer")


def test_an_unpacked_classroom_folder_keeps_its_names(tmp_path):
    for name in ("Bo Li - Essay.txt", "Cy Dunn - Essay.txt"):
        (tmp_path / name).write_text("Words")
    assert [each.author for each in read_documents(tmp_path)] == ["Bo Li", "Cy Dunn"]


@given(
    st.lists(st.text("ab ,;|\t\n\"'\u00e9", max_size=12).map("x{}".format), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Class 9"], []]]),
)
def test_any_saved_table_gives_back_its_cells(tmp_path_factory, cells, separator, encoding, title):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([*title, ["ID", "Essay"], *enumerate(cells)])
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(saved.getvalue().encode(encoding))
    assert [each.text for each in read_documents(path)] == cells


_PIECES = ["a", "..", "/", "\\", "C:", "\u674e", " - ", "_1_", "_assignsubmission_", "_attempt_2026-01-02-03-04-05"]


@given(st.lists(st.lists(st.sampled_from(_PIECES), max_size=6).map("".join), min_size=1, max_size=5), st.booleans())
def test_a_zip_with_any_names_gives_a_row_a_file_and_writes_nothing(tmp_path_factory, names, is_nested):
    folder = tmp_path_factory.mktemp("zip") / "a/b/c/d/e/f"
    folder.mkdir(parents=True)
    content = builders.archive([(f"{name}x.md", f"Text {number}") for number, name in enumerate(names)])
    (folder / "a.zip").write_bytes(builders.archive({"in.zip": content}) if is_nested else content)
    # A name that starts with a dot is a hidden file's.
    parts = [f"{name}x.md".replace("\\", "/").split("/") for name in names]
    shown = [f"Text {n}" for n, own in enumerate(parts) if not any(p.startswith(".") and p != ".." for p in own)]
    assert sorted(each.text for each in read_documents(folder / "a.zip") if not each.reason) == shown
    assert [path.name for path in folder.parents[5].rglob("*") if path.is_file()] == ["a.zip"]
