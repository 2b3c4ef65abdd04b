import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core.prepared import PreparedDocument
from lusr_core.text.markers import MARKERS, has_marker
from lusr_core.text.normalise import normalise
from lusr_core.text.sentences import read_lines
from tests.synthetic import ESSAY


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Gray met Mrs. Lee at 3.30 on Tuesday.", "It cost $4.50, e.g. for tea.", "They left."],
        ['She asked, "Is it done?" and left.', '"It is," he said.', "Nobody agreed."],
        ["The U.S. economy grew by 2.5% in 2019.", "See Fig. 3 and Smith et al. (2020) for more."],
    ],
)
def test_abbreviations_decimals_and_quotations_end_no_sentence(sentences):
    assert PreparedDocument(" ".join(sentences)).sentence_texts == sentences


def test_headings_and_list_items_are_sentences():
    text = "Plan\n\nWe need three things:\n1. flour\n2. two eggs\n- a pan\n\nThen we bake. It is quick."
    expected = ["Plan", "We need three things:", "flour", "two eggs", "a pan", "Then we bake.", "It is quick."]
    assert PreparedDocument(text).sentence_texts == expected


@pytest.mark.parametrize("width", [25, 40, 72])
def test_wrapping_moves_no_boundary(width):
    wrapped = "\n\n".join(textwrap.fill(part, width, break_on_hyphens=False) for part in ESSAY.split("\n\n"))
    assert PreparedDocument(wrapped).sentence_texts == PreparedDocument(ESSAY).sentence_texts


@given(st.text('aB .!\n-1#*"', max_size=80))
def test_the_sentences_hold_the_whole_normalised_text(raw):
    prepared = PreparedDocument(raw)
    text, spans = prepared.text, prepared.sentences
    assert text == normalise(raw)
    assert " ".join(text[start:end] for start, end in spans).split() == text.split()


def test_pan_lines_are_split_on_newlines_alone():
    text, spans = read_lines("One. Two.\r\n\nthree\u2028four\x0c\n")
    assert [text[start:end] for start, end in spans] == ["One. Two.", "", "three\u2028four\x0c"]


@pytest.mark.parametrize(
    ("sentence", "markers"),
    [
        ("I don't. A cat..", []),
        ("Well\u2026 \u201cno\u201d", ["ellipsis", "quotation"]),
        ("It is NOT... so?!", ["ellipsis", "question", "exclamation", "capitals"]),
    ],
)
def test_markers(sentence, markers):
    assert [marker for marker in MARKERS if has_marker(sentence, marker)] == markers
