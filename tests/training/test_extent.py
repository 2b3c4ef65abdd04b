import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lusr_core import ZeroShotDetector
from lusr_core.datasets.corpus import read_corpus
from tests.synthetic import prose
from trainers.data.edits import MachineText, distance, excerpt, stored_edits
from trainers.evaluation.extent import Cuts, Flagged, are_edits, cross_validated, read_flagged

GENERATED = read_corpus([Path(__file__).parents[2] / "corpora/mirrors/train/01"])[0].text


def test_a_stored_edit_is_rebuilt_from_its_original(tmp_path):
    (tmp_path / "people.jsonl").write_text(json.dumps({"id": "a", "text": "So  my dog\nhave three leg."}))
    (edits := tmp_path / "edits").mkdir()
    parts = ["My", [2, 3], "has", [4, 5], "legs."]
    (edits / "train.jsonl").write_text(json.dumps({"corpus": "people", "original": "a", "parts": parts}))
    assert [(each.text, each.is_edit) for each in stored_edits(edits, tmp_path)] == [("My dog has three legs.", True)]


def test_the_distance_counts_new_words_pairs_and_triples():
    assert distance("One two three four five.", "two, three four") == 0
    assert distance("one two three four", "one two three nine") == pytest.approx((1 / 4 + 1 / 3 + 1 / 2) / 3)


def test_an_excerpt_has_a_length_that_does_not_follow_the_texts():
    generator, text = random.Random(0), MachineText("a", "original", prose("machine", 1, 60))
    lengths = [len(excerpt(text, generator).text.split()) for _ in range(30)]
    assert min(lengths) < 110 and 180 < max(lengths) <= 220


def test_a_head_that_learns_only_sources_fails_on_those_held_out():
    texts = [MachineText(str(n % 12), "polished" if n % 2 else "original", "a b c", "a b c") for n in range(240)]
    flagged = [Flagged(text, np.eye(12)[int(text.source)]) for text in texts]
    is_edit, familiar, held_out = are_edits(flagged), cross_validated(flagged, False), cross_validated(flagged, True)
    assert familiar[is_edit].max() < familiar[~is_edit].min()
    assert abs(held_out[is_edit].mean() - held_out[~is_edit].mean()) < 0.3


def test_the_cuts_give_no_answer_where_the_kinds_overlap():
    edits, generated = np.arange(0, 60.0), np.arange(40, 100.0)
    cuts = Cuts.best(edits, generated)
    assert cuts.low <= 40 and cuts.high > 53
    assert sum(cuts.answers(np.append(edits, generated))) >= 48


def test_the_features_need_no_second_pass_and_move_no_verdict(shipped_detector):
    detector, rows = ZeroShotDetector.from_pretrained(), []
    tagger = detector.signal.tagger
    counting = replace(tagger.back_end, read=lambda ids: rows.extend(ids) or tagger.back_end.read(ids))
    detector.signal.tagger = replace(tagger, back_end=counting)
    [found] = read_flagged(detector, [MachineText("a", "original", text) for text in (GENERATED, "Too short.")])
    assert found.features.shape == (len(tagger.head.weight) + 6,) and len(set(rows)) == len(rows) > 0
    assert detector.score(GENERATED) == shipped_detector.score(GENERATED)
