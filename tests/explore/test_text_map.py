import json
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from lusr_core import Document, FewShotDetector, LusrError
from lusr_core.explore import projection
from lusr_core.explore.map_reference import MAP_REFERENCE, MapRecord, MapReference, ReferencePoint
from lusr_core.explore.text_map import Collection, Mapper, Point, TextMap
from lusr_core.locations import STYLE_WEIGHTS
from lusr_core.match.reference_humans import ReferenceRecord
from lusr_core.report.map_chart import map_chart, map_rows, neighbours_html
from tests.synthetic import prose


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_handful_of_points_keep_their_distances(count):
    vectors = np.random.default_rng(0).normal(size=(count, 8))
    points = projection.umap(vectors, 3)
    assert points.shape == (count, 3)
    assert pdist(points) == pytest.approx(pdist(vectors))


def test_umap_is_seeded_and_keeps_groups_apart():
    script = (
        "import numpy as np; from lusr_core.explore.projection import umap\n"
        "vectors = np.repeat(np.eye(8)[:2], 6, axis=0) + np.random.default_rng(0).normal(0, 0.05, (12, 8))\n"
        "print([umap(vectors, 2).tolist() for _ in range(2)])"
    )
    # So few points take less time to interpret than UMAP takes to compile.
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    first, second = np.array(json.loads(printed))
    assert (first == second).all()
    gaps = np.linalg.norm(first[:, None] - first, axis=2) + 99 * np.eye(12)
    assert (gaps.argmin(axis=1) // 6).tolist() == [0] * 6 + [1] * 6


def test_the_shipped_reference_fits_the_style_weights_and_holds_no_text():
    assert (
        MapReference.load().record.style_weights_hash
        == ReferenceRecord.load(STYLE_WEIGHTS / "reference.json").weights_hash
    )
    points = json.loads((MAP_REFERENCE / "reference.json").read_text())["points"]
    assert {point["label"] for point in points} == {"human", "machine"}
    assert max(len(value or "") for point in points for value in point.values()) < 60


def test_documents_and_sets_join_the_reference_in_either_space(tiny_detector, tiny_sbert):
    matcher = FewShotDetector(tiny_detector.encoder)
    record = MapRecord(
        style_weights_hash="other weights",
        semantic_model=str(tiny_sbert),
        corpus="made up",
        max_words=1,
        points=[ReferencePoint(label="human", source="s")],
    )
    mapper = Mapper(matcher, tiny_detector, MapReference(record, {"style": np.eye(1, 5), "semantic": np.eye(1, 16)}))
    documents = [Document("a", prose("machine", 1)), Document("b", "Hi"), Document("c", prose("human", 1))]
    collection = mapper.collect(documents, [matcher.build_support("Known", [prose("human", 1)])])
    assert [each.id for each in collection.skipped] == ["b"]
    assert collection.points[0].verdict.is_flag
    for space, sets in (("style", []), ("semantic", ["Reference: human"])):
        drawn = mapper.draw(collection, space, 3).with_umap()
        assert [row["Set"] for row in map_rows(drawn)] == ["Your documents"] * 2 + ["Known", *sets]
        assert drawn.method == "PCA"
        assert drawn.neighbours(1)[0] == (2, pytest.approx(1, abs=1e-4))
    with pytest.raises(LusrError, match="other style weights"):
        mapper.draw(Collection(), "style", 2)


def test_a_shared_generated_passage_keeps_its_flags_unless_it_is_the_prompt(tiny_detector):
    mapper = Mapper(FewShotDetector(tiny_detector.encoder), tiny_detector, MapReference.load())
    documents = [Document(seed, f"{prose('machine', 1, 24)} {prose('human', seed)}") for seed in range(3)]
    assert mapper.collect(documents[:1], []).points[0].verdict.is_flag
    together = mapper.collect(documents, [])
    assert [point.verdict.is_flag for point in together.points] == [True] * 3
    assert [count for text, count in together.repeated if prose("machine", 1, 24) in text] == [3]
    points = mapper.collect(documents, [], prompt=prose("machine", 1, 24)).points
    assert [(point.verdict.is_flag, point.text) for point in points] == [(False, prose("human", n)) for n in range(3)]


def test_every_point_is_drawn_once_and_markup_stays_text():
    points = [Point("<b id=x>", "set", "<a href=x>Words", author=f"<i>{number}") for number in range(20)]
    drawn = TextMap(points, np.eye(20), np.arange(40.0).reshape(20, 2), "style", "PCA")
    traces = map_chart(drawn, "Author").data
    assert sorted(x for trace in traces for x in trace.x) == list(range(0, 40, 2))
    shown = neighbours_html(drawn, 0) + "".join(trace.name + "".join(trace.hovertext) for trace in traces)
    assert not any(tag in shown for tag in ("<b id", "<a ", "<i>"))
