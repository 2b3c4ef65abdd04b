import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import Document, LusrError, StyleChangeDetector
from lusr_core.changes.calibration import ChangeCalibration
from lusr_core.changes.detector import mark_peaks
from lusr_core.changes.head import overlapping_windows
from lusr_core.changes.sentence_features import read_sentences
from lusr_core.prepared import PreparedDocument
from tests.synthetic import prose

SPLICED = f"{prose('human', 900, 7)} {prose('machine', 900, 6)}"


@pytest.fixture(scope="module")
def detector(tiny_change_weights):
    return StyleChangeDetector.from_pretrained(tiny_change_weights, device="cpu", precision="fp32")


def test_a_change_is_marked_where_it_is(detector):
    result = detector.detect(SPLICED)
    assert result.boundaries == [7]
    assert [result.text_of(segment) for segment in result.segments] == [
        prose("human", 900, 7),
        prose("machine", 900, 6),
    ]
    assert len(result.probabilities) == len(result.changes) == 12


def test_a_change_deep_in_a_long_document_is_found(detector):
    assert 130 in detector.detect(f"{prose('human', 901, 130)} {prose('machine', 901, 70)}").boundaries


def test_line_breaks_do_not_move_the_probabilities(detector):
    assert detector.detect(SPLICED.replace(". ", ".\n\n", 3)).probabilities == detector.detect(SPLICED).probabilities


def test_a_window_owes_nothing_to_the_longer_ones_in_its_batch(detector):
    short, long = (
        read_sentences(detector.encoder, PreparedDocument(text).sentence_texts)
        for text in (SPLICED, prose("human", 1, 30))
    )
    torch.testing.assert_close(detector.head.read([long, short], False)[1], detector.head.read([short], False)[0])


def test_each_text_gets_a_row_and_a_plain_reason(detector):
    texts = ["", "Only one sentence.", "Это первое. Это второе.", Document("bad", reason="Unreadable."), "One. Two."]
    results = list(detector.detect_many(texts))
    for result, cause in zip(results, ["empty", "one sentence", "English", "Unreadable"], strict=False):
        assert cause in result.reason
        assert result.probabilities == result.changes == ()
    assert (results[-1].reason, len(results[-1].probabilities)) == (None, 1)


def test_a_higher_rate_only_adds_boundaries_and_runs_no_model(detector, monkeypatch):
    result = detector.detect(SPLICED)
    monkeypatch.setattr(detector.encoder, "read_ids", None)
    monkeypatch.setattr(detector.head, "read", None)
    eager = detector.at_rate(result, 0.5)
    assert eager.threshold < result.threshold
    assert set(eager.boundaries) >= set(result.boundaries)
    with pytest.raises(LusrError, match="at least 999"):
        detector.at_rate(result, 0.001)


def test_near_peaks_are_one_boundary():
    assert mark_peaks([0.7, 0.9, 0.8, 0.7, 0.6, 0.1, 0.1, 0.5], 0.5) == (0, 1, 0, 0, 1, 0, 0, 0)


@given(st.integers(0, 400))
def test_windows_keep_every_gap_once_with_context_on_both_sides(sentences):
    kept = []
    for read, own in overlapping_windows(sentences):
        window = range(sentences)[read]
        assert len(window) == min(sentences, 48)
        for gap in window[:-1][own]:
            assert min(gap + 1, 12) <= gap + 1 - window[0] and min(sentences - gap - 1, 12) <= window[-1] - gap
            kept.append(gap)
    assert kept == list(range(sentences - 1))


@pytest.mark.parametrize("gaps", [10, 100, 1000])
def test_long_honest_documents_get_boundaries_at_the_rate_of_short_ones(gaps):
    """One fixed threshold would flag nearly every document of 1,000 gaps."""
    generator = np.random.default_rng(0)
    references = [generator.logistic(-4, 0.6, generator.integers(10, 40)) for _ in range(3000)]
    threshold = ChangeCalibration.fit("", {"all": references}, 0.05).threshold(gaps, 0.05)
    highest = 1 / (1 + np.exp(-generator.logistic(-4, 0.6, (2000, gaps)).max(axis=1)))
    assert 0.03 < (highest > threshold).mean() < 0.07


def test_many_easy_documents_do_not_lower_the_threshold_for_a_few_hard_ones():
    """One threshold for all 2,100 would give a boundary to about two in five of the hard ones."""
    generator = np.random.default_rng(0)
    easy, hard = generator.logistic(-6, 0.6, (2000, 20)), generator.logistic(-2, 0.6, (100, 20))
    highest = 1 / (1 + np.exp(-generator.logistic(-2, 0.6, (2000, 20)).max(axis=1)))
    apart, together = (
        (highest > ChangeCalibration.fit("", populations, 0.02).threshold(20, 0.02)).mean()
        for populations in ({"easy": easy, "hard": hard}, {"all": [*easy, *hard]})
    )
    assert apart < 0.05 < 0.3 < together


def test_long_references_raise_the_thresholds_of_long_texts_alone():
    generator = np.random.default_rng(0)
    short = {"all": generator.logistic(-4, 0.6, (500, 20))}
    plain, raised, kept = (
        ChangeCalibration.fit("", short, 0.05, list(long))
        for long in ([], generator.logistic(-1, 0.6, (500, 100)), generator.logistic(-9, 0.6, (500, 100)))
    )
    highest = 1 / (1 + np.exp(-generator.logistic(-1, 0.6, (2000, 100)).max(axis=1)))
    assert 0.03 < (highest > raised.threshold(100, 0.05)).mean() < 0.07
    assert raised.threshold(30, 0.05) == plain.threshold(30, 0.05)
    assert kept.threshold(100, 0.05) == plain.threshold(100, 0.05)


def test_calibrating_keeps_the_populations_of_the_texts(detector):
    populations = {
        label: [prose(label, seed) for seed in range(count)] for label, count in (("human", 2), ("machine", 3))
    }
    calibration = StyleChangeDetector(detector.encoder, detector.head).calibrate(populations, 0.25)
    assert {name: len(peaks) for name, peaks in calibration.populations.items()} == {"human": 2, "machine": 3}


@pytest.mark.parametrize("part", ["encoder", "head"])
def test_an_edited_part_needs_a_new_calibration(tiny_change_weights, part):
    with pytest.raises(LusrError, match='precision="fp32"'):
        getattr(StyleChangeDetector.from_pretrained(tiny_change_weights, device="cpu"), part)
    used = StyleChangeDetector.from_pretrained(tiny_change_weights, device="cpu", precision="fp32")
    used.detect(SPLICED)
    next(getattr(used, part).parameters()).data.add_(0.1)
    with pytest.raises(LusrError, match="must be refitted"):
        used.detect(SPLICED)


def test_other_weights_and_their_calibration_are_refused(tiny_change_weights, tiny_weights, detector, tmp_path):
    with pytest.raises(LusrError, match="no style-change head"):
        StyleChangeDetector.from_pretrained(tiny_weights)
    detector.calibration.model_copy(update={"weights_hash": "other"}).save(tmp_path / "other.json")
    with pytest.raises(LusrError, match="must be refitted"):
        StyleChangeDetector.from_pretrained(tiny_change_weights, calibration=tmp_path / "other.json").detect(SPLICED)
    mixed = shutil.copytree(tiny_change_weights, tmp_path / "mixed")
    for name in ("encoder.json", "adapter.safetensors"):
        shutil.copy(tiny_weights / name, mixed)
    with pytest.raises(LusrError, match="another encoder"):
        StyleChangeDetector.from_pretrained(mixed)
