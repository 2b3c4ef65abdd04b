"""The statistics, on simulated writers whose truth is known."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from lusr_core.accounts.posts import Post, repeat_groups, sketch
from lusr_core.accounts.share import estimate_shares
from lusr_core.accounts.verdicts import judge_accounts
from lusr_core.errors import CalibrationError, InputError
from trainers.methods.account_calibration import Drawn, fit_calibration

PERSON, MODEL = 1, 5
NUMBERS = count()


def writer(random, name, posts, lean=0.0, words=40, spread=PERSON):
    """At 40 words, a quarter of a human post's variance is its writer's."""
    scores = lean + random.normal(0, spread) + random.normal(0, (3 * 40 / words) ** 0.5, posts)
    return [Post(n, name, None, score, words, sketch=(n,), model="m") for score, n in zip(scores, NUMBERS)]  # noqa: B905


def crowd(random, texts, lean=0.0):
    return [replace(post, author=None) for _ in range(texts) for post in writer(random, "", 1, lean)]


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture(scope="module")
def calibration():
    random, accounts, posts = np.random.default_rng(0), [], {}
    for number in range(1600):
        is_machine, source = number % 8 == 0, number % 5
        lean = MODEL + source - 2 if is_machine else 0.3 * (source - 2)
        own = writer(random, "", 10, lean, (3, 8, 20, 40, 40, 100, 250)[number % 7], 0.9)
        posts |= {str(post.id): post for post in own}
        accounts.append(Drawn(f"{source}{is_machine}", is_machine, [str(post.id) for post in own]))
    return fit_calibration(accounts, posts, "m")


def test_the_fit_finds_how_much_one_writers_posts_share(calibration):
    scale = calibration.by_score.scale
    assert scale.information == pytest.approx(1 / 3, rel=0.35)
    assert scale.growth == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("posts", [1, 3, 30, 100])
def test_people_are_flagged_at_the_rate_however_much_they_post(calibration, random, posts):
    corpus = [post for name in range(600) for post in writer(random, str(name), posts)]
    found = judge_accounts(corpus, calibration, false_alarm_rate=0.05)
    assert found.expected_by_chance == 30
    assert 12 <= found.flagged <= 45  # taken as independent, 30 posts would flag 3 people in 10


def test_many_very_short_posts_add_up(calibration, random):
    found = judge_accounts(writer(random, "bot", 40, MODEL, words=10, spread=0), calibration).accounts[0]
    assert (found.verdict, found.texts, found.words) == ("likely_machine", 40, 400)


def test_a_repeated_post_counts_once(calibration, random):
    post = replace(writer(random, "a", 1)[0], score=3.5)
    once, often = (judge_accounts([post] * times, calibration).accounts[0] for times in (1, 30))
    assert (often.score, often.texts, often.repeats, often.verdict.is_flag) == (once.score, 1, 29, False)


def test_one_extreme_post_does_not_flag_an_account(calibration, random):
    posts = writer(random, "a", 10, spread=0)
    assert not judge_accounts([replace(posts[0], score=1e6), *posts[1:]], calibration).flagged


@pytest.mark.parametrize("order", ["oldest first", "newest first", "shuffled"])
def test_an_account_that_turned_to_a_model_is_mixed(calibration, random, order):
    later = [replace(post, score=8) for post in writer(random, "a", 6)]
    posts = [*(replace(post, score=post.score / 2) for post in writer(random, "a", 20, spread=0)), *later]
    places = {"oldest first": range(26), "newest first": range(25, -1, -1), "shuffled": random.permutation(26)}[order]
    found = judge_accounts([posts[place] for place in places], calibration).accounts[0]
    assert (found.verdict, sorted(found.marked)) == ("mixed", [post.id for post in later])


def test_dates_reveal_a_faint_turn(calibration, random):
    scores = [*([-2, 2, 0, -1, 1] * 5), *[4.2] * 5]
    posts = [
        replace(post, score=score, fields={"day": f"2024-01-{day:02}"})
        for day, post, score in zip(range(1, 31), writer(random, "a", 30), scores, strict=True)
    ]
    shuffled = [posts[place] for place in random.permutation(30)]
    assert not judge_accounts(shuffled, calibration).flagged
    assert judge_accounts(shuffled, calibration, date_column="Day").accounts[0].marked == tuple(
        p.id for p in posts[25:]
    )


def test_a_false_discovery_rate_drops_the_flags_that_chance_gives(calibration, random):
    corpus = [post for name in range(2000) for post in writer(random, str(name), 4)]
    corpus += [post for name in range(10) for post in writer(random, f"bot{name}", 20, 8)]
    usual, strict = (judge_accounts(corpus, calibration, false_discovery_rate=rate) for rate in (None, 0.1))
    assert usual.flagged >= 18
    assert 10 <= strict.flagged <= 13
    assert all(each.author.startswith("bot") for each in strict.accounts[:9])
    assert all(each.verdict.is_flag == (each.score > each.threshold) for each in strict.accounts)


def test_a_reference_spares_a_genre_that_reads_like_a_model(calibration, random):
    corpus = [post for name in range(100) for post in writer(random, str(name), 10, 2.5)]
    assert judge_accounts(corpus, calibration).flagged > 25
    assert judge_accounts(corpus, calibration, reference=crowd(random, 300, 2.5)).flagged <= 4


def test_stand_ins_for_a_name_make_no_account(calibration, random):
    posts = [*writer(random, "[deleted]", 3), *writer(random, "Anonymous", 2), *writer(random, "a", 1, words=4)]
    found = judge_accounts([*posts, Post(0, "b", "It is empty.")], calibration)
    assert (found.without_author, found.judged) == (5, 0)
    assert [each.reason for each in found.accounts] == [
        "Its texts have 4 of the 10 words needed in all.",
        "It is empty.",
    ]


def test_other_weights_scores_are_refused(calibration, random):
    with pytest.raises(CalibrationError, match="scored by other weights"):
        estimate_shares([replace(crowd(random, 1)[0], model="other")], calibration)
    with pytest.raises(CalibrationError, match=r"accounts\.sh"):
        calibration.check("other")


@pytest.mark.parametrize("generated", [0, 100, 500, 1000])
def test_the_interval_holds_the_share_of_writers_and_a_model_unlike_the_known_ones(calibration, random, generated):
    corpus = [*crowd(random, 1000 - generated, 0.4), *crowd(random, generated, 4.5)]
    (found,) = estimate_shares(corpus, calibration)
    assert found.low <= generated / 1000 <= found.high
    assert found.share == pytest.approx(generated / 1000, abs=0.1)


def test_a_reference_narrows_the_interval_and_copies_do_not(calibration, random):
    corpus = [*crowd(random, 150), *crowd(random, 50, 4)]
    alone, copied, referred = (
        estimate_shares(posts, calibration, reference=known)[0]
        for posts, known in ((corpus, []), (corpus * 10, []), (corpus, crowd(random, 1000)))
    )
    assert referred.high - referred.low < alone.high - alone.low == pytest.approx(copied.high - copied.low, abs=0.03)
    with pytest.raises(InputError, match="has 5 of the 20"):
        estimate_shares(corpus, calibration, reference=corpus[:5])


@pytest.mark.parametrize(
    ("column", "cells", "values"),
    [
        ("on", ["2024-03-31", "2023-12-01T10:00:00Z", "2024-03-02", ""], {"2023-12": 1, "2024-03": 2, "": 1}),
        ("created", ["1704100000"], {"2024-01": 1}),
        ("postcode", ["45000", "9", "45001"], {"9": 1, "45000": 1, "45001": 1}),
    ],
)
def test_a_column_splits_by_value_or_by_month(calibration, random, column, cells, values):
    posts = [replace(crowd(random, 1)[0], fields={column: cell}) for cell in cells]
    assert [(each.value, each.texts) for each in estimate_shares(posts, calibration, column)] == list(values.items())


def test_a_link_a_mention_or_one_word_makes_no_new_post():
    text = (
        "I walked to the harbour this morning and watched the ferries leave, one after another, until the rain came on"
    )
    texts = [text, f"@bo {text.upper()}! https://example.org/7", f"{text} again", "I walked home."]
    assert repeat_groups(Post(0, sketch=sketch(each)) for each in texts) == [0, 0, 0, 3]
