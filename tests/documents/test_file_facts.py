import io
import zipfile
from dataclasses import replace

from lusr_core import PreparedDocument, read_document
from lusr_core.documents.facts import FileFacts
from lusr_core.report.file_facts import facts_html
from tests.documents.builders import archive, docx, docx_of, odt_of, pdf_of, run

CORE = """<cp:coreProperties xmlns:cp="c" xmlns:dc="d"><dc:creator>Ann Ash</dc:creator>
<cp:lastModifiedBy>Bo Li</cp:lastModifiedBy><cp:revision>7</cp:revision><dc:created>2026-03-01T09:30:00Z</dc:created>
<dc:modified>not a date</dc:modified></cp:coreProperties>"""
APPLICATION = "<Properties><TotalTime>95</TotalTime><Application>Microsoft Office Word</Application></Properties>"


def with_parts(data, parts):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return archive({name: package.read(name) for name in package.namelist()} | parts)


def read(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return read_document(tmp_path / "file")


def word_file(body):
    return with_parts(docx_of(body), {"docProps/core.xml": CORE, "docProps/app.xml": APPLICATION})


def test_a_word_file_s_facts(tmp_path):
    changes = (
        f"<w:ins>{run('new')}</w:ins><w:ins>{run('er')}</w:ins><w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    )
    assert read(tmp_path, word_file(f"<w:p><w:pPr><w:rPr><w:ins/></w:rPr></w:pPr>{changes}</w:p>")).facts == FileFacts(
        author="Ann Ash",
        last_editor="Bo Li",
        created="2026-03-01T09:30:00+00:00",
        editing_minutes=95,
        revisions=7,
        program="Microsoft Office Word",
        tracked_insertions=2,
        tracked_deletions=1,
    )


def test_an_open_document_s_facts(tmp_path):
    meta = """<meta><initial-creator>Ann</initial-creator><creator>Bo</creator>
    <date>2026-03-02T10:00:05.123456789</date>
    <editing-duration>PT1H30M10S</editing-duration><editing-cycles>3</editing-cycles>
    <generator>LibreOffice/24.2$Linux_X86_64</generator></meta>"""
    body = "<text:tracked-changes><text:changed-region><text:insertion/></text:changed-region></text:tracked-changes>"
    facts = read(tmp_path, with_parts(odt_of(f"{body}<text:p>Hi</text:p>"), {"meta.xml": meta})).facts
    assert (facts.author, facts.last_editor, facts.modified) == ("Ann", "Bo", "2026-03-02T10:00:05")
    assert (facts.editing_minutes, facts.revisions, facts.program, facts.tracked_insertions) == (
        90,
        3,
        "LibreOffice/24.2",
        1,
    )


def test_a_pdf_s_facts_and_pages(tmp_path):
    info = b"99 0 obj << /Author (Ann) /Creator (Writer) /Producer (Quartz) "
    info += b"/CreationDate (D:20260301093000-05'00') >> endobj "
    pages = [
        ["The first page has one line that is far longer than its last one is, and it", "ends here."],
        [],
        ["A third page opens here."],
    ]
    document = read(
        tmp_path, pdf_of(pages).replace(b"xref\n0", info + b"\nxref\n0").replace(b"/Root", b"/Info 99 0 R /Root")
    )
    assert document.facts == FileFacts(author="Ann", program="Writer, Quartz", created="2026-03-01T09:30:00-05:00")
    prepared = PreparedDocument(document)
    assert prepared.pages == {0: 1, prepared.text.index("A third"): 3}


def test_damaged_or_missing_properties_cost_no_text(tmp_path):
    document = read(tmp_path, with_parts(docx(["Still read."]), {"docProps/core.xml": "<broken"}))
    assert document.text == "Still read."
    assert "Google Docs" in facts_html(document)


def test_a_student_s_page_shows_their_own_name_and_no_other(tmp_path):
    document = replace(read(tmp_path, word_file(f"<w:p>{run('Hi')}</w:p>")), author="ashann")
    assert "Bo Li" in facts_html(document)
    page = facts_html(document, for_the_writer=True)
    assert "Ann Ash" in page and "Bo Li" not in page
