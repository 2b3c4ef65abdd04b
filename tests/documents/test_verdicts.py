"""What the shipped detector makes of files that were once misread."""

import pytest

from lusr_core import Verdict

from .test_misread import prepared
from .test_whose_words import GARDENS

STUDENT = prepared("gdocs-comments.txt").own.text


@pytest.mark.parametrize("name", ["table-answers.docx", "annotated-bibliography.docx", "filler-spaces.txt"])
def test_generated_answers_are_flagged(shipped_detector, name):
    assert shipped_detector.score(prepared(name)).verdict.is_flag


def test_prose_that_is_mostly_left_out_gets_a_second_verdict(shipped_detector):
    quoting, numbers = f'{STUDENT} It said: "{GARDENS}"', STUDENT + "\n\n" + "2019\t14\t220\n" * 60
    texts = [quoting, f'{" ".join(STUDENT.split()[:45])}: "{GARDENS}"', numbers, STUDENT]
    first, short, table, plain = shipped_detector.score_many(texts)
    assert [each.id for each in (first, short, table, plain)] == ["1", "2", "3", "4"]
    assert (first.verdict, first.left_out_verdict) == (Verdict.NO_EVIDENCE, Verdict.LIKELY_MACHINE)
    assert first.left_out_score == pytest.approx(shipped_detector.score(GARDENS).score, abs=0.02)
    assert "173 words" in first.warnings[-1] and "likely machine-written" in first.warnings[-1]
    assert (short.verdict, short.left_out_verdict) == (Verdict.NOT_SCORED, Verdict.LIKELY_MACHINE)
    assert table.left_out_verdict is plain.left_out_verdict is None
