import json
import shutil

import numpy as np
import pytest
from tokenizers import Tokenizer

from lusr_core import ZeroShotDetector
from lusr_core.errors import CalibrationError, WeightsError
from lusr_core.report.html import passages_html
from lusr_core.signals.evidence_head import EvidenceHead
from lusr_core.signals.fusion import sentence_scores
from lusr_core.signals.ngram_experts import NgramConfig, NgramExperts
from lusr_core.signals.ngram_features import hash_ngrams
from lusr_core.signals.tagger import BackEnd, SentenceTagger
from tests.synthetic import prose, rows, write_json_lines

INSERT = prose("machine", 900, 6)
MIXED = f"{prose('human', 901, 9)} {INSERT} {prose('human', 902, 9)}"


@pytest.fixture(scope="module", params=[False, True], ids=["fused", "fast"])
def detector(request, tiny_sentence_weights):
    return ZeroShotDetector.from_pretrained(tiny_sentence_weights, device="cpu", fast=request.param)


def experts_that_weigh(words):
    """The `words`' last n-gram has weight 6 for current models, and every other has none."""
    weights = np.zeros((2**16, 3))
    weights[hash_ngrams([words], 2, 16).buckets[1, 1], 0] = 6
    return NgramExperts(NgramConfig(orders=2, bits=16, offsets=[-1, -2, -3]), weights)


def test_a_sentences_evidence_is_its_mean_weight():
    evidence = experts_that_weigh("rich tapestry").evidence(["Life is a rich tapestry", "It is rich.", "tapestry"])
    assert evidence.tolist() == [[0, -2, -3], [-1, -2, -3], [-1, -2, -3]]


def test_phrases_come_from_the_weights():
    text = "We saw a rich tapestry, and left."
    assert text[slice(*experts_that_weigh("rich tapestry").phrases(text)[0])] == "rich tapestry"
    assert experts_that_weigh("poor rug").phrases(text) == []


def test_a_sentence_is_weighed_as_its_neighbours_family():
    evidence = np.array([[9, 0, 0], [9, 0, 0], [3, 9, 0], [9, 0, 0]], float)
    assert sentence_scores(evidence, [10] * 4)[2] == pytest.approx(0.5, abs=1e-4)


def test_whole_texts_get_their_verdicts(detector):
    assert detector.score(prose("machine", 903, 30)).verdict == "likely_machine"
    results = list(detector.score_many(prose("human", seed, 12) for seed in range(910, 950)))
    assert sum(result.verdict.is_flag for result in results) <= 2
    assert not any(result.phrases for result in results if result.verdict == "no_evidence")


def test_an_inserted_passage_is_marked_and_explained(detector):
    result = detector.score(MIXED)
    assert result.verdict == "mixed" and result.model == detector.weights_hash
    [marked] = [result.text[mark.start : mark.end] for mark in result.marked]
    # The tiny tagger lets a window's other sentences colour the one on each side.
    spill = 0 if detector.back_end.startswith("n-grams") else 1
    assert INSERT in marked and max(side.count(".") for side in marked.split(INSERT)) <= spill
    assert " ".join(result.text[each.start : each.end] for each in result.sentences) == MIXED
    assert all(0 <= each.score <= 1 for each in result.sentences)
    assert result.phrases and all(each.text == MIXED[each.start : each.end] in marked for each in result.phrases)
    page = passages_html(result, detector.calibration)
    assert page.count("marked passage</span>") == 1 and f'<b class="telling">{result.phrases[0].text}</b>' in page


def test_a_score_does_not_depend_on_its_batch(detector):
    texts = [MIXED, "Too short.", prose("machine", 5), prose("human", 6, 40)]
    assert [each.score for each in detector.score_many(texts)] == [detector.score(text).score for text in texts]


def test_a_saved_detector_gives_the_same_result(detector, tiny_weights, tmp_path):
    folder = shutil.copytree(tiny_weights, tmp_path / "held another")
    detector.save_pretrained(folder)
    assert ZeroShotDetector.from_pretrained(folder, device="cpu").score(MIXED) == detector.score(MIXED)


def test_torch_and_onnx_agree_on_a_window_past_the_models_limit(tiny_sentence_weights):
    windows = [[prose("machine", 1, 1), "Caf\u00e9 <s> \u4f60.", prose("human", 2, 30)], ["Short."]]
    onnx, torch = (SentenceTagger.load(tiny_sentence_weights, "cpu", each).evidence(windows) for each in (None, "fp32"))
    assert np.concatenate(onnx) == pytest.approx(np.concatenate(torch), abs=1e-3)
    assert np.ptp(np.concatenate(onnx)) > 1


def test_each_token_counts_for_its_own_sentence(tiny_sentence_weights):
    tokenizer = SentenceTagger.load(tiny_sentence_weights, "cpu").back_end.tokenizer
    echo = BackEnd("echo", tokenizer, lambda rows: [np.array([row] * 3).T for row in rows])
    sentences = [prose("machine", 1, 1), "Caf\u00e9 \u4f60.", prose("human", 2, 30), "A"]
    plain = Tokenizer.from_str(tokenizer.to_str())
    plain.no_truncation()
    alone = [plain.encode(" " + text, add_special_tokens=False).ids for text in sentences]
    assert SentenceTagger(echo, EvidenceHead(np.eye(3), np.zeros(3), None)).evidence([sentences])[0][
        :, 0
    ] == pytest.approx(list(map(np.mean, alone)))


def test_plainly_human_windows_are_spared_the_tagger(tiny_sentence_weights, monkeypatch):
    read, evidence = [], SentenceTagger.evidence
    monkeypatch.setattr(SentenceTagger, "evidence", lambda self, given: read.extend(given) or evidence(self, given))
    detector = ZeroShotDetector.from_pretrained(tiny_sentence_weights, device="cpu")
    detector.score(prose("machine", 1, 160))
    assert len(read) == 20
    detector.score(prose("human", 1, 160))
    assert len(read) < 38


def test_the_fast_flag_scores_and_calibrates_by_the_ngrams_alone(lusr, tiny_sentence_weights, corpus, tmp_path):
    essays = write_json_lines(tmp_path / "essays.jsonl", rows(1, 990))
    model, own = ("--model", tiny_sentence_weights), tmp_path / "own.json"
    expected = json.loads((tiny_sentence_weights / "fast/calibration.json").read_text())["weights_hash"]
    assert lusr("calibrate", corpus / "references.jsonl", "--out", own, "--fast", *model).code == 0
    fast = lusr("score", essays, "--json", "--fast", "--calibration", own, *model).rows
    assert [(row["model"], row["verdict"] == "likely_machine") for row in fast] == [(expected, False), (expected, True)]
    assert set(fast[0]["sentences"][0]) == {"start", "end", "score"}
    with pytest.raises(CalibrationError, match="other weights"):
        ZeroShotDetector.from_pretrained(tiny_sentence_weights, calibration=own).score(MIXED)


def test_a_detector_without_ngrams_has_no_fast_mode(tiny_weights):
    with pytest.raises(WeightsError, match="no fast mode"):
        ZeroShotDetector.from_pretrained(tiny_weights, fast=True)


@pytest.mark.parametrize("name", ["tagger.safetensors", "fast/ngrams.safetensors", "fast/ngrams.json", "tagger.json"])
def test_a_missing_part_is_an_error_that_names_it(tiny_sentence_weights, tmp_path, name):
    folder = shutil.copytree(tiny_sentence_weights, tmp_path / "weights")
    (folder / name).unlink()
    with pytest.raises(WeightsError, match=name):
        ZeroShotDetector.from_pretrained(folder, device="cpu")
