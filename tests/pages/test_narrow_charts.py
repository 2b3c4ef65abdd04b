from types import SimpleNamespace

import numpy as np
from plotly.offline import get_plotlyjs

from lusr_core import Detection
from lusr_core.detect.calibration import Calibration
from lusr_core.explore.text_map import Point, TextMap
from lusr_core.locations import PUNCTUATION_RESULTS, RESULTS, SENTENCE_WEIGHTS
from lusr_core.match.results import Match
from lusr_core.records.association import Association
from lusr_core.report.association_chart import association_chart
from lusr_core.report.benchmark_chart import benchmark_chart
from lusr_core.report.changes import gap_chart
from lusr_core.report.charts import reference_chart, similarity_chart
from lusr_core.report.map_chart import map_chart
from lusr_core.report.results import recorded_sections

# A chart is 324 pixels wide on a screen of 390. Returns the labels that are hidden, cut off or scrolled away.
DRAW = """async (json) => {
    const plot = document.body.appendChild(document.createElement("div")), figure = JSON.parse(json);
    await Plotly.newPlot(plot, figure.data, { ...figure.layout, width: 324 });
    const frame = plot.querySelector("svg").getBoundingClientRect();
    const lost = [...plot.querySelectorAll(".xtick text, .ytick text, .infolayer text")].filter((label) => {
        const box = label.getBoundingClientRect(), style = getComputedStyle(label);
        const edges = [frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom];
        return label.textContent && (style.display == "none" || style.opacity == 0 || Math.max(...edges) > 2);
    });
    const scrolls = plot.querySelector(".legend .scrollbar")?.getAttribute("height") > 0;
    return [...lost.map((label) => label.textContent), ...(scrolls ? ["the end of the legend"] : [])];
}"""


def test_no_chart_loses_a_label_on_a_phone(browser):
    detection = Detection(id=1, score=0.55, threshold=0.5, run_score=1, words=200, false_alarm_rate=0.01)
    gaps = SimpleNamespace(threshold=0.5, sentences="abc", probabilities=[0.1, 0.9], changes=[0, 1], boundaries=[2])
    points = [Point("", f"A set with a long name, of which this is number {number}") for number in range(14)]
    sections = [*recorded_sections(RESULTS), *recorded_sections(PUNCTUATION_RESULTS)]
    names = {"Letters from the regional planning office": 0.97, "W" * 40: -0.03}
    charts = {each.title: benchmark_chart(each.benchmark, each.benchmark.tables[0]) for each in sections} | {
        "association": association_chart(Association.load(PUNCTUATION_RESULTS / "chi-squared.json")),
        "similarity": similarity_chart(Match(id=1, similarities=names)),
        "reference": reference_chart(detection, Calibration.load(SENTENCE_WEIGHTS / "calibration.json")),
        "gaps": gap_chart(gaps),
        "map": map_chart(TextMap(points, np.eye(14), np.arange(28.0).reshape(14, 2), "style", "PCA"), "Set"),
    }
    with browser.new_page() as page:
        page.add_script_tag(content=get_plotlyjs())
        lost = {name: page.evaluate(DRAW, chart.to_json()) for name, chart in charts.items()}
    assert {name: labels for name, labels in lost.items() if labels} == {}
