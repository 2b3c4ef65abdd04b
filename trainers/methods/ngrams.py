"""Fit the n-gram experts: for each family, a linear SVM against all the human text."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from lusr_core.datasets.rows import grouped
from lusr_core.errors import InputError
from lusr_core.signals.families import FAMILIES, HUMAN
from lusr_core.signals.ngram_experts import NgramConfig, NgramExperts
from lusr_core.signals.ngram_features import hash_ngrams
from lusr_core.text.windows import WINDOW_WORDS, count_words, group_sentences

from ..data.sentence_mix import SentenceMix
from ..data.surface_habits import vary
from ..settings.sentences import ExpertSettings, NgramSettings

_WINDOWS_A_TEXT = 7
# The evidence of a family that has no texts.
_SILENT = -100.0


@dataclass(frozen=True)
class Examples:
    counts: sparse.csr_array
    """Windows x buckets, for each token of the window."""
    weights: np.ndarray
    """They add up to 1."""
    sources: np.ndarray

    def of_source(self, source: str) -> "Examples":
        kept = np.flatnonzero(self.sources == source)
        if not len(kept):
            raise InputError(f"An expert names the source {source}, which has no texts in that family.")
        return Examples(self.counts[kept], self.weights[kept] / self.weights[kept].sum(), self.sources[kept])


def fit_experts(mix: SentenceMix, held_out: SentenceMix, settings: NgramSettings, seed: int) -> NgramExperts:
    """The `held_out` human windows give the evidence its unit. A family without texts gets no say."""
    human, unseen = (count_ngrams(each, HUMAN, settings, seed) for each in (mix, held_out))
    weights, offsets = np.zeros((2**settings.bits, len(FAMILIES))), [_SILENT] * len(FAMILIES)

    def standardised(fitted: np.ndarray) -> np.ndarray:
        return fitted / np.cov(unseen.counts @ fitted, aweights=unseen.weights) ** 0.5

    for family, experts in grouped(settings.experts, lambda expert: expert.family).items():
        if mix.texts.get(family):
            examples = count_ngrams(mix, family, settings, seed)
            for expert in experts:
                own = examples.of_source(expert.source) if expert.source else examples
                fitted = standardised(fit_expert(human, own, expert, seed))
                weights += np.outer(fitted, [({family: 1.0} | expert.votes).get(name, 0) for name in FAMILIES])
    for column, family in enumerate(FAMILIES):
        if weights[:, column].any():
            weights[:, column] = standardised(weights[:, column])
            centre = unseen.counts @ weights[:, column] @ unseen.weights
            offsets[column] = round(-centre - settings.handicaps.get(family, 0), 4)
    config = NgramConfig(orders=settings.orders, bits=settings.bits, offsets=offsets)
    return NgramExperts(config, weights)


def fit_expert(human: Examples, machine: Examples, settings: ExpertSettings, seed: int) -> np.ndarray:
    """Each n-gram is scaled by its log ratio between the labels, which frees the telling ones from the penalty."""
    size = len(human.weights) + len(machine.weights)
    totals = [each.counts.T @ each.weights * len(machine.weights) * WINDOW_WORDS for each in (human, machine)]
    ratios = np.log((totals[1] + settings.smoothing) / (totals[0] + settings.smoothing))
    counts = sparse.vstack([human.counts, machine.counts], format="csr", dtype=np.float64)
    counts.data *= ratios[counts.indices] * WINDOW_WORDS**0.5
    labels = np.arange(size) >= len(human.weights)
    importance = np.concatenate([human.weights, machine.weights]) * len(machine.weights)
    model = LinearSVC(C=settings.cost, dual=True, tol=0.1, random_state=seed).fit(counts, labels, importance)
    return model.coef_[0] * ratios


def count_ngrams(mix: SentenceMix, label: str, settings: NgramSettings, seed: int) -> Examples:
    return count_windows(_windows(mix, label, random.Random(f"{seed} {label}")), settings.orders, settings.bits)


def count_windows(windows: Iterable[tuple[Sequence[str], float, str]], orders: int, bits: int) -> Examples:
    """Each window comes as its sentences, its weight and its source."""
    rows, weights, sources = [], [], []
    for sentences, weight, source in windows:
        rows.append(hash_ngrams(sentences, orders, bits).buckets.ravel())
        weights.append(weight)
        sources.append(source)
    sizes = np.array([len(row) for row in rows])
    values = np.repeat((orders / sizes).astype(np.float32), sizes)
    starts = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
    counts = sparse.csr_array((values, np.concatenate(rows), starts), shape=(len(rows), 2**bits))
    counts.sum_duplicates()
    return Examples(counts, np.array(weights), np.array(sources))


def _windows(mix: SentenceMix, label: str, generator: random.Random) -> Iterator[tuple[Sequence[str], float, str]]:
    for text, share in zip(mix.texts[label], mix.shares(label), strict=True):
        groups = group_sentences([count_words(sentence) for sentence in text.sentences])
        kept = generator.sample(groups, min(len(groups), _WINDOWS_A_TEXT))
        for group in kept:
            yield vary(text.sentences[group.start : group.stop], generator), share / len(kept), text.source
