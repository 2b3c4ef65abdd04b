"""The shipped margin for a second look in fp32, against the real errors of int8 on the shipped DeepSVDD weights."""

import pytest

from lusr_core import Calibration, PreparedDocument
from lusr_core.datasets.corpus import read_corpus, sample_corpus
from lusr_core.detect.calibration import Band
from lusr_core.detect.fast_path import FastPath
from lusr_core.detect.statistics import document_score
from lusr_core.encoder.onnx import export
from lusr_core.encoder.onnx.cache import CACHE_VARIABLE
from lusr_core.locations import ASSETS, DETECTOR_WEIGHTS
from lusr_core.signals import compiled
from lusr_core.signals.interface import scored_passages
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import opening


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """In int8, whether or not that is quicker on this CPU."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(tmp_path_factory.mktemp("cache")))
        patch.setattr(export, "_LEAST_SPEED_UP", -1)
        yield compiled.CompiledDetector.open(DETECTOR_WEIGHTS)


def score_in(precision, model, document):
    scores = [model.score(window.text, precision) for window in document.own_windows]
    return document_score(scored_passages(document.text, document.own_windows, scores))


def score_beside(threshold, model, document):
    band = Band(min_words=0, populations={"all": [threshold] * 199}, machine=[])
    calibration = Calibration(weights_hash=model.weights_hash, false_alarm_rate=0.01, bands=[band])
    return document_score(next(FastPath(model, calibration).score([document])))


def assert_rounding_decides_no_verdict(model, texts):
    """Each text meets the furthest threshold that its two scores still fall on either side of, and one far away."""
    for document in map(PreparedDocument, texts):
        rounded, exact = (score_in(precision, model, document) for precision in ("int8", "fp32"))
        assert score_beside(exact + (rounded - exact) / 100, model, document) == exact
        assert score_beside(rounded - 0.1, model, document) == rounded


def test_the_margin_covers_the_examples(model):
    files = sorted((ASSETS / "examples").rglob("*.txt"))
    assert_rounding_decides_no_verdict(model, [file.read_text(encoding="utf-8") for file in files])


def test_the_margin_covers_real_texts_in_the_middle_of_the_scale(model, shared_data):
    """Polished texts lie there, and int8 moves them most. The margin was not chosen on these."""
    rows = sample_corpus(read_corpus([shared_data / "detect/unseen/apt_eval"]), 20)
    assert_rounding_decides_no_verdict(model, [opening(normalise(row.text), 100) for row in rows])
