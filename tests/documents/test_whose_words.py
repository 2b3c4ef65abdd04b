"""Comments, suggestions, worksheets, indents and bibliographies: what is the student's, and what is not."""

import textwrap

import pytest

from lusr_core import PreparedDocument

from .builders import docx_of, odt_of, pdf_of_streams, run
from .test_every_format import ESSAY, EXTRAS
from .test_misread import prepared

OWN, COMMENT, QUOTATION = " ".join(ESSAY), EXTRAS["comment"], EXTRAS["quotation"]
GARDENS = prepared("filler-spaces.txt").own.text


def apart(document):
    return [block.text for block in document.set_apart if block.kind == "comment"]


@pytest.fixture
def one(read):
    return lambda name, content: PreparedDocument(*read(name, content))


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def page(lines, left=72, top=720):
    return " ".join(f"BT /F1 11 Tf {left} {top - 14 * at} Td ({line}) Tj ET" for at, line in enumerate(lines))


@pytest.mark.parametrize("name", ["gdocs-comments.txt", "gdocs-comments.html", "word-comments.pdf"])
def test_an_exports_comments_are_shown_apart(name):
    document = prepared(name)
    assert document.own.text.startswith("I think the school") and document.own.text.endswith("if we dont want to.")
    assert "[" not in document.text and len(document.own.spans) == 117
    assert [text.split()[0] for text in apart(document)] == ["This", "Your", "Overall,"]
    assert "121 words of comments" in document.warnings[0]


@pytest.mark.parametrize("name", ["flat.fodt", "annotated-bibliography.docx"])
def test_only_the_sentences_are_scored(name):
    assert prepared(name).own.text == GARDENS


@pytest.mark.parametrize(
    "name", ["table-answers.docx", "indented-answers.docx", "outdented-headings.pdf", "smartart.pptx"]
)
def test_every_answer_is_scored(name):
    assert all(sentence in prepared(name).own.text for sentence in GARDENS.split(". "))


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("in-text-citations.txt", "capitals.txt"),
        ("chatgpt-markers.txt", "capitals.txt"),
        ("capital-i-for-l.txt", "no-space-after-stops.txt"),
    ],
)
def test_two_disguises_of_one_essay_give_the_same_words(name, plain):
    assert prepared(name).own.text == prepared(plain).own.text


@pytest.mark.parametrize(
    ("text", "comments"),
    [
        (f"{OWN}[a][b]\r\n[a]{COMMENT}\r\nIt goes on.\r\n[b]Thanks!", [f"{COMMENT}\r\nIt goes on.", "Thanks!"]),
        (f"{ESSAY[0]}\nCommented [RK1]: {COMMENT}\n{' '.join(ESSAY[1:])}", [COMMENT]),
        (f"{OWN}[a]\r[a]{COMMENT}", [COMMENT]),
    ],
    ids=["google", "word", "old mac"],
)
def test_pasted_comments_are_shown_apart(text, comments):
    document = PreparedDocument(text)
    assert (document.own.text, apart(document)) == (OWN, comments)


def test_a_lettered_list_is_no_list_of_comments():
    text = f'{OWN} He said "[a]ll of it".\n[a] {ESSAY[0]}\n[b] {ESSAY[1]}'
    assert PreparedDocument(text).own.text.split() == text.split()


def tracked(suffix, author, creator):
    """The author puts a comment's words in place of the essay's last paragraph."""
    kept, old = " ".join(ESSAY[:3]) + " ", ESSAY[3]
    if suffix == "docx":
        changes = f'<w:del w:author="{author}"><w:r><w:delText>{old}</w:delText></w:r></w:del>'
        changes += f'<w:ins w:author="{author}">{run(COMMENT)}</w:ins>'
        return docx_of(f"<w:p>{run(kept)}{changes}</w:p>", parts={"docProps/core.xml": f"<creator>{creator}</creator>"})
    if suffix == "rtf":
        head = rf"{{\rtf1{{\*\revtbl {{Unknown;}}{{{author};}}}}{{\info{{\author {creator}}}}}"
        return head + rf"{kept}{{\deleted\revauthdel1 {old}}}{{\revised\revauth1 {COMMENT}}}}}"
    if suffix == "html":
        return f'<p>{kept}<del cite="mailto:{author}">{old}</del><ins cite="mailto:{author}">{COMMENT}</ins></p>'
    by = f"<office:change-info><dc:creator>{author}</dc:creator></office:change-info>"
    return odt_of(
        f'<text:tracked-changes><text:changed-region text:id="d"><text:deletion>{by}<text:p>{old}</text:p>'
        f'</text:deletion></text:changed-region><text:changed-region text:id="i"><text:insertion>{by}</text:insertion>'
        f'</text:changed-region></text:tracked-changes><text:p>{kept}<text:change text:change-id="d"/>'
        f'<text:change-start text:change-id="i"/>{COMMENT}<text:change-end text:change-id="i"/></text:p>'
    )


