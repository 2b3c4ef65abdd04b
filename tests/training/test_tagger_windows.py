import json
import random

import numpy as np
import pytest

from lusr_core.signals.families import FAMILIES
from lusr_core.signals.ngram_experts import NgramConfig, NgramExperts
from lusr_core.signals.ngram_features import hash_ngrams
from trainers.data.sentence_mix import SentenceMix
from trainers.data.tagger_windows import SentenceSampler
from trainers.settings.sentences import MixSettings, WindowSettings

DRAWS = 600


@pytest.fixture
def mix(tmp_path):
    """One human text in four has the model's favourite word."""
    rows = [("human", word) for word in ("barn", "fence", "gate", "tapestry")] + [("machine", "realm")]
    lines = [
        json.dumps({"label": label, "source": "farm", "text": " ".join(f"We saw {word} number {n}." for n in range(9))})
        for label, word in rows
    ]
    (tmp_path / "farm.jsonl").write_text("\n".join(lines))
    settings = MixSettings(train=["farm.jsonl"])
    return SentenceMix(settings, settings.train, tmp_path)


def draw(mix, is_human, **settings):
    sampler = SentenceSampler(mix, WindowSettings(families={"current": 1}, co_written=0, **settings))
    return [sampler.draw(20, is_human, random.Random(seed)).sentences for seed in range(DRAWS)]


def test_a_splice_labels_each_sentence_with_its_own_writer(mix):
    for window in draw(mix, True, spliced=1):
        assert (window[0][1], window[-1][1]) == ("human", "current")
    sentences = [pair for window in draw(mix, False, spliced=1) for pair in window]
    assert {label for text, label in sentences if "realm" in text} == {"current"}
    assert {label for text, label in sentences if "barn" in text} == {"human"}


def test_half_of_the_human_windows_are_the_most_machine_like_of_several(mix, tmp_path):
    weights = np.zeros((2**16, len(FAMILIES)))
    weights[hash_ngrams(["tapestry"], 1, 16).buckets[0, 0]] = 1
    NgramExperts(NgramConfig(orders=1, bits=16, offsets=(0, 0, 0)), weights).save(tmp_path)

    def share(windows):
        return np.mean([any("tapestry" in text for text, _ in window) for window in windows])

    assert share(draw(mix, True, spliced=0)) == pytest.approx(1 / 4, abs=0.06)
    mined = draw(mix, True, spliced=0, miner=tmp_path, candidates=8)
    assert share(mined) == pytest.approx((1 / 4 + 1 - 0.75**8) / 2, abs=0.06)
    assert {label for window in mined for _, label in window} == {"human"}
