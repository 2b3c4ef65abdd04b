import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lusr_core import LusrError
from lusr_core.datasets.corpus import LabelledText
from lusr_core.records.metrics import auroc, auroc_1_by_row, unit_rows
from tests.synthetic import rows, write_json_lines
from trainers.data.authors import split_of
from trainers.evaluation.protocols.episodes import Queries
from trainers.evaluation.protocols.few_shot import FewShot, Robustness
from trainers.evaluation.protocols.selection import Selection
from trainers.evaluation.protocols.stel import Stel
from trainers.evaluation.protocols.transfer import CAUGHT, Transfer, split_by_novelty
from trainers.evaluation.protocols.verification import Verification


class WordAxes:
    """Each distinct word is an axis, so texts are alike exactly as far as they share words."""

    def __init__(self):
        self.axes = {}

    def encode(self, texts):
        vectors = np.zeros((len(texts), 400))
        for vector, text in zip(vectors, texts, strict=True):
            for word in text.split():
                vector[self.axes.setdefault(word, len(self.axes))] += 1
        return unit_rows(vectors)


def values(trial):
    figures = trial.measure(WordAxes())
    return {table: {column: round(each.value, 1) for column, each in own.items()} for table, own in figures.items()}


def labelled(marker, count=20, **fields):
    label = "machine" if fields else "human"
    name = fields.get("generator", "") + fields.get("variant", "")
    return [{"text": f"{marker} own-{name}{n}", "label": label, "group": n} | fields for n in range(count)]


@pytest.fixture
def selection(tmp_path):
    return lambda lines, **more: Selection([write_json_lines(tmp_path / "a.jsonl", lines)], trials=20, **more)


@given(st.integers(5, 450), st.integers(0, 99))
def test_the_fast_auroc_1_equals_scikit_learn_s(humans, seed):
    generator = np.random.default_rng(seed)
    human, machine = generator.normal(size=humans), generator.normal(2, size=30)
    found = auroc_1_by_row(human[None], np.append(machine, np.nan)[None])
    assert found.item() == pytest.approx(auroc(human, machine, max_fpr=0.01))


def test_each_generator_is_found_by_its_own_support(selection):
    lines = labelled("person") + labelled("alpha", generator="a") + labelled("beta", generator="b")
    figures = values(FewShot(selection(lines)))
    assert list(figures["Single target"]) == ["k=1", "k=2", "k=3", "k=4", "k=5", "k=5, pooled"]
    assert {value for table in figures.values() for value in table.values()} == {100}


def test_a_support_text_is_never_its_own_query(selection):
    """Only a text's own word could lift it above the people, who all share more with it than its fellows do."""
    people = [line | {"text": "same same " + line["text"]} for line in labelled("same")]
    figures = values(FewShot(selection(people + labelled("same", generator="a"))))
    assert figures["Single target"]["k=1"] == figures["Multiple targets"]["k=5"] == 49.7  # none is caught


def test_a_pooled_query_is_the_mean_of_five_texts_and_none_is_withheld():
    withheld = np.arange(8)[None] == 3
    scores = Queries(np.eye(8), withheld).scores([np.eye(8)[:1]], slice(None), 5, False, np.random.default_rng(0))
    assert np.isnan(scores).any()
    assert set(scores[~np.isnan(scores)].round(4)) <= {0, round(5**-0.5, 4)}


def test_words_past_the_cut_give_nothing_away(selection):
    lines = [
        line | {"text": line["text"] + " " + line["label"]} for line in labelled("x") + labelled("x", generator="a")
    ]
    assert values(FewShot(selection(lines)))["Single target"]["k=1"] == 100
    assert values(FewShot(selection(lines, words=2)))["Single target"]["k=1"] < 75  # all tie


def test_paraphrases_pass_until_the_support_has_some(selection):
    people = labelled("person alpha alpha beta beta x y z")
    lines = (
        people + labelled("alpha alpha", generator="a") + labelled("beta beta", generator="a", variant="paraphrased")
    )
    original, both = values(Robustness(selection(lines))).values()
    assert (original["0%"], original["100%"]) == (100, 49.7)
    assert original["40%"] == pytest.approx(80, abs=2)
    assert set(both.values()) == {100}
    with pytest.raises(LusrError, match="paraphrased"):
        Robustness(selection(lines[:40]))


def test_what_counts_as_unseen():
    def row(name, source, domain, generator=None):
        label = "machine" if generator else "human"
        return LabelledText(text=name, label=label, source=source, domain=domain, generator=generator)

    texts = [
        row("familiar", "a", "news", "gpt-4o"),
        row("new domain", "b", "recipes", "GPT-2"),
        row("new family", "c", "news", "cohere"),
        row("its human", "c", "news"),
        row("not named", "d", "news", "unknown-llm"),
    ]
    splits = split_by_novelty(texts, [row("", "a", "news", "gpt-3")])
    assert [[each.text for each in own] for own in splits.values()] == [
        ["familiar"],
        ["new domain"],
        ["new family", "its human"],
    ]


