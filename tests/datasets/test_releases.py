import csv

import pytest

from lusr_core import LusrError
from lusr_core.datasets.corpus import read_corpus
from tests.synthetic import write_json_lines


def write_csv(path, *table):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(table)
    return path


def summary(path):
    return [(row.text, row.label, row.domain, row.generator, row.variant) for row in read_corpus([path])]


def test_m4_s_layouts(tmp_path):
    for name, line in {
        "arxiv_bloomz": {"abstract": "A", "machine_abstract": "B", "machine_text": "The prompt. B"},
        "arxiv_chatGPT": {"human_text": "A", "machine_text": "C", "source_ID": 7},
        "peerread_llama": {"human_text": ["D", "E"], "machine_text": ["F", " "]},
        "urdu_chatGPT": {"human_text": "G", "machine_text": "H"},
    }.items():
        write_json_lines(tmp_path / f"{name}.jsonl", [line])
    assert [row[:4] for row in summary(tmp_path)] == [
        ("A", "human", "arxiv", None),
        ("B", "machine", "arxiv", "bloomz"),
        ("C", "machine", "arxiv", "chatgpt"),
        ("D", "human", "peerread", None),
        ("E", "human", "peerread", None),
        ("F", "machine", "peerread", "llama"),
    ]


def test_mage_s_label_1_is_human(tmp_path):
    table = [["A,\nb", 1, "sci_gen_human"], ["B", 0, "wp_machine_topical_opt_iml_30b"], ["C", 0, "cnn_gpt4_para"]]
    write_csv(tmp_path / "test.csv", ["text", "label", "src"], *table)
    assert summary(tmp_path / "test") == [
        ("A,\nb", "human", "sci_gen", None, "original"),
        ("B", "machine", "wp", "opt_iml_30b", "original"),
        ("C", "machine", "cnn", "gpt4", "paraphrased"),
    ]


def test_raid_s_attacks_are_variants(tmp_path):
    table = [[1, "human", "none", "news", "A"], [1, "mpt", "paraphrase", "news", "B" * 200_000]]
    path = write_csv(tmp_path / "train.csv", ["source_id", "model", "attack", "domain", "generation"], *table)
    assert [row[1:] for row in summary(path)] == [
        ("human", "news", None, "original"),
        ("machine", "news", "mpt", "paraphrased"),
    ]


@pytest.mark.parametrize(("table", "cause"), [([["text", "label"], ["A", 1]], "without MAGE's"), ([["id"]], "neither")])
def test_a_table_is_not_guessed_at(tmp_path, table, cause):
    with pytest.raises(LusrError, match=cause):
        read_corpus([write_csv(tmp_path / "table.csv", *table)])
