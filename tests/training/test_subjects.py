import random

from lusr_core.training.subjects import SubjectSwapper, subject_words

COFFEE = [["People like coffee.", "Coffee is brewing."]] * 30
TOFFEE = [["People like toffee.", "It is cooling."]] * 30


def test_a_subject_is_what_one_request_shares_and_the_others_lack():
    assert subject_words([COFFEE, TOFFEE]) == [{"coffee", "brewing"}, {"toffee", "cooling"}]


def test_a_request_with_few_texts_has_no_subject():
    assert subject_words([COFFEE[:29], TOFFEE]) == [set(), {"toffee", "cooling"}]


def test_a_subject_word_is_swapped_throughout_for_one_with_its_ending():
    swapper = SubjectSwapper({"toffee", "cooling"})
    swapped = swapper.swap(COFFEE[0], {"coffee", "brewing"}, random.Random(0))
    assert swapped == ["People like toffee.", "Toffee is cooling."]
