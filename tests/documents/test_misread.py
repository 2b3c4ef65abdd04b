"""One small file for each kind of misreading. Their text is model-written and their names are invented."""

from pathlib import Path

import pytest

from lusr_core import read_documents
from lusr_core.prepared import PreparedDocument

FILES = Path(__file__).with_name("misread")
# Most files hold this essay, which one of them has as plain text.
ESSAY = (FILES / "changes-references.txt").read_text(encoding="utf-8").partition("Works Cited")[0].split()
CLASS = ["Ann Lee", "Bob Ray", "Cy Dunn"]


def read(name, **options):
    return list(read_documents([FILES / name], **options))


def prepared(name):
    [document] = read(name)
    return PreparedDocument(document)


def scored(name):
    return " ".join(sentence.text for sentence in prepared(name).own_sentences)


@pytest.mark.parametrize(
    "name",
    [
        *("white-text.docx", "hidden-by-style.docx", "pdf-invisible.pdf", "rtf-unseen-text.rtf", "altchunk.docx"),
        *("table.md", "code.md", "chicago-notes.txt", "pdf-footnotes.pdf", "changes-references.txt", "email.eml"),
        *("line-numbers.pdf", "pdf-header.pdf", "pdf-ligatures.pdf"),
    ],
)
def test_only_the_essay_is_scored(name):
    assert prepared(name).reason is None
    assert scored(name).split() == ESSAY


@pytest.mark.parametrize("name", ["epub.epub", "latex.tex", "pdf-typed-answers.pdf", "white-quote-marks.docx"])
def test_the_essay_is_scored_after_the_other_visible_words(name):
    assert scored(name).split()[-20:] == ESSAY[-20:]
    assert len(scored(name).split()) > len(ESSAY)
    assert not set(scored(name)) & set("\\{}<>")


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("white-text.docx", "109 hidden words"),
        ("hidden-by-style.docx", "55 hidden words"),
        ("pdf-invisible.pdf", "109 hidden words on page 1"),
        ("rtf-unseen-text.rtf", "55 hidden words"),
        ("markdown-unseen.md", "147 hidden words"),
        ("white-quote-marks.docx", "hidden marks"),
        ("pdf-picture-pages.pdf", "pictures are not read"),
        ("pdf-ligatures.pdf", "Mended"),
        ("block-quote.docx", "Most of the text was left out"),
    ],
)
def test_a_warning_says_what_happened_and_quotes_nothing(name, warning):
    warnings = " ".join(prepared(name).warnings)
    assert warning in warnings
    assert "uncle" not in warnings and "gardens" not in warnings


@pytest.mark.parametrize("name", ["block-quote.docx", "multi-paragraph-quote.txt", "markdown-unseen.md"])
def test_a_quoted_or_unseen_essay_does_not_count_against_the_writer(name):
    assert prepared(name).reason is None
    assert not {"vital", "generations"} & set(scored(name).split())


def test_a_sentence_that_begins_with_sources_is_prose():
    assert scored("sources-heading.txt").split() == (FILES / "sources-heading.txt").read_text(encoding="utf-8").split()


def test_body_lines_that_repeat_stay():
    assert scored("pdf-repeated-lines.pdf").split() == ESSAY * 2


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("pdf-compound.pdf", "low-income", "lowincome"),
        ("drop-cap.docx", "Community gardens", "C ommunity"),
        ("equation.docx", "1/2", "12"),
        ("rtf-links.rtf", "survey of last spring", "http"),
    ],
)
def test_words_are_whole(name, right, wrong):
    assert right in scored(name)
    assert wrong not in scored(name)


@pytest.mark.parametrize(
    ("name", "students"),
    [
        ("form-long-header.csv", [*CLASS, "Di Fox"]),
        *((name, CLASS) for name in ("form-first-last.csv", "moodle-quiz.csv", "microsoft-form.xlsx")),
        *((name, CLASS) for name in ("canvas-quiz.csv", "form-repeated-header.csv", "html-cells.csv")),
        ("stray-quotes.csv", ["Ann", "Bob"]),
        ("unicode-text-table.txt", ["Ann", "Bob"]),
        ("mac-roman.csv", ["José Muñoz"]),
        ("blackboard-underscores.zip", ["jane_smith", "john_smith"]),
        ("teams.zip", ["Al Wu", "Bo Li", "Jane Doe"]),
    ],
)
def test_each_student_is_found_once(name, students):
    documents = read(name)
    assert [author for author, _ in dict.fromkeys((each.author, each.author_id) for each in documents)] == students
    assert all(len(each.text.split()) > 50 and "<" not in each.text for each in documents)


def test_either_of_two_columns_with_one_header_can_be_chosen():
    both = [each.text for each in read("form-repeated-header.csv")]
    for number, texts in ((4, both[::2]), (6, both[1::2])):
        assert [each.text for each in read("form-repeated-header.csv", text_column=str(number))] == texts


def test_mac_roman_keeps_its_quotation_marks():
    assert read("mac-roman.csv")[0].text.startswith("I don\u2019t think \u201cit\u201d works \u2014 café.")


def test_an_anonymous_student_stays_anonymous():
    [document] = read("canvas-anonymous.zip")
    assert document.author == "anon aB3xZ"
    assert document.text.split() == ESSAY[:55]
