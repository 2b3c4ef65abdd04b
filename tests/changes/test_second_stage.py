import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import LusrError, StyleChangeDetector, StyleChanges
from lusr_core.changes.hands import group_hands
from lusr_core.changes.stretch_readers import StretchReaders
from lusr_core.changes.stretches import sides, stretch_features
from lusr_core.models.pool import EncoderPool
from lusr_core.prepared import PreparedDocument
from lusr_core.report.changes import summary_html
from tests.synthetic import prose
from trainers.settings.recipe import read_recipe
from trainers.train import train_recipe

THERE_AND_BACK = f"{prose('human', 900, 9)} {prose('machine', 900, 9)} {prose('human', 901, 9)}"


@pytest.fixture(scope="module")
def weights(tmp_path_factory, tiny_change_weights, corpus):
    run = tmp_path_factory.mktemp("stretches")
    (run / "recipe.toml").write_text(
        f"method = 'stretches'\n[model]\nfirst_stage = '{tiny_change_weights}'\nnetworks = 2\n"
        "[prose]\ntrain = 'twins-validation'\nvalidation = []\n"
        "[documents]\none_author = 50\nmachine_splice = 30\ninsertion = 20\nhand_pairs = 60"
    )
    train_recipe(read_recipe(run / "recipe.toml"), corpus, run, device="cpu")
    detector = StyleChangeDetector.from_pretrained(run / "weights", device="cpu")
    detector.calibrate([prose(label, seed, 12) for seed in range(300, 310) for label in ("human", "machine")], 0.05)
    detector.save_pretrained(run / "weights")
    return run / "weights"


@pytest.fixture(scope="module")
def detector(weights):
    return StyleChangeDetector.from_pretrained(weights, device="cpu")


def test_a_hand_that_returns_is_grouped_with_itself(detector):
    result = detector.detect(THERE_AND_BACK)
    assert (len(result.boundaries), result.hands, result.alike) == (2, (1, 2, 1), [[1, 3]])
    assert "Segments 1 and 3 read alike" in summary_html(result)
    assert json.loads(json.dumps(result.to_dict()))["hands"] == [1, 2, 1]


def test_another_rate_groups_its_own_segments(detector):
    result = detector.detect(THERE_AND_BACK)
    whole = StyleChanges(**vars(result) | {"probabilities": (0.0,) * len(result.probabilities)})
    assert detector.at_rate(whole).hands == (1,)


def test_pan_s_lines_are_read_by_the_head_alone(detector, tiny_change_weights):
    lines = THERE_AND_BACK.replace(". ", ".\n")
    first_stage = StyleChangeDetector.from_pretrained(tiny_change_weights, device="cpu")
    assert detector.detect(lines, pan=True) == first_stage.detect(lines, pan=True)
    assert detector.weights_hash != first_stage.weights_hash


def test_the_encoder_and_head_are_the_whole_model(detector, tmp_path):
    detector.save_pretrained(tmp_path)
    parts = StyleChangeDetector.from_pretrained(tmp_path, device="cpu", precision="fp32")
    rebuilt = StyleChangeDetector(parts.encoder, parts.head, detector.calibration)
    assert rebuilt.detect(THERE_AND_BACK).boundaries == detector.detect(THERE_AND_BACK).boundaries


@pytest.mark.parametrize("text", ["One. Two.", "He was number\n\n1.\n\nSo it goes. So it goes. So it goes."])
def test_odd_sentences_get_probabilities(detector, text):
    result = detector.detect(text)
    assert result.reason is None and all(0 <= each <= 1 for each in result.probabilities)


def test_weights_for_other_readers_are_refused(weights, tmp_path):
    folder = shutil.copytree(weights, tmp_path / "weights")
    config = json.loads((folder / "change.json").read_text())
    config["stretches"]["readers_hash"] = "other"
    (folder / "change.json").write_text(json.dumps(config))
    with pytest.raises(LusrError, match="other letter habits"):
        StyleChangeDetector.from_pretrained(folder, precision="fp32").calibrate([THERE_AND_BACK], 0.5)


def test_the_comparisons_do_not_depend_on_which_side_came_first():
    readers, sentences = StretchReaders(EncoderPool("cpu")), PreparedDocument(THERE_AND_BACK).sentence_texts
    onward, back = (readers.describe(order) for order in (sentences, sentences[::-1]))
    # The n-grams reach across sentences, so they alone change with the order.
    back = type(back)(**vars(back) | {"evidence": onward.evidence[::-1]})
    first, second = (stretch_features(each, readers.habits) for each in (onward, back))
    np.testing.assert_allclose(first, second[::-1], atol=1e-3)


@given(st.lists(st.integers(1, 40), min_size=2, max_size=30), st.integers(1, 100))
def test_a_side_is_the_fewest_sentences_that_hold_its_words(words, reach):
    def fewest(indices):
        enough = (n for n in range(1, len(indices) + 1) if sum(words[at] for at in indices[:n]) >= reach)
        return sorted(indices[: next(enough, None)])

    left, right = (side.toarray() for side in sides(np.array(words), reach))
    for gap in range(len(words) - 1):
        assert list(np.flatnonzero(left[gap])) == fewest(range(gap, -1, -1))
        assert list(np.flatnonzero(right[gap])) == fewest(range(gap + 1, len(words)))


@pytest.mark.parametrize(
    ("pairs", "hands"),
    [
        ([], (1, 2, 3, 4, 5)),
        ([(0, 1), (1, 2)], (1, 2, 3, 4, 5)),
        ([(0, 2), (1, 3)], (1, 2, 1, 2, 3)),
        ([(0, 2), (2, 4)], (1, 2, 1, 3, 4)),
        ([(0, 2), (2, 4), (0, 4)], (1, 2, 1, 3, 1)),
    ],
)
def test_a_hand_s_segments_are_all_alike_and_never_neighbours(pairs, hands):
    alike = -np.ones((5, 5))
    for one, other in pairs:
        alike[one, other] = alike[other, one] = 1
    assert group_hands(alike) == hands
