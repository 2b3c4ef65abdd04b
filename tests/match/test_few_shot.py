import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from lusr_core import FewShotDetector, LusrError, SupportSet
from tests.synthetic import prose


@pytest.fixture
def matcher(tiny_detector):
    return FewShotDetector(tiny_detector.encoder)


def test_similarity_is_the_cosine_to_each_centroid():
    east, north, west, query = (prose("human", seed) for seed in range(4))
    vectors = {east: [1, 0], north: [0, 1], west: [-1, 0], query: [0.6, 0.8]}
    encoder = SimpleNamespace(
        device=torch.device("cpu"),
        weights_hash="plane",
        encode=lambda texts: np.array([vectors[text] for text in texts], dtype=np.float32),
    )
    result = FewShotDetector(encoder).match(query, {"west": [west], "pair": [east, north]})
    assert result.similarities == pytest.approx({"west": -0.6, "pair": 1.4 / math.sqrt(2)}, abs=1e-6)
    assert (result.nearest, result.score) == ("pair", result.similarities["pair"])
    assert [(each.set, each.id, each.similarity) for each in result.closest] == [
        ("pair", "2", 0.8),
        ("pair", "1", 0.6),
        ("west", "1", -0.6),
    ]


@pytest.mark.parametrize("size", [1, 3, 120])
def test_a_set_of_any_size_is_saved_whole(matcher, tmp_path, size):
    support = matcher.build_support("known", [prose("machine", seed) for seed in range(size)])
    support.save(tmp_path / "set.json")
    assert matcher.load_support(tmp_path / "set.json") == support
    assert support.vectors.shape == (size, 16)


def test_a_set_is_embedded_again_only_for_other_weights(matcher, tiny_backbone, tmp_path):
    texts = [prose("machine", seed) for seed in range(3)]
    FewShotDetector.from_pretrained(tiny_backbone).build_support("known", texts).save(tmp_path / "set.json")
    stale, fresh = SupportSet.load(tmp_path / "set.json"), matcher.build_support("known", texts)
    assert not np.allclose(stale.vectors, fresh.vectors, atol=1e-3)
    np.testing.assert_allclose(matcher.load_support(tmp_path / "set.json").vectors, fresh.vectors, atol=1e-5)
    assert matcher.match(texts[0], stale).score == pytest.approx(matcher.match(texts[0], fresh).score, abs=1e-5)
    assert matcher.refresh(fresh) is fresh


def test_what_is_missing_is_said(matcher):
    known = matcher.build_support("known", [prose("machine", 0)])
    for support, cause in [
        ([], "at least one support set"),
        ({"a": []}, "at least one English"),
        ([known] * 2, "own name"),
    ]:
        with pytest.raises(LusrError, match=cause):
            matcher.match(prose("human", 0), support)
    with pytest.raises(LusrError, match=r"Text 2 .* too short"):
        matcher.build_support("known", [prose("machine", 0), "Hi."])
    result = matcher.match("Hi.", known)
    assert (result.score, result.nearest) == (None, None)
    assert "too short" in result.reason


def test_a_damaged_set_is_refused(matcher, tmp_path):
    path = tmp_path / "set.json"
    matcher.build_support("known", [prose("machine", 0)]).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"packed_vectors": "AAA"}))
    with pytest.raises(LusrError, match="damaged"):
        matcher.load_support(path)


def test_file_names_are_safe_and_distinct(matcher):
    names = [matcher.build_support(name, prose("machine", 0)).file_name for name in ("a-b", "../a/b", "A B", "\u4f60")]
    assert names[0] == "a-b.support.json"
    assert len(set(names)) == 4
    assert not any("/" in name or name.startswith(".") for name in names)
