import shutil
from dataclasses import replace

import pytest

from lusr_core import Examiner, Verdict
from lusr_core.courses.course import Course
from lusr_core.documents import Document
from lusr_core.report.class_files import student_page
from lusr_core.report.classroom import flags_first
from lusr_core.report.courses import in_order_of_policy
from lusr_core.report.examination import examination_html
from tests.courses.test_course import VERSION_1
from tests.writers.corpus import essay

# Each one's verdict, its score, and the share of its words that another text has too.
FOUND = {
    "plain": (Verdict.NO_EVIDENCE, 0.1, 0),
    "unread": (Verdict.NOT_SCORED, None, 0),
    "high": (Verdict.INCONCLUSIVE, 0.6, 0),
    "partly": (Verdict.MIXED, 0.4, 0),
    "copied": (Verdict.NO_EVIDENCE, 0.2, 0.7),
    "flagged": (Verdict.LIKELY_MACHINE, 0.5, 0),
}


@pytest.fixture(scope="module")
def examiner(shipped_detector):
    return Examiner(shipped_detector)


def finished(check):
    list(check.run())
    return check.results


@pytest.fixture(scope="module")
def results(examiner):
    found = finished(examiner.check_class([Document(name, essay(n, 0, 6)) for n, name in enumerate(FOUND)]))

    def as_found(entry):
        verdict, score, shared = FOUND[entry.name]
        detection, overlap = replace(entry.result, verdict=verdict, score=score), replace(entry.overlap, score=shared)
        return replace(entry, examination=replace(entry.examination, detection=detection, overlap=overlap))

    return replace(found, entries=tuple(map(as_found, found.entries)))


@pytest.mark.parametrize(
    ("policy", "order", "on_a_flag", "on_inconclusive"),
    [
        (None, "flagged partly high copied plain unread", "can get the same flag", "explain a paragraph"),
        (False, "flagged partly high copied plain unread", "does not allow polishing", "remind everyone"),
        (True, "flagged partly copied plain high unread", "no rule was broken", "which this assignment allows"),
    ],
)
def test_a_policy_changes_the_order_and_the_advice_and_no_result(results, policy, order, on_a_flag, on_inconclusive):
    ruled = results.with_policy(not policy).with_policy(policy)
    assert [entry.name for entry in flags_first(ruled)] == order.split()
    assert [entry.result for entry in ruled.entries] == [entry.result for entry in results.entries]
    for shown in (ruled, ruled.without_names()):
        pages = {entry.result.verdict: student_page(shown, [entry]) for entry in shown.entries}
        assert {verdict for verdict in pages if on_a_flag in pages[verdict]} == {"likely_machine", "mixed"}
        assert {verdict for verdict in pages if on_inconclusive in pages[verdict]} == {"inconclusive"}


def test_a_course_keeps_the_first_policy_that_is_stated_and_sorts_by_it(results, examiner, tmp_path):
    course = Course(shutil.copy(VERSION_1, tmp_path))

    def order():
        return " ".join(each.student.name for each in in_order_of_policy(course.submissions())[4:])

    course.keep("Three", results)
    assert order() == " ".join(FOUND)
    for policy in (True, False, None):
        course.keep("Three", results.with_policy(policy))
        assert [each.allows_polishing for each in course.assignments()] == [None, None, True]
    assert order() == "flagged partly copied plain high unread"
    assert "no rule was broken" in examination_html(course.submissions()[-1].examination())
    course.set_policy("One", allows_polishing=False)
    assert finished(course.check(examiner, "One")).of_given().allows_polishing is False


def test_the_command_takes_a_policy_for_its_reports(lusr, tmp_path):
    (text := tmp_path / "essay.txt").write_text(essay(1, 0, 6))
    ruled = lusr("score", text, "--json", "--report", tmp_path / "reports", "--no-polishing")
    assert "Polishing is not allowed" in (tmp_path / "reports/class.html").read_text()
    assert ruled.rows == lusr("score", text, "--json").rows and ruled.rows[0]["extent"] is None
    assert "need --report" in lusr("score", text, "--polishing").err
