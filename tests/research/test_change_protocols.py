import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from lusr_core import LusrError, StyleChanges
from lusr_core.datasets.pan import read_pan
from lusr_core.datasets.splices import long_documents, splice
from lusr_core.records.metrics import confusion, macro_f1
from tests.synthetic import prose, write_json_lines
from trainers.data.authors import split_of
from trainers.evaluation.protocols.boundaries import FALSE_ALARMS, FOUND, is_found
from trainers.evaluation.protocols.joins import ALIKE, FIVE, LONG, PAIRED, STRAY, Joined, Piece, outcomes


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1))
def test_macro_f1_is_scikit_learn_s(pairs):
    truth, found = zip(*pairs, strict=True)
    expected = f1_score(truth, found, average="macro", labels=[0, 1], zero_division=0)
    assert macro_f1(confusion(truth, found)) == pytest.approx(100 * expected)


def test_pairs_are_pooled_and_boilerplate_is_left_out(lusr, tmp_path):
    """Each document gives one of each outcome; the notice takes away the miss."""
    rows = [
        {"id": f"problem-{n}", "text": f"a{n}\nb{n}\nc{n}\nd{n}\nNotice", "changes": [0, 0, 1, 1]} for n in range(5)
    ]
    for row in rows:
        (tmp_path / f"solution-{row['id']}.json").write_text(json.dumps({"changes": [0, 1, 1, 0]}))
    arguments = [write_json_lines(tmp_path / "easy.jsonl", rows), "--protocol", "pan", "--out", tmp_path / "r.json"]
    (record,) = lusr("evaluate", *arguments, "--detector", f"solutions:{tmp_path}", "--json").rows
    figures = record["entries"][0]["figures"]
    assert (figures["Macro-F1"]["easy"][0], figures["Without boilerplate"]["easy"][0]) == (50, pytest.approx(200 / 3))
    (tmp_path / "solution-problem-3.json").write_text('{"changes": [0]}')
    assert "problem-3 (easy) has 4 gaps" in lusr("evaluate", *arguments, "--detector", f"solutions:{tmp_path}").err


def test_labels_must_match_the_lines(tmp_path):
    with pytest.raises(LusrError, match="3 lines need 2 changes"):
        read_pan([write_json_lines(tmp_path / "easy.jsonl", [{"text": "a\nb\nc", "changes": [1]}])])


def test_a_splice_and_its_return():
    assert splice([list("abcdefgh"), list("ABCD")], [0.5]) == (list("abcdCD"), [0, 0, 0, 1, 0])
    there_and_back = splice([list("abcdefgh"), list("ABCDEFGH"), list("abcdefgh")], [0.25, 0.75])
    assert there_and_back == (list("abCDEFgh"), [0, 1, 0, 0, 0, 1, 0])


@pytest.mark.parametrize(
    ("boundaries", "found"), [([5], True), ([4], True), ([1, 6], True), ([7], False), ([1, 5, 9], False), ([], False)]
)
def test_found_means_within_one_sentence_with_one_extra_at_most(boundaries, found):
    spans = tuple((5 * index, 5 * index + 4) for index in range(10))
    changes = tuple(int(gap + 1 in boundaries) for gap in range(9))
    assert is_found(StyleChanges(id=1, text="a b. " * 10, sentences=spans, changes=changes), 10) is found


def test_false_boundaries_splices_and_mixed_texts_are_counted(lusr, tiny_change_weights, corpus, tmp_path):
    parts = [prose("human", 900, 7), prose("machine", 900, 6)]
    rows = [{"sentences": parts, "labels": ["human", "machine"]}, {"sentences": parts[:1] * 2, "labels": ["a", "b"]}]
    corpora = [corpus / "twins-test", write_json_lines(tmp_path / "mixed.jsonl", rows)]
    options = ["--protocol", "boundaries", "--model", tiny_change_weights, "--out", tmp_path / "r.json", "--json"]
    (record,) = lusr("evaluate", *corpora, *options).rows
    figures = record["entries"][0]["figures"]
    assert record["description"] == "20 texts by one person, and 22 with one change."
    assert figures[FALSE_ALARMS]["Under 20 sentences"][0] <= 15
    assert (figures[FOUND]["s0, spliced"][0], figures[FOUND]["mixed"][0]) == (100, 50)


def test_long_documents_hold_one_author_s_texts_once():
    texts = [(author, f"{author}{number} " * 800) for number in range(3) for author in "ab"]
    assert [set(text.split()) for text in long_documents(texts)] == [{"a0", "a1"}, {"b0", "b1"}]


def test_each_join_of_five_texts_and_each_boundary_is_counted():
    """The joins follow sentences 4, 8, 12 and 16."""
    case = Joined(FIVE, "s", [Piece(author, ["a b."] * 4) for author in "vwxyz"])
    spans, changes = (
        tuple((5 * at, 5 * at + 4) for at in range(20)),
        tuple(int(at in (5, 10, 16)) for at in range(1, 20)),
    )
    result = StyleChanges(
        id=1, text="a b. " * 20, sentences=spans, changes=changes, probabilities=changes, hands=(1, 2, 1, 3)
    )
    counted = {table: [hit for own, _, hit in outcomes(case, result) if own == table] for table in (FIVE, STRAY, ALIKE)}
    assert counted == {FIVE: [True, False, False, True], STRAY: [False, True, False], ALIKE: [True, False, False]}


def test_joins_are_made_from_the_test_authors_alone(lusr, tiny_change_weights, tmp_path):
    names = [f"a{number}" for number in range(40)]
    tested = [name for name in names if split_of(name) == "test"]
    rows = [
        {"author": name, "text": prose(["human", "machine"][at % 2], at, 170 if name == tested[0] else 45)}
        for at, name in enumerate(names)
    ]
    options = ["--protocol", "joins", "--model", tiny_change_weights, "--out", tmp_path / "r.json", "--json"]
    (record,) = lusr("evaluate", write_json_lines(tmp_path / "people.jsonl", rows), *options).rows
    assert (
        f"1 long documents by one person, {len(tested)} by two people, and {len(tested) // 5} of"
        in record["description"]
    )
    assert {LONG, PAIRED, FIVE} <= set(record["entries"][0]["figures"])
