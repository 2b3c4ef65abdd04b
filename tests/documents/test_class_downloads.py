import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import Document, read_documents
from lusr_core.documents import limits
from lusr_core.documents.roster import with_classroom_names
from lusr_core.documents.submissions import as_submission
from tests.documents.builders import archive, docx, pdf_of

ATTEMPT = "attempt_2026-01-02-03-04-05"
NO_TYPED_WORK = "There is no student submission text data for this assignment."


def receipt(typed, files):
    return f"Name: A B (ab)\r\n\r\nSubmission Field:\r\n{typed}\r\n\r\nComments:\r\nNone\r\n\r\nFiles:\r\n{files}"


def summary(documents):
    return [(each.author, None if each.reason else each.text) for each in documents]


def test_canvas(read):
    download = {
        "LATE_anon_5_901_essay.txt": "Blind",
        "adamszoe_LATE_11_902_my_essay.DOCX": docx(["Late"]),
        "dunncy_12_text.html": "<h1>Essay 1: Cy Dunn</h1><div><p>Typed</p></div>",
        "libo_13_link.html": "<p>A link</p>",
        "ngal_14_903_scan.pdf": pdf_of([[]]),
        "__MACOSX/._a": "clutter",
    }
    expected = [("anon 5", "Blind"), ("adamszoe", "Late"), ("dunncy", "Typed"), ("libo", None), ("ngal", None)]
    assert summary(read("class.zip", archive(download))) == expected


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_moodle(read):
    download = [
        ("Bo Li_2_assignsubmission_file/work.zip", archive({"in/essay.txt": "Nested"})),
        ("Cy Dunn_3_assignsubmission_file_/a.txt", "First"),
        ("Cy Dunn_3_assignsubmission_file_/a.txt", "Second"),
        ("Participant_4_assignsubmission_file_broken.docx", b"PK\x03\x04"),
        ("Zoe\u0308 Adams_1_assignsubmission_onlinetext/onlinetext.html", "<p>Typed</p>"),
    ]
    documents = read("class.zip", archive(download))
    assert summary(documents) == [
        ("Bo Li", "Nested"),
        ("Cy Dunn", "First"),
        ("Cy Dunn", "Second"),
        ("Participant 4", None),
        ("Zo\u00eb Adams", "Typed"),
    ]
    assert documents[2].id.endswith("/a (2).txt")


def test_blackboard(read):
    download = {
        f"Essay_1_ab_{ATTEMPT}.txt": receipt(NO_TYPED_WORK, "\tFilename: essay.txt"),
        f"Essay_1_ab_{ATTEMPT}_essay.txt": "Attached",
        f"Essay_1_cd_{ATTEMPT}.txt": receipt("<p>Typed &amp; sent</p>", "No files"),
        f"Essay_1_ef_{ATTEMPT}.txt": receipt(NO_TYPED_WORK, "No files"),
    }
    assert summary(read("class.zip", archive(download))) == [("ab", "Attached"), ("cd", "Typed & sent"), ("ef", None)]


def test_classroom_names_need_a_shared_title(read):
    download = {"w/Bo Li - Essay 1.txt": "A", "w/Cold War - notes.txt": "B", "w/Cy Dunn - Essay 1.gdoc": "{}"}
    assert summary(read("class.zip", archive(download))) == [("Bo Li", "A"), (None, "B"), ("Cy Dunn", None)]


def test_unmarked_utf8_names_are_mended_and_nothing_is_written(read, tmp_path):
    (document,) = read("a.zip", archive({"../Zo__.txt": "A"}).replace(b"Zo__", "Zo\u00eb".encode()))
    assert (document.id, document.text) == ("a.zip/../Zo\u00eb.txt", "A")
    assert [path.name for path in tmp_path.parent.rglob("Zo*")] == []


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("MAX_UNPACKED_BYTES", 5000, "unpacks to"), ("MAX_FILES", 2, "2 files"), ("MAX_NESTING", 1, "nested")],
)
def test_limits_count_what_is_nested(read, monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    fine, refused = read("a.zip", archive({"a.txt": "A", "b.zip": archive({"big.txt": "b" * 6000})}))
    assert fine.text == "A"
    assert cause in refused.reason


@given(st.lists(st.tuples(st.integers(0, 230), st.integers(0, 255)), min_size=1, max_size=6))
def test_a_damaged_zip_gives_rows_and_no_traceback(tmp_path_factory, damage):
    data = bytearray(archive({"a.txt": "Some words " * 9, "dir/b.csv": "text\nMore words\n"}))
    for position, value in damage:
        data[position % len(data)] = value
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(data)
    assert list(read_documents(path))


@given(
    st.lists(
        st.text(max_size=3) | st.sampled_from(["_", "123", "anon", "/", " - ", ATTEMPT, "_assignsubmission_", ".txt"])
    )
)
def test_any_file_name_keeps_its_document(pieces):
    document = Document("".join(pieces), "Words")
    assert with_classroom_names([as_submission(document, document.id)] * 2)[0].text == "Words"
