import pytest

from lusr_core.classroom.masking import MASK, NameMask


@pytest.mark.parametrize(
    ("text", "writer", "expected"),
    [
        ("Will Ash\nI will go. Ash, W.", "Will Ash", "#### ###\nI will go. ###, W."),
        ("ASH, WILL wrote it", "Will Ash", "###, #### wrote it"),
        ("Zo\u00eb O'Neil\nBy Zo\u00eb.", "oneilzoe", "### #'####\nBy ###."),
        ("By Will J. Ash", "ashwill", "By #### #. ###"),
        ("I asked Bo Li about Li Bai.", "Will Ash", "I asked ## ## about Li Bai."),
        ("will ash\nThe end", "Will Ash", "#### ###\nThe end"),
    ],
)
def test_names_are_masked_and_nothing_moves(text, writer, expected):
    assert NameMask([writer, "libo"]).text(text, [writer]) == expected.replace("#", MASK)


def test_a_student_s_number_is_masked_but_not_a_small_one():
    assert NameMask([]).text("Id 40417, page 12", ["40417", "12"]) == f"Id {MASK * 5}, page 12"
