import json
import random
import string
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core.text.normalise import normalise
from lusr_core.text.screening import reason_not_scored
from tests.synthetic import ESSAY

FRENCH = """Le marché ouvre très tôt le samedi, et les habitants du village viennent y acheter des légumes, du fromage
et du pain. Ma voisine préfère arriver avant la foule, parce qu'elle aime discuter avec les producteurs. Ensuite, elle
prend un café sur la place et regarde les enfants qui jouent près de la fontaine jusqu'à midi."""
CODE = "\n".join(f"for item in rows_{n}: total[{n}] = total.get(item, 0) + 1  # add it to the sum" for n in range(12))
LETTERS = random.Random(0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n\u200b", "empty"),
        (" ".join(ESSAY.split()[:49]), "49 of the 50 words"),
        (FRENCH, "'fr'"),
        ("今天的天气很好，我们一起去公园散步。" * 10, "English"),  # noqa: RUF001
        (CODE, "prose"),
        (Path(json.__file__).with_name("scanner.py").read_text(), "prose"),
        (" ".join(str(n * 37) for n in range(200)), "prose"),
        ("- " * 30 + "? ! " * 60, "prose"),
        (" ".join("".join(LETTERS.choices(string.ascii_lowercase, k=6)) for _ in range(90)), ""),
        ("I will not talk in class when the teacher is away. " * 30, "repeats"),
    ],
    ids=lambda value: value[:12],
)
def test_unsuitable_text_gets_its_reason(text, cause):
    assert cause in reason_not_scored(normalise(text))


def test_prose_with_formulas_is_scored():
    sentences = ESSAY.split(". ")[:5]
    assert reason_not_scored(r" for $x_{ij} = \sum_k a^{k}$ in $\mathbb{R}^n$. ".join(sentences)) is None


def test_fifty_words_are_enough():
    assert reason_not_scored(" ".join(ESSAY.split()[:50])) is None


@given(st.lists(st.text(max_size=6), max_size=40))
def test_any_text_is_screened_without_an_error(tokens):
    assert isinstance(reason_not_scored(normalise(" ".join(tokens)), min_words=1), str | None)
