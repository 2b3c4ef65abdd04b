import csv
import re
from dataclasses import replace

import lxml.html

from lusr_core import Detection, Document, FewShotDetector, Verdict
from lusr_core.report import html
from lusr_core.report.charts import reference_chart, similarity_chart
from lusr_core.report.tables import detection_rows, write_csv
from lusr_core.report.wording import batch_summary, evidence
from tests.synthetic import prose

MARKUP = "<img src=x>"


def test_a_user_s_text_stays_text(tiny_detector):
    document = Document(MARKUP, f"{MARKUP} {prose('human', 0)}", author=MARKUP)
    matcher = FewShotDetector(tiny_detector.encoder)
    support = matcher.build_support(MARKUP, [document])
    detection, match = tiny_detector.score(document), matcher.match(document, support)
    for fragment in (
        html.verdict_html(detection),
        html.passages_html(detection, tiny_detector.calibration),
        html.match_html(match),
        html.closest_html(match),
        html.support_html([support], are_examples=False),
        html.notice_html(MARKUP),
        similarity_chart(match).layout.yaxis.ticktext[0],
    ):
        assert "&lt;img src=x&gt;" in fragment
        assert MARKUP not in fragment


def test_csv_cells_cannot_run_as_formulas(tmp_path):
    write_csv(detection_rows([Detection(id="=1+1", author=" @x", reason="Empty.")]), tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["Document"], row["Author"], row["Score"], row["Detail"]) == ("'=1+1", "' @x", "", "Empty.")


def test_shading_rises_with_the_score(tiny_detector):
    result = tiny_detector.score(f"{prose('human', 0, 20)} {prose('machine', 0, 20)}")
    shades = re.findall(r"--shade: ([\d.]+)", html.passages_html(result, tiny_detector.calibration))
    by_score = [float(shade) for _, shade in sorted(zip([each.score for each in result.passages], shades, strict=True))]
    assert by_score == sorted(by_score)
    assert by_score[0] < by_score[-1]


def test_a_mixed_result_shows_its_passage_its_share_and_what_was_left_out(tiny_detector):
    quotation = f'"{prose("machine", 2, 2)[:-1]} {MARKUP}."'
    text = f"{prose('human', 1, 4)} {quotation} {prose('human', 2, 44)} {prose('machine', 1, 32)}"
    result = tiny_detector.score(text.replace("T", "\u0422", 1), false_alarm_rate=0.05)
    page = lxml.html.fromstring(html.passages_html(result, tiny_detector.calibration))
    for chip in page.find_class("chip"):
        chip.drop_tree()
    assert page.find_class("passages")[0].text_content() == text
    assert [span.text_content() for span in page.find_class("left-out")] == [quotation]
    assert " ".join(span.text_content() for span in page.find_class("marked")) == prose("machine", 1, 32)
    verdict = html.verdict_html(result)
    assert "holds 40% of the 880 words" in verdict
    assert "Left out 24 of 904 words (quotation 24)" in verdict
    assert "Found 1 look-alike letter," in verdict
    assert detection_rows([result])[0]["Note"] == "40% marked, 3% left out, look-alike letters"


def test_a_flag_that_a_passage_raised_is_stated_among_passages():
    counts = {"reference_humans": 900, "reference_humans_as_high": 80, "reference_runs_as_high": 1}
    result = Detection(id="a", score=0.5, threshold=0.7, run_score=1.2, verdict=Verdict.MIXED, **counts)
    assert re.match("1 of the 900 human texts .* has a passage that scores", evidence(result))
    assert evidence(replace(result, threshold=0.4)).startswith("80 of the 900")


def test_the_chart_marks_the_threshold_and_the_text(tiny_detector):
    result = tiny_detector.score(prose("machine", 0))
    figure = reference_chart(result, tiny_detector.calibration)
    assert [shape.x0 for shape in figure.layout.shapes] == [result.threshold, result.score]
    assert [round(sum(bars.y)) for bars in figure.data] == [100, 100]


def test_evidence_is_a_count_and_a_class_gets_its_odds():
    honest = Detection(
        id="a",
        score=0.2,
        verdict=Verdict.NO_EVIDENCE,
        false_alarm_rate=0.01,
        reference_humans=1500,
        reference_humans_as_high=700,
    )
    assert evidence(honest).startswith("700 of the 1,500 human texts")
    assert batch_summary([honest] * 30).endswith("among 30 honest texts is 26%.")
