import pytest
from lxml import html

from lusr_core import Document
from lusr_core.classroom.check import ClassCheck
from lusr_core.examination import Examination, with_overlaps
from lusr_core.prepared import PreparedDocument
from lusr_core.report.class_files import class_page
from lusr_core.report.classroom import class_rows
from tests.overlap.test_template import class_with, words

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo"]


def checked(detector, texts, **options):
    documents = [Document(f"{n}.txt", text, NAMES[n]) for n, text in enumerate(texts)]
    check = ClassCheck(detector, documents, **options)
    list(check.run())
    return check.results


def headings(results):
    return [line.text_content() for line in html.fromstring(class_page(results)).xpath("//summary")]


def test_instructions_that_three_of_ten_leave_in_are_a_template_and_no_pairs(tiny_detector):
    instructions = words("instructions", 60)
    texts = class_with(instructions, range(3), place=0)
    results = checked(tiny_detector, texts)
    assert [(each.result.text, len(each.students)) for each in results.repeated] == [(instructions, 3)]
    assert headings(results) == []
    batch = with_overlaps([Examination(PreparedDocument(text)) for text in texts])
    assert [each.overlap.matches for each in batch] == [()] * 10


@pytest.mark.parametrize(("size", "leave_out_repeated"), [(10, False), (10, True), (6, False)])
def test_five_who_share_a_passage_are_named_as_a_group(tiny_detector, size, leave_out_repeated):
    texts = class_with(words("passage", 130), range(5), size)
    results = checked(tiny_detector, texts, leave_out_repeated=leave_out_repeated)
    assert results.repeated == ()
    assert headings(results) == [
        "A group of 5 texts shares up to 130 words: Ann, 0.txt; Bo, 1.txt; Cy, 2.txt; Di, 3.txt; Ed, 4.txt"
    ]
    assert "1 group of texts shares passages" in class_page(results)
    assert ["shares 130 words" in row["Note"].lower() for row in class_rows(results.entries)] == [
        n < 5 for n in range(size)
    ]
