import random

import pytest

from lusr_core.accounts.campaigns import habits, search
from lusr_core.accounts.campaigns.search import find_campaigns
from lusr_core.documents import Document
from lusr_core.text.function_words import FUNCTION_WORDS
from tests.overlap.test_overlap import words

MESSAGE = words("message", 30)


def campaigns(*posts):
    return find_campaigns(Document(n, text, account) for n, (account, text) in enumerate(posts))


def strangers(count):
    return [(f"stranger {n}", words(n, 30)) for n in range(count)]


def prose(seed):
    """Twelve sentences, with no habit and no passage of anyone else's."""
    draw = random.Random(seed)
    pairs = [f"{draw.choice(sorted(FUNCTION_WORDS))} {word}" for word in words(seed, 72).split()]
    return " ".join(" ".join(pairs[start : start + 6]) + "." for start in range(0, 72, 6))


def changed(place):
    return " ".join("other" if n == place else word for n, word in enumerate(MESSAGE.split()))


def test_accounts_with_one_message_are_linked_and_each_link_shows_both_wordings():
    found = campaigns(("a", MESSAGE), ("b", MESSAGE.title() + "!"), ("c", changed(15)), *strangers(5))
    assert found.numbers == {"a": 1, "b": 1, "c": 1}
    copy, reworded = found.campaigns[0].links
    assert (copy.account, copy.other, copy.words) == ("a", "b", 30)
    assert (reworded.other, reworded.words, reworded.passages) == ("c", 29, (MESSAGE, changed(15)))


def test_a_pair_needs_two_passages():
    once = [("a", MESSAGE), ("b", MESSAGE), ("b", MESSAGE), ("b", changed(3))]
    assert campaigns(*once).numbers == {}
    assert campaigns(*once, ("a", words(1, 20)), ("b", words(1, 20))).numbers == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    "post",
    ["Great product, fast delivery, would buy again.", f"RT @news: {MESSAGE}", "ha " * 20, f"> {MESSAGE}\n\nOWN"],
)
def test_stock_phrases_reposts_and_quotations_link_no_one(post):
    assert campaigns(*((name, post.replace("OWN", words(name, 40))) for name in "abcd")).numbers == {}


def test_a_platform_s_footer_links_no_one_but_a_form_letter_does():
    assert campaigns(*((name, f"{text}. {MESSAGE}") for name, text in strangers(30))).numbers == {}
    found = campaigns(*((name, changed(n)) for n, (name, _) in enumerate(strangers(30))))
    assert [(len(each.accounts), len(each.links)) for each in found.campaigns] == [(30, 29)]


def test_posts_without_an_account_and_an_empty_corpus_give_no_campaign():
    assert campaigns(*[(None, MESSAGE), ("[deleted]", MESSAGE)] * 3).accounts == campaigns().accounts == 0


def test_the_texts_without_room_are_counted(monkeypatch):
    monkeypatch.setattr(search, "MOST_WORDS", 60)
    assert campaigns(*strangers(5)).unread == 3


@pytest.mark.parametrize("shortlist", [1500, 12])
def test_accounts_with_one_set_of_habits_are_linked_whatever_their_subjects(monkeypatch, shortlist):
    monkeypatch.setattr(habits, "_NEAREST", shortlist)
    monkeypatch.setattr(habits, "_ORDINARY", 40)
    texts = [prose(writer) for writer in range(80)]
    hand = [10, 33, 41, 57, 78]
    for n in hand:
        ends = random.Random(n).choices(["; indeed!", " -- truly!", " (you'd think)!"], k=12)
        texts[n] = texts[n].replace(".", "{}").format(*ends)
    (found,) = campaigns(*((str(n), text) for n, text in enumerate(texts))).campaigns
    assert found.accounts == tuple(map(str, hand))
    assert len(found.links) == 4 and all(link.likeness > 2.6 for link in found.links)
    assert "100% of them use exclamation marks, against 0% of the others." in found.habits
