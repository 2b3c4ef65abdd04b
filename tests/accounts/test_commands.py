"""The commands and routes, with the shipped n-grams, which are quick."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from lusr_core import Examiner, ZeroShotDetector
from lusr_core.accounts import posts
from lusr_core.accounts.analysis import CorpusAnalyser
from lusr_core.api.routes import create_api
from lusr_core.documents import limits
from lusr_core.locations import SENTENCE_WEIGHTS
from tests.synthetic import prose, write_json_lines

ROWS = [
    {"id": n, "user": f"user{n % 14}", "day": f"2024-0{1 + n // 35}-15", "text": prose(label, n, 3)}
    for n in range(70)
    for label in ["machine" if n % 14 == 3 else "human"]
]
ACCOUNTS = ("--author-column", "user", "--fast", "--json")


@pytest.fixture(autouse=True)
def _corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_json_lines(tmp_path / "posts.jsonl", ROWS)
    with open("posts.csv", "w", newline="") as file:
        csv.writer(file).writerows([ROWS[0].keys(), *(row.values() for row in ROWS)])


@pytest.fixture
def scored(monkeypatch):
    """The texts that reach the model. It stops, as on Ctrl-C, at one in `scored.fatal`."""

    class Seen(list):
        fatal = None

    seen, real = Seen(), posts.sketch

    def sketch(text):
        if text == seen.fatal:
            raise KeyboardInterrupt
        seen.append(text)
        return real(text)

    monkeypatch.setattr(posts, "sketch", sketch)
    return seen


def test_the_shipped_calibration_belongs_to_the_shipped_detector(shipped_detector):
    analyser = CorpusAnalyser.of(shipped_detector, SENTENCE_WEIGHTS)
    texts = [
        "Thanks, that helped.",
        "",
        "https://example.org/a",
        "Este producto llegó roto y nadie responde mis correos.",
    ]
    assert [post.score is not None for post in analyser.score(texts)] == [True, False, False, False]


def test_accounts_gives_one_row_an_author_with_the_most_suspect_first(lusr):
    run = lusr("accounts", "posts.csv", *ACCOUNTS)
    assert list(run.rows[0])[:7] == ["author", "texts", "words", "verdict", "score", "threshold", "campaign"]
    assert (run.rows[0]["author"], len(run.rows)) == ("user3", 14)
    assert {(row["texts"], row["words"]) for row in run.rows} == {(5, 165)}
    assert "chance alone" in run.err
    assert lusr("accounts", "posts.jsonl", *ACCOUNTS).rows == run.rows
    assert "user3" in lusr("accounts", "posts.csv", *ACCOUNTS[:-1]).out


def test_a_table_past_the_limits_is_streamed(lusr, monkeypatch):
    usual = lusr("share", "posts.csv", "--by", "day", *ACCOUNTS).rows
    assert [(row["value"], row["texts"]) for row in usual] == [("2024-01", 35), ("2024-02", 35)]
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert lusr("share", "posts.csv", "--by", "day", *ACCOUNTS).rows == usual


def test_a_killed_run_goes_on_and_no_text_is_scored_twice(lusr, scored):
    expected = lusr("accounts", "posts.jsonl", *ACCOUNTS).rows
    scored.fatal, keeping = ROWS[64]["text"], (*ACCOUNTS, "--scores", "kept.jsonl")
    scored.clear()
    assert "goes on from here" in lusr("accounts", "posts.jsonl", *keeping).err
    scored.fatal = None
    assert lusr("accounts", "posts.jsonl", *keeping).rows == expected
    assert lusr("accounts", "kept.jsonl", *ACCOUNTS).rows == [row | {"campaign": None} for row in expected]

    write_json_lines(Path("posts.jsonl"), [{"day": "2025-01-01", "text": prose("human", 99)}, *ROWS])
    assert [row["texts"] for row in lusr("share", "posts.jsonl", "--by", "day", *keeping).rows] == [35, 35, 1]
    assert len(scored) == 71


def test_another_corpus_does_not_replace_kept_scores(lusr):
    lusr("share", "posts.jsonl", "--fast", "--scores", "kept.jsonl")
    before = Path("kept.jsonl").read_bytes()
    write_json_lines(Path("other.jsonl"), ROWS[:3])
    assert "another corpus" in lusr("share", "other.jsonl", "--fast", "--scores", "kept.jsonl").err
    assert lusr("share", "other.jsonl", "--fast", "--scores", "posts.jsonl", "--restart").code == 1
    assert Path("kept.jsonl").read_bytes() == before


@pytest.mark.parametrize("name", ["scores.jsonl", "scores.parquet"])
def test_the_rows_of_lusr_score_are_taken_as_they_are(lusr, name):
    long = [{"author": label, "text": prose(label, n)} for n in range(3) for label in ("human", "machine")]
    lusr("score", write_json_lines(Path("long.jsonl"), long), "--fast", "--out", name)
    rows = lusr("accounts", name, "--fast", "--json").rows
    assert [(row["author"], row["texts"]) for row in rows] == [("machine", 3), ("human", 3)]
    assert "scored by other weights" in lusr("accounts", name).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("accounts absent.csv", "cannot be opened"),
        ("accounts posts.csv --author-column nobody", "no column 'nobody'"),
        ("accounts posts.jsonl --author-column nobody", "No text has an author"),
        ("accounts posts.csv --author-column user --date-column user", "holds no dates"),
        ("accounts posts.csv --false-discovery-rate 5", "at most 0.5"),
        ("share posts.jsonl --by month", "No text has a column 'month'"),
        ("share posts.jsonl --reference absent.csv", "cannot be opened"),
        ("share posts.jsonl --scores kept.csv", "must end in .jsonl"),
    ],
)
def test_a_mistake_is_named_before_anything_is_scored(lusr, scored, arguments, cause):
    run = lusr(*arguments.split(), "--fast")
    assert (run.code, scored) == (1, [])
    assert cause in run.err


def test_the_routes_give_the_commands_rows(lusr):
    client = TestClient(create_api(Examiner(ZeroShotDetector.from_pretrained(fast=True))))
    expected = lusr("accounts", "posts.csv", *ACCOUNTS).rows
    texts, files = [row["text"] for row in ROWS], {"files": ("posts.csv", Path("posts.csv").read_bytes())}
    reply = client.post("/v1/accounts", json={"texts": texts, "authors": [row["user"] for row in ROWS]}).json()
    assert (reply["results"], reply["summary"]["judged"]) == (expected, 14)
    assert client.post("/v1/accounts", files=files, data={"author_column": "user"}).json()["results"] == expected
    shares = client.post("/v1/share", json={"rows": ROWS, "by": "day", "reference": texts}).json()["results"]
    assert shares == lusr("share", "posts.jsonl", "--by", "day", "--reference", "posts.csv", "--fast", "--json").rows
    for body in ({"texts": texts}, {"texts": texts, "authors": ["a"]}, {"rows": [{"author": "a"}]}):
        assert client.post("/v1/accounts", json=body).status_code == 422


def test_other_weights_are_fitted_and_measured_by_command(lusr):
    shutil.copytree(SENTENCE_WEIGHTS / "fast", "own", ignore=shutil.ignore_patterns("accounts.json"))
    assert "fit-accounts" in lusr("share", "posts.csv", "--model", "own").err
    labelled = [
        {"text": prose(label, n, 5), "label": label, "source": f"s{n % 3}", "author": f"a{n // 6}-{n % 3}"}
        for label, texts in (("human", 210), ("machine", 75))
        for n in range(texts)
    ]
    write_json_lines(Path("labelled.jsonl"), labelled)
    assert lusr("fit-accounts", "labelled.jsonl", "--model", "own").code == 0
    assert json.loads(Path("own/accounts.json").read_text())["populations"] == 3
    rows = lusr("evaluate-accounts", "labelled.jsonl", "--model", "own", "--json").rows
    caught = next(row for row in rows if (row["accounts of"], row["posts"]) == ("machine", 5))
    assert (caught["accounts"], caught["% flagged"][:5]) == (15, "100.0")
