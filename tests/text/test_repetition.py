import random

import pytest

from lusr_core.text.own_words import own_words
from lusr_core.text.repetition import find_repetition


def words(seed, count):
    generator = random.Random(seed)
    return " ".join(f"w{generator.randrange(10**6)}" for _ in range(count))


PROMPT, BOUGHT = words("prompt", 30), words("bought", 200)
ANSWERS = [words(seed, 100) for seed in range(12)]


def kept(texts, writers=None):
    template = find_repetition(texts, writers or range(len(texts))).template
    return [own_words(text, repeated=template).text for text in texts]


@pytest.mark.parametrize("holders", [3, 12])
def test_a_prompt_is_left_out_whatever_its_case_and_place(holders):
    texts = [f"{PROMPT.upper()}! {ANSWERS[0]}", *(f"{answer} {PROMPT}" for answer in ANSWERS[1:holders])]
    assert [text.rstrip("!") for text in kept(texts + ANSWERS[holders:])] == ANSWERS


def test_a_long_template_is_left_out_around_short_answers_and_from_a_blank():
    answers = [words(seed, 20) for seed in range(5)]
    assert kept([f"{BOUGHT} {answer} {PROMPT}" for answer in answers] + [f"{BOUGHT} {PROMPT}"]) == [*answers, ""]


def reworded(seed):
    return " ".join(f"x{seed}y{n}" if n % 25 == 3 * seed else word for n, word in enumerate(BOUGHT.split()))


@pytest.mark.parametrize(
    ("copies", "honest"),
    [
        ([BOUGHT] * 4, 8),
        ([BOUGHT] * 4, 0),
        ([f"{words(f'name {n}', 3)} {BOUGHT}" for n in range(9)], 2),
        ([f"{words(f'opening {n}', 60)} {BOUGHT}" for n in range(4)], 8),
        ([reworded(n) for n in range(5)], 1),
    ],
    ids=["some", "all", "most, named", "new openings", "reworded"],
)
def test_an_essay_that_several_hand_in_is_kept_and_noted(copies, honest):
    texts = copies + ANSWERS[:honest]
    assert kept(texts) == texts
    assert find_repetition(texts, range(len(texts))).copied == (True,) * len(copies) + (False,) * honest


def test_copies_lose_the_prompt_and_keep_the_essay():
    essays = [BOUGHT] * 4 + ANSWERS[:6]
    assert kept([f"{PROMPT} {essay}" for essay in essays]) == essays


def test_one_writer_s_attempts_and_two_writers_make_no_template():
    texts = [f"{PROMPT} {answer}" for answer in ANSWERS[:4]]
    assert kept(texts, ["a", "a", "a", "b"]) == texts
    assert find_repetition([BOUGHT] * 2, ["a", "a"]).copied == (False, False)


def test_answers_keep_the_opening_and_closing_words_that_they_share():
    answers = [f"I think {answer} at all." for answer in ANSWERS[:4]]
    assert kept([f"{PROMPT}? {answer} {BOUGHT}." for answer in answers]) == answers


def test_what_is_left_out_keeps_its_place():
    texts = [f"{answer} {PROMPT}" for answer in ANSWERS[:3]]
    (span,) = own_words(texts[0], repeated=find_repetition(texts, "abc").template).left_out
    assert (span.start, span.text, span.words, span.reason) == (len(ANSWERS[0]) + 1, PROMPT, 30, "repeated")
