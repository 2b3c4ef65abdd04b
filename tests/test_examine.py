import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from lusr_core import Document, Examiner, FewShotDetector, LusrError, StyleChangeDetector, ZeroShotDetector
from lusr_core.models.pool import EncoderPool
from lusr_core.models.torch import weights
from lusr_core.progress import watching
from lusr_core.text import structure
from tests.synthetic import ESSAY, prose

TWO_HANDS = f"{prose('human', 1, 12)} {prose('machine', 1, 12)}"
TEXTS = [TWO_HANDS, "x", Document("lost.pdf", "", reason="It cannot be read."), prose("machine", 2)]
SUPPORT = {"people": [prose("human", 3)], "machines": [prose("machine", 3)]}


@pytest.fixture
def examiner(tiny_weights, tiny_change_weights):
    return Examiner(tiny_weights, change_model=tiny_change_weights, device="cpu")


@pytest.fixture
def backbones_loaded(monkeypatch):
    loaded, load = [], weights.load_backbone
    monkeypatch.setattr(weights, "load_backbone", lambda *given: loaded.append(given) or load(*given))
    return loaded


@pytest.mark.parametrize("given_as", [list, iter])
def test_an_examination_holds_what_each_model_says_alone(examiner, tiny_weights, tiny_change_weights, given_as):
    found = list(examiner.examine_many(given_as(TEXTS), support=SUPPORT, false_alarm_rate=0.05, boundary_rate=0.1))
    detector = ZeroShotDetector.from_pretrained(tiny_weights, device="cpu")
    change_detector = StyleChangeDetector.from_pretrained(tiny_change_weights, device="cpu")
    matcher = FewShotDetector.from_pretrained(tiny_weights, device="cpu")
    assert [one.document.id for one in found] == ["1", "2", "lost.pdf", "4"]
    assert [one.detection for one in found] == list(detector.score_many(TEXTS, false_alarm_rate=0.05))
    assert [one.changes for one in found] == list(change_detector.detect_many(TEXTS, false_alarm_rate=0.1))
    assert [one.match for one in found] == list(matcher.match_many(TEXTS, SUPPORT))


def test_a_text_is_normalised_once_for_all_the_models(examiner, monkeypatch):
    sets = [examiner.matcher.build_support(name, texts) for name, texts in SUPPORT.items()]
    seen, normalise = [], structure.normalised_blocks
    monkeypatch.setattr(structure, "normalised_blocks", lambda text, *more: seen.append(text) or normalise(text, *more))
    examiner.examine(TWO_HANDS, support=sets, prompt="Write about a boat.")
    assert seen == [TWO_HANDS]


def test_only_the_models_that_are_asked_for_are_loaded(tiny_weights, tmp_path):
    examiner = Examiner(tiny_weights, style_model=tmp_path / "absent", change_model=tmp_path / "absent", device="cpu")
    found = examiner.examine(prose("machine", 1), changes=False)
    assert (found.detection.verdict, found.changes, found.match, found.baseline) == ("likely_machine", None, None, None)
    with pytest.raises(LusrError, match="no folder of weights"):
        examiner.examine(prose("machine", 1))


def test_the_shipped_style_weights_are_loaded_once_for_two_models():
    examiner = Examiner(device="cpu")
    found = examiner.examine(ESSAY, detect=False, support={"itself": [ESSAY]}, known=[prose("human", 1, 40)])
    assert (found.match.nearest, found.changes.reason, found.baseline.reason) == ("itself", None, None)
    assert examiner.matcher.encoder is examiner.writer_baseline.encoder


def test_weights_are_shared_by_their_content_and_not_by_their_place(tiny_weights, tmp_path):
    pool, copied = EncoderPool("cpu"), shutil.copytree(tiny_weights, tmp_path / "copied")
    first = pool.load(tiny_weights)
    assert pool.load(copied).model is first.model
    tensors = weights.read_tensors(copied / weights.ADAPTER_FILE)
    weights.write_tensors(copied / weights.ADAPTER_FILE, {name: 2 * tensor for name, tensor in tensors.items()})
    assert pool.load(copied).weights_hash != first.weights_hash


def test_threads_that_ask_together_get_one_model(examiner):
    with ThreadPoolExecutor(4) as threads:
        models = list(threads.map(lambda _: examiner.change_detector, range(4)))
    assert len(set(map(id, models))) == 1


def test_one_call_s_calibration_does_not_stick(examiner):
    own = examiner.stored_calibration().model_copy(update={"false_alarm_rate": 0.05})
    assert examiner.examine(TWO_HANDS, calibration=own).detection.false_alarm_rate == 0.05
    assert examiner.examine(TWO_HANDS).detection.false_alarm_rate == 0.01


def test_every_segment_at_every_rate_gets_a_verdict_and_progress_only_rises(examiner):
    shares = []
    with watching(shares.append):
        found = examiner.examine(TWO_HANDS, boundary_rates=[0.02, 0.2])
    assert found.changes_at[0.02] == found.changes
    assert set(found.segments) == {segment for marking in found.changes_at.values() for segment in marking.segments}
    first, last = found.changes.segments
    assert (found.segments[first].verdict.is_flag, found.segments[last].verdict.is_flag) == (False, True)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"known": [], "earlier": []}, "Give one of them"), ({"changes": False, "boundary_rates": [0.1]}, "needs")],
)
def test_options_that_conflict_are_refused(examiner, options, cause):
    with pytest.raises(LusrError, match=cause):
        examiner.examine(TWO_HANDS, **options)