@pytest.mark.parametrize(
    ("suffix", "author"),
    [*((suffix, "Ms Kim") for suffix in ("docx", "odt", "rtf", "html")), ("docx", "Bo Li"), ("rtf", "Bo Li")],
)
def test_a_reviewers_suggestions_are_rejected_and_the_writers_own_changes_accepted(one, suffix, author):
    suggested = one(f"a.{suffix}", tracked(suffix, author, "Ann Lee"))
    assert (suggested.own.text, apart(suggested)) == (OWN, [COMMENT])
    revised = one(f"b.{suffix}", tracked(suffix, "Ann Lee", "Ann Lee"))
    assert (revised.own.text, apart(revised)) == (" ".join([*ESSAY[:3], COMMENT]), [])


def test_an_essay_typed_into_a_teachers_file_with_changes_tracked_is_scored(one):
    body = f'{paragraph("Write here.")}<w:p><w:ins w:author="Ann Lee">{run(OWN)}</w:ins></w:p>'
    document = one("a.docx", docx_of(body, parts={"docProps/core.xml": "<creator>Ms Kim</creator>"}))
    assert document.own.text == f"Write here. {OWN}"


@pytest.mark.parametrize("subtype", ["Text", "Highlight", "FreeText"])
def test_an_annotation_on_an_essay_is_a_comment(one, subtype):
    note = f"<< /Subtype /{subtype} /Rect [72 400 400 450] /Contents ({COMMENT}) >>"
    document = one("a.pdf", pdf_of_streams([page(textwrap.wrap(OWN, 95))], note))
    assert (document.own.text, apart(document)) == (OWN, [COMMENT])


@pytest.mark.parametrize(
    ("first", "last"), [("Pools", "Explain the writer's view."), ("Directions: Read this.", "End")]
)
def test_a_text_box_on_a_worksheet_is_an_answer(one, first, last):
    box = f"<< /Subtype /FreeText /Rect [72 400 400 450] /Contents ({COMMENT}) >>"
    document = one("a.pdf", pdf_of_streams([page([first, *textwrap.wrap(OWN, 95), last])], box))
    assert document.own.text.endswith(COMMENT)


@pytest.mark.parametrize(
    ("lead", "ending", "is_quoted"),
    [
        ("As the county's planner writes:", "", True),
        ("I asked ChatGPT, and this is its answer.", "", True),
        (f"{ESSAY[1]} The planner is blunt about it:", "", True),
        ("The planner is blunt about it.", " (Ostrander 44)", True),
        ("The planner is blunt about it.", "", False),
        ("Explain what the planner says about pools:", "", False),
        ("Dr. Ostrander writes:", "", True),
        (f"{ESSAY[1]} {ESSAY[2]} Explain what the passage says:", "", False),
        ("Why do pools matter?", "", False),
        ("Conclusion:", "", False),
        ("The main reason for the closure was:", "", False),
        ("Final words", "", False),
    ],
)
@pytest.mark.parametrize("suffix", ["docx", "html", "txt", "pdf"])
def test_an_indent_needs_a_second_sign_to_be_a_quotation(one, suffix, lead, ending, is_quoted):
    inner, wrapped = QUOTATION + ending, textwrap.wrap(QUOTATION + ending, 97)
    content = {
        "docx": docx_of(paragraph(OWN) + paragraph(lead) + paragraph(inner, '<w:ind w:left="720"/>')),
        "html": f'<p>{OWN}</p><p>{lead}</p><p style="padding-left: 40px">{inner}</p>',
        "txt": f"{OWN}\n\n{lead}\n\n" + "".join(f"    {line}\n" for line in wrapped),
        "pdf": pdf_of_streams(
            [f"{page(textwrap.wrap(OWN, 100))} {page(textwrap.wrap(lead, 100), top=560)} {page(wrapped, 108, 500)}"]
        ),
    }
    assert (QUOTATION in one(f"a.{suffix}", content[suffix]).own.text) != is_quoted


def test_answers_in_a_quotations_style_are_scored(one):
    tasks = "".join(f"<p>Describe part {at}:</p><blockquote>{text}</blockquote>" for at, text in enumerate(ESSAY[1:]))
    document = one("a.html", f"<p>{ESSAY[0]} {EXTRAS['hidden']}</p>{tasks}")
    assert not document.own.left_out


@pytest.mark.parametrize("annotations", [ESSAY[:2], [COMMENT, COMMENT]], ids=["long", "short"])
@pytest.mark.parametrize("is_styled", [False, True])
@pytest.mark.parametrize(
    "entry",
    [
        "Abel, R. (2011). How the pools of the north were built and why so few of them are open. Baths, 4(2), 10-19.",
        'Abel, Rita. "How Pools Came North." Baths Monthly, vol. 4, 2011, pp. 10-19.',
    ],
    ids=["apa", "mla"],
)
def test_a_bibliographys_entries_are_left_out_and_its_annotations_scored(one, entry, is_styled, annotations):
    style = '<w:pStyle w:val="Bibliography"/>' * is_styled
    body = paragraph("Annotated Bibliography") + "".join(paragraph(f"{entry} {text}", style) for text in annotations)
    assert one("a.docx", docx_of(body)).own.text == " ".join(annotations)
