"""A text is prepared once, and read once by each network."""

from collections import Counter

import pytest

from lusr_core import Document, Examiner, prepared
from lusr_core.examination import with_overlaps
from lusr_core.models.onnx.network import Network
from tests.synthetic import ESSAY, prose

TASK = "Explain in your own words why the river matters to the town, and support your answer with examples."


@pytest.fixture(scope="module")
def examiner():
    return Examiner(device="cpu")


@pytest.fixture
def calls(monkeypatch):
    """Counts by text for each stage of preparing, and by network and tokens for the readings."""
    counts = {"read_structure": Counter(), "mark_words": Counter(), "run": Counter()}

    def count(owner, name, key):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: counts[name].update([key(*given)]) or original(*given))

    count(prepared, "read_structure", lambda blocks: blocks[0].text)
    count(prepared, "mark_words", lambda text, *_: text)
    count(Network, "run", lambda network, ids, outputs, precision=None: (network, tuple(ids), precision))
    return counts


def most(calls):
    return {name: max(counts.values()) for name, counts in calls.items()}


def test_an_examination_with_every_question(examiner, calls):
    found = examiner.examine(ESSAY, support={"other": [prose("human", 2)]}, known=[prose("human", 1, 30)])
    assert found.detection.score and found.changes.probabilities and found.match.nearest and found.baseline.distance
    assert most(calls) == {"read_structure": 1, "mark_words": 1, "run": 1}


def test_a_class_with_a_template_and_earlier_work(examiner, calls):
    new = [Document(f"{n}.txt", f"{TASK}\n\n{prose('human', n, 12)}", f"Pupil {n}") for n in range(3)]
    check = examiner.check_class(new, earlier=[Document("old.txt", prose("human", 9, 30), "Pupil 0")])
    list(check.run())
    first = check.results.entries[0]
    assert first.baseline.distance and [span.text for span in first.labelled.document.own.left_out] == [TASK]
    assert most(calls) == {"read_structure": 1, "mark_words": 1, "run": 1}


def test_a_search_that_finds_a_template(examiner, calls):
    texts = [f"{TASK}\n\n{prose('human', n, 12)}" for n in range(3)]
    found = with_overlaps(list(examiner.examine_many(texts, detect=False, changes=False)))
    assert [each.overlap.words for each in found] == [len(prose("human", n, 12).split()) for n in range(3)]
    assert list(calls["read_structure"].values()) == [1, 1, 1]
