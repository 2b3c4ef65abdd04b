import random
from itertools import islice, product

from trainers.data.subjects import SubjectSwapper, UncommonWordSwapper, subject_words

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


def test_only_uncommon_words_of_several_texts_are_swapped_and_at_the_share_asked():
    common = " ".join("".join(letters) for letters in islice(product("bcdfghj", repeat=3), 300))
    texts = [f"{common} kettle", f"{common} kettle bottle", f"{common} bottle speling"]
    swapped = [
        UncommonWordSwapper(texts, 0.5).swap("The Kettle, bcd speling!", random.Random(seed)) for seed in range(400)
    ]
    assert set(swapped) == {"The Kettle, bcd speling!", "The Bottle, bcd speling!"}
    # Half are drawn again, and half of those get the other word.
    assert 70 < swapped.count("The Bottle, bcd speling!") < 130
