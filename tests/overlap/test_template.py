import random

import pytest

from lusr_core.overlap.search import find_overlaps
from lusr_core.overlap.template import find_repetition
from lusr_core.prepared import prepare
from lusr_core.report.overlaps import shared_pairs, sharings


def words(seed, count):
    generator = random.Random(seed)
    return " ".join(f"w{generator.randrange(10**6)}" for _ in range(count))


PROMPT, BOUGHT = words("prompt", 30), words("bought", 200)
ANSWERS = [words(seed, 100) for seed in range(12)]


def own_words(texts, writers=None):
    return [each.own for each in prepare(texts, repeated=find_repetition(prepare(texts), writers).template)]


def kept(texts, writers=None):
    return [own.text for own in own_words(texts, writers)]


def named(texts, **options):
    """The places of the texts in each pair or group."""
    return [{int(name) - 1 for name in each.names} for each in sharings(shared_pairs(find_overlaps(texts, **options)))]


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
    assert named(texts) == [set(range(len(copies)))]


def test_copies_lose_the_prompt_and_keep_the_essay():
    essays = [BOUGHT] * 4 + ANSWERS[:6]
    assert kept([f"{PROMPT} {essay}" for essay in essays]) == essays


def test_one_writer_s_attempts_and_two_writers_make_no_template():
    texts = [f"{PROMPT} {answer}" for answer in ANSWERS[:4]]
    assert kept(texts, ["a", "a", "a", "b"]) == texts


def test_answers_keep_the_opening_and_closing_words_that_they_share():
    answers = [f"I think {answer} at all." for answer in ANSWERS[:4]]
    assert kept([f"{PROMPT}? {answer} {BOUGHT}." for answer in answers]) == answers


def test_what_is_left_out_keeps_its_place():
    texts = [f"{answer} {PROMPT}" for answer in ANSWERS[:3]]
    (span,) = own_words(texts)[0].left_out
    assert (span.start, span.text, span.words, span.reason) == (len(ANSWERS[0]) + 1, PROMPT, 30, "repeated")


DIRECTIONS = " ".join(f"Explain {words(f'task {n}', 14)}." for n in range(8))
LONG = [[words(f"{half} {seed}", 90) for half in "ab"] for seed in range(12)]


def class_with(passage, holders, size=10, place=1):
    parts = ([*LONG[n][:place], *[passage] * (n in holders), *LONG[n][place:]] for n in range(size))
    return ["\n\n".join(own) for own in parts]


@pytest.mark.parametrize(
    ("passage", "holders", "place", "is_a_template"),
    [
        (words("instructions", 60), 3, 0, True),
        (words("instructions", 60), 3, 2, True),
        (DIRECTIONS, 3, 1, True),
        (words("passage", 130), 7, 1, True),
        (words("passage", 60), 3, 1, False),
        (words("passage", 130), 5, 0, False),
        (words("passage", 130), 6, 1, False),
        (DIRECTIONS, 2, 0, False),
    ],
    ids=["at the top", "at the foot", "a task", "most have it", "inside", "long", "six", "two"],
)
def test_a_passage_is_either_a_template_or_named_as_shared(passage, holders, place, is_a_template):
    texts = class_with(passage, range(holders), place=place)
    left_out = [[span.text for span in own.left_out] for own in own_words(texts)]
    assert left_out == [[passage] if is_a_template and n < holders else [] for n in range(10)]
    assert named(texts) == ([] if is_a_template else [set(range(holders))])
    assert named(texts, finds_template=False) == [set(range(holders))]


def test_a_long_reading_above_many_answers_is_a_template():
    texts = [f"{words('reading', 130) * (n < 8)}\n\n{words(n, 200)}" for n in range(20)]
    assert kept(texts) == [words(n, 200) for n in range(20)]


def test_two_of_a_group_who_share_much_more_are_a_pair_too():
    texts = class_with(words("passage", 60), range(4))
    assert named([*texts, texts[0]]) == [{0, 10}, {0, 1, 2, 3, 10}]


QUESTIONS = ["What is your topic?", "Why does it matter?", "Give one example.", f"Describe {words('long', 50)}."]


def answers(seed, length):
    return [f"{words(f'{seed} {n}', length).capitalize()}." for n in range(len(QUESTIONS))]


def worksheet(own):
    return "\n\n".join(f"{question}\n\n{answer}" for question, answer in zip(QUESTIONS, own, strict=True))


@pytest.mark.parametrize("length", [5, 20])
def test_a_worksheet_s_short_questions_are_left_out_and_pair_no_one(length):
    texts = [worksheet(answers(seed, length)) for seed in range(6)]
    assert kept(texts) == [" ".join(answers(seed, length)) for seed in range(6)]
    assert named(texts) == []


@pytest.mark.parametrize("copiers", [2, 3])
def test_a_worksheet_s_short_answers_are_compared_together(copiers):
    assert named([worksheet(answers(max(0, n - copiers + 1), 10)) for n in range(8)]) == [set(range(copiers))]
