import pytest

from lusr_core import Detection, LusrError, Verdict
from lusr_core.datasets.corpus import LabelledText
from tests.synthetic import prose, rows, write_json_lines
from trainers.evaluation.drawn_texts import DrawnTexts, half_generated_essays
from trainers.evaluation.error_rates import error_rates


def judged(count, verdict, label, words=200, **fields):
    score = None if verdict == "not_scored" else 0.5
    result = Detection(id="", score=score, verdict=Verdict(verdict), words=words, text="word " * words)
    return [(LabelledText(text="", label=label, **fields), result)] * count


def flagged(rates):
    return {rate.name: rate.flagged and rate.flagged.value for rate in rates}


def test_false_alarms_by_population_length_and_language():
    rates = error_rates(
        judged(38, "no_evidence", "human", source="a", domain="exam", native=False)
        + judged(2, "mixed", "human", 149, source="a", domain="exam", native=False)
        + judged(59, "inconclusive", "human", source="a", domain="news", native=True)
        + judged(1, "likely_machine", "human", 1500, source="tiny")
        + judged(25, "not_scored", "human", 51, source="a", domain="news", native=True)
        + judged(9, "not_scored", "human", 50, source="short"),
        [],
        [],
    )
    assert {by: flagged(rows) for by, rows in rates.false_alarms.items()} == {
        "population": {"a / exam": 5, "a / news": 0, "short": None, "tiny": 100, "all": 3},
        "length": {"under 150 words": 100, "150 to 299": 0, "1,500 or more": 100},
        "native language": {"English": 0, "not English": 5, "not recorded": 100},
    }
    assert rates.worst_population.name == "a / exam"
    assert (rates.unscored[-1].texts, rates.unscored[-1].share.value) == (125, 20)


def test_catches_keep_unedited_text_essays_and_the_two_flags_apart():
    rates = error_rates(
        judged(3, "likely_machine", "machine", source="a", domain="essay_school", generator="g")
        + judged(1, "no_evidence", "machine", source="a", domain="essay_school", generator="h", variant="few-shot")
        + judged(1, "no_evidence", "machine", source="a", domain="news", generator="g")
        + judged(1, "mixed", "machine", source="a", domain="essay_school", generator="g", variant="polished")
        + judged(3, "no_evidence", "machine", source="a", domain="essay_school", generator="g", variant="polished"),
        judged(1, "mixed", "machine", source="a"),
        [],
    )
    assert flagged(rates.essays) == {"a": 75, "all": 75}
    assert flagged(rates.caught["source"]) == {"a": 60, "all": 60}
    assert flagged(rates.caught["generator"]) == {"g": 75, "h": 0}
    assert (rates.edits[-1].name, rates.edits[-1].likely_machine.value, rates.edits[-1].mixed.value) == (
        "polished",
        0,
        25,
    )
    assert (flagged(rates.half_generated), rates.worst_population) == ({"a": 100, "all": 100}, None)


def test_spliced_essays_are_half_generated_however_long_their_sources():
    corpus = [
        LabelledText(text=prose(label, group, sentences), label=label, group=str(group), domain=domain)
        for group, domain in enumerate(["essay", "essay", "news"])
        for label, sentences in (("human", 30), ("machine", 8))
    ]
    orders = [
        "".join("h" if any(each in row.text for row in corpus[::2]) else "m" for each in essay.text[:-1].split(". "))
        for essay in half_generated_essays(corpus)
    ]
    assert orders == ["hhhhmmmm", "mmmmhhhh"]


def test_sources_are_chosen_and_mixed_files_are_told_by_their_fields(tmp_path):
    write_json_lines(tmp_path / "plain.jsonl", rows(4))
    documents = [{"sentences": ["A.", "B."], "labels": ["human", last]} for last in ("human", "machine")]
    write_json_lines(tmp_path / "switch.jsonl", documents)
    texts = DrawnTexts.read([tmp_path], ["s1", "switch"])
    assert ([row.source for row in texts.labelled], [row.text for row in texts.partly_generated]) == (
        ["s1"] * 4,
        ["A. B."],
    )
    with pytest.raises(LusrError, match=r"no source s2\. It has s0, s1, switch"):
        DrawnTexts.read([tmp_path], ["s2"])
