import pytest

from lusr_core.text.characters import count_hidden, count_look_alikes
from lusr_core.text.normalise import normalise

A, E, O, P, C = "\u0430\u0435\u043e\u0440\u0441"  # noqa: E741
PEACE, WASP, WORD = "\u043c\u0438\u0440", "\u043e\u0441\u0430", "\u03bb\u03cc\u03b3\u03bf\u03c2"


@pytest.mark.parametrize(
    ("disguised", "plain", "count"),
    [
        (f"It w{A}s {A} {C}{O}{P}.", "It was a cop.", 5),
        (f"It was {A} dog.", "It was a dog.", 1),
        ("\u03a4he d\u03bfg c\u03b1n b\u03b1rk \u03b1t \u03b1 cat", "The dog can bark at a cat", 6),
        ("\u0391 dog and \u0399 ran.", "A dog and I ran.", 2),
        ("\uff37ide\uff0c \uff54\uff4f\uff4f", "Wide, too", 4),
        ("\U0001d5c9\U0001d5c5ain", "plain", 2),
        (f"th\u200b{E} word {PEACE}", f"the word {PEACE}", 1),
        (f"caf{E}\u0301", "caf\u00e9", 1),
    ],
)
def test_look_alikes_are_restored_and_counted(disguised, plain, count):
    assert (normalise(disguised), count_look_alikes(disguised)) == (plain, count)


@pytest.mark.parametrize(
    "text",
    [
        f"Tolstoy wrote {PEACE}, {A} {PEACE} in Russian.",
        f"The Russian for wasp is {WASP}.",
        f"The Greek {WORD} and \u03bf {WORD}.",
        "With \u03b1 = 0.05, TNF\u03b1, NF-\u03baB, I\u03baB, 5 \u03bcm, \u0394x, h\u03bd and \u03c1gh.",
        "Let \U0001d465 be the na\u00efve estimate.",
        "He wrote \u4f60\u597d\uff0c\u670b\u53cb on it.",
    ],
)
def test_real_words_and_symbols_stay(text):
    assert (normalise(text), count_look_alikes(text)) == (text, 0)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("a\u200bb \u200dc\u2060\u2060 d\ufeffe f\U000e0041", 6),
        ("\ufeffA type\u00adset " + "hy\u00adphen " * 300, 0),
        ("Joined.\n\ufeffFiles.", 0),
        ("A family \U0001f468\u200d\U0001f469\u200d\U0001f467 \u2764\ufe0f", 0),
        ("Persian \u0645\u06cc\u200c\u0631\u0648\u0645", 0),
    ],
)
def test_only_unexplained_invisible_characters_are_counted(text, count):
    assert count_hidden(text) == count


def test_a_soft_hyphen_at_a_line_s_end_joins_its_word():
    assert normalise("type\u00ad\nset") == "typeset"
