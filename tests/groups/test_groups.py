import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

from lusr_core.groups.search import group_numbers, memberships
from lusr_core.groups.traits import shared_habits, shared_phrases
from lusr_core.writers.baseline import HABITS_FILE, WRITER_BASELINE
from lusr_core.writers.letter_habits import LetterHabits
from tests.overlap.test_overlap import words
from tests.synthetic import ESSAY, write_json_lines
from tests.writers.corpus import essay


@pytest.fixture(scope="module")
def habits():
    return LetterHabits.load(WRITER_BASELINE / HABITS_FILE)


def test_the_largest_group_is_first_and_a_pair_is_none():
    alike = np.zeros((10, 10))
    for members in (slice(0, 3), slice(3, 7), slice(7, 9)):
        alike[members, members] = 3
    assert group_numbers(alike) == [2, 2, 2, 1, 1, 1, 1, None, None, None]


def test_a_likeness_that_chance_gives_among_many_texts_makes_no_group():
    noise = np.triu(np.random.default_rng(0).normal(size=(900, 900)), 1)
    alike = noise + noise.T
    assert not any(group_numbers(alike))
    alike[:6, :6] = 4.5
    assert group_numbers(alike) == [1] * 6 + [None] * 894


def test_a_phrase_that_other_texts_have_too_is_not_shown():
    members = [f"Highly recommend, {name}. Crisp linen." for name in ("Al", "Bo", "Cy")]
    others = ["I highly recommend it."] * 5 + ["Nothing alike."] * 95
    assert shared_phrases(members, others) == ("crisp linen",)


def test_texts_with_shared_phrases_are_grouped_whatever_their_style(habits):
    texts = [f"{words(n, 80)} {words('letter', 40) if n < 4 else words(n + 100, 40)}" for n in range(20)]
    styles = np.random.default_rng(0).normal(size=(20, 64))
    found = memberships(texts, styles, habits)
    assert [each.cluster for each in found] == [1] * 4 + [None] * 16
    assert found[0].phrases and all(phrase in words("letter", 40) for phrase in found[0].phrases)


def test_texts_of_one_style_are_grouped_without_any_shared_phrase():
    styles = np.random.default_rng(0).normal(size=(30, 64))
    styles[:6] += 2 * np.random.default_rng(1).normal(size=64)
    letters = np.random.default_rng(2).normal(size=(30, 4000))
    letters[:6] += 0.5 * np.random.default_rng(3).normal(size=4000)
    habits = SimpleNamespace(encode=lambda texts: letters)
    found = memberships([words(n, 120) for n in range(30)], styles, habits)
    assert [each.cluster for each in found] == [1] * 6 + [None] * 24


def test_a_group_s_traits_are_those_that_the_others_lack():
    members = [f"Of course {name}; we delve deeper." for name in ("Al", "Bo", "Cy")]
    others = ["Of course not.", "Of course it is."]
    assert shared_phrases(members, others) == ("we delve deeper",)
    assert shared_habits(members, others) == ("100% of them use semicolons, against 0% of the others.",)


def test_the_command_gives_a_row_for_every_text_in_order(lusr, tmp_path):
    opening = " ".join(ESSAY.split()[:60])
    texts = [f"{essay(n, 0, 8)} {opening if n in (1, 4, 5) else ''}" for n in range(7)] + ["Too short."]
    write_json_lines(tmp_path / "texts.jsonl", [{"id": n, "text": text} for n, text in enumerate(texts)])
    rows = list(map(json.loads, lusr("cluster", tmp_path / "texts.jsonl", "--json").out.splitlines()))
    assert [row["id"] for row in rows] == list(range(8))
    assert [row["id"] for row in rows if row["cluster"] and row["cluster"] == rows[1]["cluster"]] == [1, 4, 5]
    assert rows[1]["phrases"][0] in re.sub(r"[^\w' ]+", "", opening.lower())
    assert rows[7]["cluster"] is None and "50 words" in rows[7]["reason"]
