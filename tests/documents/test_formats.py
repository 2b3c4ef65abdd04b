import sys

import pytest

from lusr_core import read_documents
from lusr_core.documents import isolation, limits
from lusr_core.text.normalise import normalise
from tests.documents import builders
from tests.documents.builders import run
from tests.synthetic import ESSAY

PARAGRAPHS = ESSAY.strip().split("\n\n")


@pytest.mark.parametrize(
    "build",
    [
        builders.docx,
        builders.odt,
        builders.rtf,
        builders.web_page,
        builders.pdf,
        lambda _: builders.xlsx([["Class 9"], [], ["Name", "Essay"], ["A", ESSAY]]),
    ],
)
def test_one_essay_gives_the_same_words_in_every_format_whatever_its_name(read, build):
    (document,) = read("essay.doc", build(PARAGRAPHS))
    assert normalise(document.text).split() == ESSAY.split()


@pytest.mark.parametrize("namespace", [builders.TRANSITIONAL, builders.STRICT])
def test_word_is_read_as_its_author_sees_it(read, namespace):
    box = f"<w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('Kept ')}<w:ins>{run('ad')}{run('ded ')}</w:ins>"
        "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('old')}</w:moveFrom><w:moveTo>{run('moved')}</w:moveTo>"
        "<w:r><w:instrText>CITATION</w:instrText></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('Cell')}</w:p></w:tc></w:tr></w:tbl>"
    )
    assert read("a.docx", builders.docx_of(body, namespace))[0].text == "Kept added moved\n\nBox\n\nCell"


def test_open_document_notes_and_deletions_are_left_out(read):
    body = (
        "<text:tracked-changes><text:p>gone</text:p></text:tracked-changes>"
        "<text:p>One<text:note><text:p>note</text:p></text:note><text:s/>two.</text:p>"
    )
    assert read("a.odt", builders.odt_of(body))[0].text == "One two."


def test_a_web_fragment_keeps_only_what_is_shown(read):
    fragment = "<p>Caf\u00e9 <b>o</b>pen<!-- no --><script>x()</script></p><p hidden>no</p><li>R &amp; D</li>"
    assert read("a.HTM", fragment.encode("cp1252"))[0].text == "Caf\u00e9 open\n\nR & D"


def test_line_end_hyphens_go_except_in_compounds(read):
    pages = [
        ["The long-term plan of the com-", "mittee is a plan for long-", "term care of a neigh-", "1"],
        ["bourhood.", "2"],
    ]
    expected = "The long-term plan of the committee is a plan for long-term care of a neighbourhood."
    assert read("a.pdf", builders.pdf_of(pages))[0].text == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", builders.pdf_of([[], []]), "scan"),
        ("a.pdf", builders.pdf_of([["x"]] * 2001), "2000 pages"),
        ("a.gdoc", b'{"doc_id": "1"}', "Google"),
        ("a.docx", builders.archive({"word/document.xml": "<broken"}), "damaged"),
        ("a.pptx", builders.archive({"[Content_Types].xml": ""}), "Office file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_gets_its_reason(read, name, content, cause):
    assert cause in read(name, content)[0].reason


@pytest.mark.parametrize(
    ("parser", "cause"), [("import time; time.sleep(99)", "took more"), ("import os; os._exit(139)", "damaged")]
)
def test_a_parser_that_hangs_or_dies_costs_one_row(read, monkeypatch, parser, cause):
    isolation.stop_workers()
    monkeypatch.setattr(isolation, "_COMMAND", [sys.executable, "-c", parser])
    monkeypatch.setattr(limits, "PARSER_SECONDS", 2)
    first, second = read("a.zip", builders.archive({"a.rtf": builders.rtf(["A"]), "b.txt": "B"}))
    assert cause in first.reason
    assert second.text == "B"


def test_a_python_file_in_the_working_folder_is_not_imported(read, tmp_path):
    (tmp_path / "striprtf.py").write_text("raise SystemExit(1)")
    assert read("a.rtf", builders.rtf(["Fine"]))[0].text == "Fine"


def test_the_sample_documents_give_the_phrases_that_their_index_lists(shared_data):
    refused = {
        "doc-legacy.doc": "old Word",
        "pdf-password.pdf": "password",
        "pdf-scanned-no-text.pdf": "scan",
        "pdf-scanned-bad-ocr.pdf": "garbled",
    }
    index = (shared_data / "documents/README.md").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip(" `") for cell in line.split("|")[1:]] for line in index if line.startswith("| ")][1:]
    assert len(rows) > 20
    for name, _, _, _, present, absent, *_ in rows:
        (document,) = read_documents(shared_data / "documents" / name)
        text = " ".join(normalise(document.text).split())
        if name in refused:
            assert refused[name] in document.reason
        else:
            assert document.reason is None, name
            assert present == "-" or present in text, name
            assert absent == "-" or absent not in text, name
