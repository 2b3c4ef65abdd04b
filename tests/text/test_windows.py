from hypothesis import given
from hypothesis import strategies as st

from lusr_core.text.normalise import normalise
from lusr_core.text.sentences import split_sentences
from lusr_core.text.windows import cut_windows
from tests.synthetic import prose

TOKENS = st.sampled_from(["Dr.", "word", "End.", '"Go.', 'now!"', "3.5", "(a.", "b)", "\n\n", "\u4f60\u3002\u597d"])


def test_abbreviations_and_decimals_do_not_end_a_sentence():
    text = "Dr. Ren\u00e9 paid 3.5 euros.\nWas it enough? Yes!"
    sentences = [text[start:end] for start, end in split_sentences(text)]
    assert sentences == ["Dr. Ren\u00e9 paid 3.5 euros.", "Was it enough?", "Yes!"]


def test_a_long_text_keeps_every_sentence():
    assert len(split_sentences(prose("human", 0, sentences=1000))) == 1000


def test_windows_are_balanced_and_end_with_sentences():
    windows = cut_windows(prose("human", 0, sentences=18))
    assert [window.words for window in windows] == [99, 99]
    assert all(window.text.endswith(".") for window in windows)


def test_text_without_full_stops_is_still_cut():
    assert [window.words for window in cut_windows("on " * 2699 + "on")] == [90] * 30


@given(st.lists(TOKENS | st.text(max_size=5), max_size=200), st.integers(1, 40))
def test_every_word_is_in_exactly_one_window(tokens, target):
    text = normalise(" ".join(tokens))
    windows = cut_windows(text, target)
    assert [word for window in windows for word in window.text.split()] == text.split()
    assert all(text[window.start : window.end].split() == window.text.split() for window in windows)
    assert all(window.words == len(window.text.split()) > 0 for window in windows)
