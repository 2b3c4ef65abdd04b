import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import PreparedDocument
from lusr_core.text.normalise import normalise
from lusr_core.text.own_words import mark_words
from tests.synthetic import prose

BEFORE, AFTER, BORROWED = prose("human", 1), prose("human", 2), prose("machine", 1, 2)
PROMPT = "Should schools teach cooking to every pupil? Give reasons for your answer, and one example."
LISTS = {
    "author and year": "References\n\nAbel, R. (2011). How kettles came to the north. Journal of Pots, 4(2), 10-19.\n"
    "Okoro, T., & Lind, P. (1998). A short history of the shed. Harbour Press.",
    "humanities": 'Works Cited\nAbel, Rita. "How Kettles Came North." Pots Monthly, vol. 4, 2011, pp. 10-19.\n'
    "Okoro, Tom. The Shed. Harbour, 1998.",
    "links": "Sources:\nhttps://example.org/kettles\nhttps://example.org/sheds",
    "no heading": "Abel, R. (2011). How kettles came north. Journal of Pots, 4(2), 10-19.\n"
    "Okoro, T. (1998). The shed. Harbour Press.",
}


def left_out(text, prompt=None):
    normalised = normalise(text)
    found = mark_words(normalised, prompt).own().left_out
    assert all(normalised[each.start : each.end] == each.text for each in found)
    return [(each.reason, " ".join(each.text.split())) for each in found]


@pytest.mark.parametrize("marks", ['""', "\u201c\u201d", "\u2018\u2019", "\u00ab\u00bb"])
def test_a_quotation_is_left_out_and_its_sentence_still_ends(marks):
    own = mark_words(normalise(f"{BEFORE} It told me, {marks[0]}{BORROWED}{marks[1]} {AFTER}")).own()
    assert own.text == f"{BEFORE} It told me. {AFTER}"
    assert [(each.reason, each.words) for each in own.left_out] == [("quotation", 22)]


def test_a_quotation_inside_another_is_part_of_it():
    quotation = f'"{BORROWED} It\'s "the best" and \'the rest\' of it."'
    assert left_out(f"{BEFORE} {quotation} {AFTER}") == [("quotation", quotation)]


@pytest.mark.parametrize(
    "text",
    [
        f'{BEFORE} They call it "the old wet shed" now. {AFTER}',
        f'"{BEFORE} They call it "home" now. {AFTER}',
        f'{BEFORE}" It is 5" wide. {AFTER} It is 9" tall.',
        f"In the '90s we got 'em. {BEFORE} The boys' boat is the dogs' now.",
        f"Sources of heat matter. {BEFORE} In 1998 it sank.",
        f"References to it abound in Abel, 2011, and in Okoro, 1998, p. 4. {BEFORE}",
        f"References\n{BEFORE} It was 1998. {AFTER}",
    ],
)
def test_short_quotes_stray_marks_and_dates_in_prose_stay(text):
    assert left_out(text) == []


def test_an_unclosed_mark_does_not_hide_a_later_quotation():
    assert left_out(f'"{BEFORE} "{BORROWED}" {AFTER}') == [("quotation", f'"{BORROWED}"')]


def test_dialogue_is_a_story_s_own():
    talk = '"Come in," she said. "Why?" "It rains." "Very well," he said.'
    assert left_out(f'{BEFORE} {talk} "{BORROWED}" {AFTER}') == []


@pytest.mark.parametrize("paragraphs", [[f'"{BEFORE} {AFTER}"'], [f'"{BEFORE}"', f'"{AFTER}"']])
def test_quotation_marks_around_a_whole_essay_hide_nothing(paragraphs):
    own = mark_words("\n".join(paragraphs)).own()
    assert (own.text, own.left_out, own.wholly_quoted) == (f"{BEFORE} {AFTER}", (), True)


@pytest.mark.parametrize("style", LISTS)
@pytest.mark.parametrize("appendix", ["", AFTER], ids=["last", "before an appendix"])
def test_a_reference_list_is_left_out_and_nothing_else(style, appendix):
    assert left_out(f"{BEFORE}\n\n{LISTS[style]}\n\n{appendix}") == [("references", " ".join(LISTS[style].split()))]


def test_a_copied_prompt_is_left_out_whatever_its_case_and_punctuation():
    copied = PROMPT.upper().replace(",", "")
    assert left_out(f"{copied}\n{BEFORE} Schools teach cooking badly.", PROMPT) == [("prompt", copied)]
    assert left_out(f"{copied}\n{BEFORE}") == []


def test_a_title_as_the_prompt_is_not_hunted_through_the_essay():
    assert left_out(f"Old sheds\n{BEFORE} I like old sheds a lot.", "Old sheds") == [("prompt", "Old sheds")]


PIECES = [
    *"- * + > # 1. 2. 12. 3) -- \u2014 well-known pre- and so--then so- Fig. ends. say: **a *b c* d** I".split(),  # noqa: SIM905
    *["\n", "\n\n", "\n- ", "\n1. ", "[a b](https://example.org/long-name)", f'"{BORROWED}"', '"', PROMPT],
    *LISTS.values(),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.integers(1, 100))
def test_wrapping_changes_neither_the_words_nor_what_is_left_out(pieces, width):
    text = " ".join([BEFORE, *pieces, AFTER])
    wrapped = "\n".join(textwrap.fill(line.strip(), width, break_long_words=False) for line in text.split("\n"))
    plain, other = (mark_words(normalise(each), PROMPT).own() for each in (text, wrapped))
    assert other.text == plain.text
    assert [(each.reason, each.words) for each in other.left_out] == [
        (each.reason, each.words) for each in plain.left_out
    ]


@given(st.lists(st.sampled_from([*"aA1  .,\"'-\n", "References ", "2011 "]), max_size=200).map("".join))
def test_every_kept_word_has_its_place(raw):
    own = mark_words(normalise(raw), "a a a a").own()
    assert len(own.text.split()) == len(own.spans)


def test_stray_tabs_make_no_table_of_sentences():
    text = "We met\tat the\tpier.\nThe ferry\twas very\tlate.\nNobody\tminded it\tmuch."
    assert PreparedDocument(text).own.text.split() == text.split()