def test_stel_by_hand(selection):
    def item(dimension, *texts, correct=1):
        names = ("anchor1", "anchor2", "alternative1", "alternative2")
        return dict(zip(names, texts, strict=True)) | {"dimension": dimension, "correct": correct}

    lines = [
        item("style wins", "hi hi cat", "yo yo cat", "yo yo dog", "hi hi dog", correct=2),
        item("content wins", "hi cat cat", "yo cat cat", "hi dog dog", "yo dog dog"),
        item("ties", "a", "b", "c", "d"),
    ]
    assert values(Stel(selection(lines))) == {
        "STEL": {"style wins": 100, "content wins": 100, "ties": 50, "Mean": 83.3},
        "STEL-or-Content": {"style wins": 100, "content wins": 0, "ties": 50, "Mean": 50},
    }


def test_verification_reads_pan_s_two_files_and_averages_the_sets(tmp_path):
    write_json_lines(
        tmp_path / "pan20-test.jsonl", [{"id": "x", "pair": ["a b", "a c"]}, {"id": "y", "pair": ["a", "d"]}]
    )
    write_json_lines(tmp_path / "pan20-test-truth.jsonl", [{"id": "y", "same": False}, {"id": "x", "same": True}])
    misleading = [{"known": ["a", "b"], "unknown": "b", "same": False}, {"known": ["a"], "unknown": "c", "same": True}]
    write_json_lines(tmp_path / "own.jsonl", misleading)
    assert values(Verification(Selection([tmp_path]))) == {"AUROC": {"own": 0, "pan20-test": 100, "Mean": 50}}


def test_verification_of_an_author_corpus_uses_the_validation_authors_alone(selection):
    lines = [{"author": f"n{author}", "text": f"n{author} post{author}-{n}"} for author in range(30) for n in range(2)]
    trial = Verification(selection(lines))
    assert {split_of(each.unknown.split()[0]) for each in trial.sets["a"]} == {"validation"}
    assert values(trial)["AUROC"]["a"] == 100


def test_the_command_adds_rows_to_a_record_of_the_same_trial(lusr, tiny_weights, tiny_detector, corpus, tmp_path):
    out = tmp_path / "record.json"
    command = ["evaluate", corpus / "train.jsonl", "--protocol", "few-shot", "--trials", 10, "--out", out]
    assert "k=5, pooled" in lusr(*command, "--detector", f"<b>Ours</b>=encoder:{tiny_weights}").out
    (record,) = lusr(*command, "--detector", f"Sphere=lusr:{tiny_weights}", "--json").rows
    assert [entry["name"] for entry in record["entries"]] == ["<b>Ours</b>", "Sphere"]
    human, *machines = (
        [tiny_detector.score(row["text"]).score for row in rows(40) if row.get("generator") == generator]
        for generator in (None, "g0", "g1")
    )
    expected = np.mean([auroc(human, machine, max_fpr=0.01) for machine in machines])
    assert record["entries"][1]["figures"]["Single target"]["No support"][0] == pytest.approx(expected)
    assert json.loads(out.read_text())["entries"] == record["entries"]
    assert "\\u003cb\\u003eOurs" not in out.with_suffix(".html").read_text(encoding="utf-8")
    assert "other texts or settings" in lusr(*command, "--words", 30, "--model", tiny_weights).err


@pytest.mark.parametrize(("humans", "caught"), [(98, None), (99, 50), (199, 75)])
def test_catches_are_counted_above_all_but_one_percent_of_the_humans(tmp_path, humans, caught):
    """Of 199 human scores one may pass the threshold, and of 99 none. A tie is not caught."""

    class LastWord:
        def score(self, texts):
            return [float(text.split()[-1]) for text in texts]

    scores = {"human": range(1, humans + 1), "machine": [humans - 1, humans, humans + 1, humans + 2]}
    texts = [{"text": f"{label} {score}", "label": label} for label, own in scores.items() for score in own]
    write_json_lines(tmp_path / "texts.jsonl", texts)
    figures = Transfer(Selection([tmp_path / "texts.jsonl"])).measure(LastWord())
    assert (figures[CAUGHT]["All texts"][0] if CAUGHT in figures else None) == caught


def test_transfer_and_neighbours_from_the_command_line(lusr, tiny_weights, corpus, tmp_path):
    test = write_json_lines(tmp_path / "test.jsonl", rows(10, first_seed=500))
    command = ["evaluate", test, "--model", tiny_weights, "--train", corpus / "train", "--json", "--protocol"]
    (transfer,) = lusr(*command, "transfer", "--out", tmp_path / "a.json").rows
    assert transfer["entries"][0]["figures"]["AUROC"] == {"In distribution": [100, 100, 100]}
    assert "--validation" in lusr(*command, "knn").err
    (knn,) = lusr(*command, "knn", "--validation", corpus / "validation", "--out", tmp_path / "b.json").rows
    assert list(knn["entries"][0]["figures"]["AUROC"])[-2:] == ["k=50", "Chosen k"]
    assert knn["entries"][0]["figures"]["AUROC"]["Chosen k"][0] == 100
