from lusr_core.datasets.corpus import LabelledText
from lusr_core.detect.results import Detection, MarkedPassage, Verdict
from tests.synthetic import prose
from trainers.evaluation.drawn_texts import PartlyGenerated, essays_with_insert, half_generated_essays
from trainers.evaluation.marking import markings

ESSAYS = [
    LabelledText(text=prose(label, seed, 30), label=label, source="s", domain="essay", group=str(seed))
    for seed in range(4)
    for label in ("human", "machine")
]


def generated_text(row):
    return " ".join(word for word, is_generated in zip(row.text.split(), row.generated, strict=True) if is_generated)


def test_splices_know_their_generated_words():
    machine = " ".join(row.text for row in ESSAYS if row.label == "machine")
    for make, words, total in ((essays_with_insert, 121, 451), (half_generated_essays, 165, 330)):
        spliced = make(ESSAYS)
        assert [(sum(row.generated), len(row.generated)) for row in spliced] == [(words, total)] * 4
        assert all(generated_text(row) in machine for row in spliced)


def test_words_are_counted_over_all_documents():
    row = PartlyGenerated.of(["a b c", "d e"], [False, True], "s")
    results = [
        Detection(id=1, text=row.text, verdict=Verdict.MIXED, marked=(MarkedPassage(4, 7, 2),)),
        Detection(id=2, text=row.text, verdict=Verdict.LIKELY_MACHINE),
        Detection(id=3, text=row.text, verdict=Verdict.NO_EVIDENCE),
    ]
    [found] = markings({"kind": [(row, result) for result in results]})
    assert (found.precision, found.recall) == (42.9, 50.0)
