"""Ways in which other detectors have failed honest writers, or been dodged."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lusr_core import ZeroShotDetector
from tests.synthetic import ESSAY, prose

OWN, BORROWED = prose("human", 1), prose("machine", 1, 12)
QUOTING = f'{ESSAY} It\'s a well-known "fact" - I think. They say, "{prose("machine", 2, 2)}"'
LOOK_ALIKES = dict(zip("aceopT", "\u0430\u0441\u0435\u03bf\uff50\u03a4", strict=True))
SOME_EXAMPLES = settings(max_examples=15)


@pytest.fixture(scope="module")
def detector(tiny_weights):
    return ZeroShotDetector.from_pretrained(tiny_weights, device="cpu", precision="fp32")


def scores(result):
    return [passage.score for passage in result.passages], result.score, result.verdict


@SOME_EXAMPLES
@given(st.integers(1, 120))
def test_wrapping_moves_no_score(detector, width):
    assert scores(detector.score(textwrap.fill(QUOTING, width, break_long_words=False))) == scores(
        detector.score(QUOTING)
    )


def test_a_word_processor_s_typography_moves_no_score_and_is_not_reported(detector):
    curled = re.sub(r'(?<= )"', "\u201c", QUOTING).replace('"', "\u201d").replace("'", "\u2019")
    result = detector.score("\ufeff" + curled.replace("e ", "e\u00a0").replace(". ", ".  ").replace("i", "i\u00ad"))
    assert scores(result) == scores(detector.score(QUOTING))
    assert (result.hidden_characters, result.look_alike_letters) == (0, 0)


@SOME_EXAMPLES
@given(st.randoms(use_true_random=True), st.floats(0.01, 1))
def test_disguises_move_no_score_and_are_counted(detector, generator, share):
    swapped = [LOOK_ALIKES.get(each, each) if generator.random() < share else each for each in QUOTING]
    disguised = "".join(each + "\u200b" * (generator.random() < share) for each in swapped)
    result = detector.score(disguised)
    assert scores(result) == scores(detector.score(QUOTING))
    assert result.hidden_characters == len(disguised) - len(QUOTING)
    assert result.look_alike_letters == sum(new != old for new, old in zip(swapped, QUOTING, strict=True))


@SOME_EXAMPLES
@given(st.permutations([OWN, ESSAY, "x", prose("machine", 3, 60)]))
def test_a_text_s_place_in_a_batch_moves_no_score(detector, texts):
    assert list(map(scores, detector.score_many(texts))) == [scores(detector.score(text)) for text in texts]


@pytest.mark.parametrize(
    ("text", "prompt", "reason"),
    [
        (f'{OWN} "{BORROWED}"', None, "quotation"),
        (f"{BORROWED}\n{OWN}", BORROWED, "prompt"),
        (f"{OWN}\nReferences\n" + "Abel, R. (2011). A robust framework. Harbour Press. " * 9, None, "references"),
    ],
    ids=lambda value: str(value)[:10],
)
def test_borrowed_words_do_not_count_against_the_writer(detector, text, prompt, reason):
    result = detector.score(text, prompt=prompt)
    assert scores(result) == scores(detector.score(OWN))
    assert ([each.reason for each in result.left_out], result.words) == ([reason], 66)
    assert [result.text[each.start : each.end] for each in result.passages] == [OWN]


def test_quoting_a_whole_generated_essay_dodges_nothing(detector):
    result = detector.score(f"\u201c{BORROWED}\u201d")
    assert (result.verdict, result.score, result.wholly_quoted) == (
        "likely_machine",
        detector.score(BORROWED).score,
        True,
    )


def test_too_little_left_gets_no_verdict_and_shows_why(detector):
    result = detector.score(f"{BORROWED} {prose('human', 1, 4)}", prompt=BORROWED)
    assert (result.verdict, result.left_out[0].words) == ("not_scored", 132)
    assert "44 of the 50 words" in result.reason


def test_a_single_sentence_gets_no_verdict(detector):
    assert detector.score(prose("machine", 1, 1)).verdict == "not_scored"


def test_the_end_of_a_thesis_is_read(detector):
    result = detector.score(f"{prose('human', 1, 800)} {BORROWED}")
    assert (result.words, result.passages[-1].end) == (8932, len(result.text))
    assert result.passages[-1].score == max(passage.score for passage in result.passages)


def test_a_refit_names_generated_references_and_leaves_the_detector_alone(detector):
    before = detector.calibration
    refit = detector.refit([*(prose("human", seed) for seed in range(200, 219)), BORROWED], false_alarm_rate=0.05)
    assert "20" in [each.id for each in refit.suspects]
    assert len(refit.suspects) <= 2
    assert detector.calibration is before
    assert detector.with_calibration(refit.calibration).score(OWN).reference_humans == 20
