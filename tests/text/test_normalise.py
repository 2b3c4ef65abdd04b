import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core.text.normalise import normalise
from tests.synthetic import ESSAY


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("\u201cIt\u2019s \ufb01ne,\u201d", '"It\'s fine,"'),
        ("  one\u00a0two\t three \r\n\r\n\r\nFour. ", "one two three\nFour."),
        ("\ufeffco\u00adop\u200beration", "cooperation"),
        ("cafe\u0301", "caf\u00e9"),
        ("# Title\nthe **bold** and *slanted* [link](https://example.org).", "Title\nthe bold and slanted link."),
        ("Needs:\n- eggs\n- milk\n\n---\n1. First.\n2. Second.", "Needs:\neggs\nmilk\nFirst.\nSecond."),
        ("A line that was\nwrapped by hand.\nA new one.", "A line that was wrapped by hand.\nA new one."),
    ],
)
def test_formatting_is_removed(raw, expected):
    assert normalise(raw) == expected


@pytest.mark.parametrize("text", ["Wait\u2026 x\u00b2 \u2014 no -- yes!!", "2 * 3 * 4 and snake_case_name", "word , i"])
def test_style_is_kept(text):
    assert normalise(text) == text


@pytest.mark.parametrize("width", [20, 45, 72])
def test_wrapping_changes_no_word(width):
    wrapped = textwrap.fill(ESSAY, width, break_on_hyphens=False)
    assert normalise(wrapped).split() == ESSAY.split()


@given(st.text(st.characters() | st.sampled_from("*_#\n -\ud800")))
def test_words_are_separated_by_one_space_or_newline(text):
    result = normalise(text)
    assert result.replace("\n", " ") == " ".join(result.split())
    result.encode()
