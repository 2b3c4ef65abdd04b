import pytest

from lusr_core import Detection, LusrError, Verdict
from lusr_core.datasets.corpus import LabelledText, read_corpus, sample_corpus
from tests.synthetic import write_json_lines
from trainers.evaluation.zero_shot import summarise


def test_rates_count_both_flags_and_keep_polished_text_apart():
    cases = [
        ("a", "human", "original", 0.1, "no_evidence"),
        ("a", "human", "original", 0.8, "mixed"),
        ("a", "human", "original", None, "not_scored"),
        ("a", "machine", "original", 0.9, "likely_machine"),
        ("a", "machine", "original", 0.5, "inconclusive"),
        ("a", "machine", "polished-minor", 0.0, "no_evidence"),
        ("b", "human", "original", 0.2, "inconclusive"),
    ]
    rows = [LabelledText(text="", source=source, label=label, variant=variant) for source, label, variant, *_ in cases]
    results = [Detection(id="", score=score, verdict=Verdict(verdict)) for *_, score, verdict in cases]
    overall, (first, polished, second) = summarise(rows, results, "source")
    assert (first.auroc.value, first.false_alarms.value, first.caught.value, first.not_scored) == (75, 50, 50, 1)
    assert (polished.name, polished.caught.value) == ("a (polished)", 0)
    assert (second.auroc, second.caught, second.false_alarms.value) == (None, None, 0)
    assert (overall.human, overall.machine, overall.auroc.value) == (3, 2, pytest.approx(500 / 6))


def test_a_source_s_sample_does_not_depend_on_the_others():
    first, second = ([LabelledText(text=str(n), label="human", source=name) for n in range(50)] for name in "ab")
    assert sample_corpus(first + second, 5)[5:] == sample_corpus(second, 5) != second[:5]


def test_a_bad_corpus_row_is_named(tmp_path):
    path = write_json_lines(tmp_path / "a.jsonl", [{"text": "x", "label": "human"}, {"text": "x", "label": 1}])
    with pytest.raises(LusrError, match="line 2: label"):
        read_corpus([path])
    with pytest.raises(LusrError, match="no corpus"):
        read_corpus([tmp_path / "absent"])
