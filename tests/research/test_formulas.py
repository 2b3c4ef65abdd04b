import math
import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from lusr_core.records.metrics import unit_rows
from tests.synthetic import prose
from trainers.baselines import token_statistics as statistics
from trainers.baselines.neighbours import machine_shares
from trainers.baselines.registry import Loader
from trainers.baselines.rewriting import PerturbedRank, fill_spans, mask_spans

LN2 = math.log(2)


def two_tokens(reference=(1 / 2, 1 / 4, 1 / 8, 1 / 8)):
    """The scorer gives 1/2, 1/4, 1/8 and 1/8 twice. The text takes the first choice, and then the second."""
    logits = torch.tensor([[1 / 2, 1 / 4, 1 / 8, 1 / 8]] * 2).log()
    return statistics.TokenStatistics.of(torch.tensor([0, 1]), logits, torch.tensor([reference] * 2).log())


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [
        (statistics.entropy, -1.75 * LN2),
        (statistics.rank, -1.5),
        (statistics.log_rank, -LN2 / 2),
        (statistics.likelihood_rank_ratio, 3),
        # In bits, each token's surprise has mean 1.75 and variance 3.75 - 1.75^2; the text's is 3 in all.
        (statistics.curvature, (3.5 - 3) / math.sqrt(2 * 0.6875)),
    ],
)
def test_one_model_s_statistics_by_hand(statistic, expected):
    assert statistic(two_tokens()) == pytest.approx(expected, rel=1e-5)


def test_binoculars_by_hand():
    """The performer's mean surprise is 1.5 bits at the text, and 2.25 at a uniform observer's choices."""
    assert statistics.binoculars(two_tokens(reference=(1 / 4,) * 4)) == pytest.approx(-1.5 / 2.25)


def test_every_token_is_read_and_agrees_with_the_model_s_own_loss(tiny_llama):
    reader = Loader("cpu").reader(str(tiny_llama))
    ids = reader.scorer.tokenizer(prose("human", 0), return_tensors="pt")["input_ids"]
    loss = reader.scorer.model(ids, labels=ids).loss.item()
    assert reader.read(prose("human", 0)).log_likelihood.mean().item() == pytest.approx(-loss, rel=1e-5)
    long = prose("human", 0, sentences=100)
    assert len(reader.read(long).rank) == reader.scorer.count_tokens(long) - 1 > 1024


@given(st.integers(2, 200), st.integers(0, 50))
def test_masking_loses_no_word_and_spans_do_not_touch(length, seed):
    words = [f"w{n}" for n in range(length)]
    masked, spans = mask_spans(words, random.Random(seed))
    assert fill_spans(masked, spans, "") == " ".join(words)
    assert "> <" not in masked
    assert [len(span.split()) for span in spans] == [2] * max(1, round(0.075 * length))


def test_fills_go_to_their_own_places():
    answer = "<pad><extra_id_0> very old<extra_id_1><extra_id_2> stray</s><pad>"
    assert (
        fill_spans("a <extra_id_0> dog <extra_id_1> off", ["big red", "ran far"], answer)
        == "a very old dog ran far off"
    )


def test_npr_is_the_copies_log_rank_over_the_text_s(tiny_llama, tiny_t5, monkeypatch):
    loader, text, copies = Loader("cpu"), prose("human", 0), [prose("machine", 0), prose("machine", 1)]
    monkeypatch.setattr(PerturbedRank, "perturb", lambda self, text: copies)
    own, first, second = loader.load(f"logrank:{tiny_llama}").score([text, *copies])
    assert loader.load(f"npr:{tiny_llama},{tiny_t5}").score([text]) == [pytest.approx((first + second) / 2 / own)]


def test_dna_gpt_compares_the_second_half_with_new_ones(tiny_llama, monkeypatch):
    """The score is checked against transformers' loss on the text's second half, and on the sampled ones."""
    scorer, text = Loader("cpu").load(f"dna-gpt:{tiny_llama}"), prose("human", 0, 2)
    sample, outputs = scorer.generator.sample, []
    monkeypatch.setattr(scorer.generator, "sample", lambda *a, **k: outputs.append(sample(*a, **k)) or outputs[-1])
    (score,) = scorer.score([text])

    def second_half_loss(ids):
        labels = ids.clone()
        labels[:, : ids.shape[1] // 2] = -100
        return scorer.generator.model(ids, labels=labels).loss.item()

    own = second_half_loss(scorer.generator.tokenizer(text, return_tensors="pt")["input_ids"])
    assert score == pytest.approx(second_half_loss(outputs[0].sequences) - own, abs=1e-3)
    assert score < 0


def test_neighbours_agree_with_scikit_learn():
    generator = np.random.default_rng(0)
    known, queries = (unit_rows(generator.normal(size=(count, 6))) for count in (80, 300))
    is_machine = generator.random(80) < 0.4
    shares = machine_shares(queries, known, is_machine, most=100)
    for k in (1, 7, 80):
        expected = KNeighborsClassifier(k, metric="cosine").fit(known, is_machine).predict_proba(queries)[:, 1]
        np.testing.assert_allclose(shares[:, k - 1], expected)
