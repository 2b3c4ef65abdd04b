import json
import multiprocessing
import os
import signal
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from lusr_core.cli import output
from lusr_core.jobs import source
from lusr_core.jobs.job import CorpusJob, CorpusProgress
from lusr_core.jobs.source import Corpus
from lusr_core.jobs.tasks import EmbeddingTask, Scoring
from tests.synthetic import prose, write_json_lines


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch, write_corpus):
    monkeypatch.setattr(source, "BATCH_DOCUMENTS", 4)
    write_corpus(14)


@pytest.fixture
def run(lusr, tiny_weights):
    return lambda command, *more: lusr(command, "corpus.jsonl", "--model", tiny_weights, *more)


def interrupt(task, out, after=8):
    def stop(done):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        CorpusJob(Corpus(["corpus.jsonl"]), task, Path(out)).run(on_progress=stop)


def test_the_files_hold_the_printed_rows(run):
    printed = run("score", "--json").rows
    assert {row["verdict"] for row in printed} >= {"likely_machine", "not_scored"}
    assert run("score", "--out", "a.jsonl", "--json").rows == printed
    assert list(map(json.loads, Path("a.jsonl").read_text().splitlines())) == printed
    assert "14 texts" in run("score", "--out", "a.parquet").err
    table = pq.read_table("a.parquet")
    assert table.to_pylist() == [row | {"id": str(row["id"])} for row in printed]
    assert table.schema.metadata[b"format_version"] == b"1"


def test_vectors_are_the_same_in_every_format(run):
    for name in ("x.npy", "x.parquet", "x.jsonl"):
        assert run("embed", "--out", name).code == 0
    rows = pq.read_table("x.parquet").to_pylist()
    assert rows == [row | {"id": str(row["id"])} for row in map(json.loads, Path("x.jsonl").read_text().splitlines())]
    assert [row["row"] for row in rows if row["vector"] is None] == [7]
    np.testing.assert_array_equal(np.load("x.npy"), [row["vector"] or [np.nan] * 16 for row in rows])


def test_a_killed_run_loses_and_repeats_no_row(run, tiny_weights):
    def die_between_the_rows_and_their_record():
        save = CorpusProgress.save
        CorpusProgress.save = lambda self, path: (
            os.kill(os.getpid(), signal.SIGKILL) if self.position.documents > 8 else save(self, path)
        )
        run("score", "--out", "a.jsonl")

    killed = multiprocessing.get_context("fork").Process(target=die_between_the_rows_and_their_record)
    killed.start()
    killed.join()
    assert (killed.exitcode, Path("a.jsonl").exists()) == (-signal.SIGKILL, False)
    with open("a.jsonl.partial", "a") as kept:
        kept.write('{"id": 12, "au')
    resumed = run("score", "--out", "a.jsonl", "--json")
    assert "after the 8 texts" in resumed.err
    assert resumed.rows == run("score", "--json").rows
    assert sorted(os.listdir()) == ["a.jsonl", "a.jsonl.progress", "corpus.jsonl"]


def test_an_array_is_resumed_too(run, tiny_weights):
    interrupt(EmbeddingTask(str(tiny_weights)), "resumed.npy")
    assert [row["row"] for row in run("embed", "--out", "resumed.npy", "--json").rows] == list(range(14))
    run("embed", "--out", "whole.npy")
    assert Path("resumed.npy").read_bytes() == Path("whole.npy").read_bytes()


def _change(name, old, new):
    assert old in Path(name).read_text()
    Path(name).write_text(Path(name).read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (("corpus.jsonl", "Hi", "Ho"), [], "input has changed"),
        (("corpus.jsonl", '"id": 13', '"id": 130'), [], "input has changed"),
        (None, ["--text-column", "id"], "input has changed"),
        (None, ["--false-alarm-rate", "0.05"], "another false-alarm rate"),
        (None, ["--prompt", "Write about owls"], "another prompt"),
        (("a.jsonl.partial", "not_scored", "not_SCORED"), [], "has been changed"),
    ],
)
def test_a_run_goes_on_only_as_it_began(run, tiny_weights, change, options, message):
    interrupt(Scoring(str(tiny_weights)), "a.jsonl")
    if change:
        _change(*change)
    kept = Path("a.jsonl.partial").read_bytes()
    refused = run("score", "--out", "a.jsonl", *options)
    assert (refused.code, message in refused.err, Path("a.jsonl.partial").read_bytes()) == (1, True, kept)
    assert len(run("score", "--out", "a.jsonl", "--restart", "--json", *options).rows) == 14


def test_other_weights_are_refused_even_with_every_row_done(lusr, tiny_weights, tiny_backbone):
    interrupt(EmbeddingTask(str(tiny_weights)), "x.npy", after=14)
    assert "another model" in lusr("embed", "corpus.jsonl", "--out", "x.npy", "--model", tiny_backbone).err


def test_nothing_of_value_is_replaced(run):
    Path("mine.jsonl").write_text("precious")
    assert "will not replace" in run("score", "--out", "mine.jsonl", "--restart").err
    assert "one of the inputs" in run("score", "--out", "corpus.jsonl", "--restart").err
    assert ".jsonl or .parquet" in run("score", "--out", "a.csv").err
    assert "is a share" in run("score", "--out", "a.jsonl", "--false-alarm-rate", "7").err
    assert sorted(os.listdir()) == ["corpus.jsonl", "mine.jsonl"]
    with FileLock("a.jsonl.lock"):
        assert "Another run" in run("score", "--out", "a.jsonl").err
    assert Path("mine.jsonl").read_text() == "precious"


def test_a_run_does_not_read_its_own_files(lusr, tiny_weights):
    for _ in range(2):
        assert len(lusr("embed", ".", "--out", "x.npy", "--json", "--model", tiny_weights).rows) == 14


def test_half_an_emoji_does_not_stop_a_parquet_file(run):
    write_json_lines(
        Path("corpus.jsonl"), [{"id": "\ud83d", "text": f'\ud83d {prose("human", 0)} "\ud83d{" a" * 20}"'}]
    )
    assert run("score", "--out", "a.parquet").code == 0
    assert pq.read_table("a.parquet").to_pylist()[0]["passages"]


def test_a_long_table_is_printed_in_pages_and_counted_whole(run, monkeypatch):
    monkeypatch.setattr(output, "_PAGE_ROWS", 5)
    shown = run("score")
    assert shown.out.count("Verdict") == 3
    assert "14 texts" in shown.err
    assert "3 not scored" in shown.err
