"""Fit the style-change model's second stage, on documents that its encoder and head never saw."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier
from tqdm.auto import tqdm

from lusr_core.changes.calibration import DEFAULT_BOUNDARY_RATE, ChangeCalibration
from lusr_core.changes.detector import StyleChangeDetector, mark_peaks
from lusr_core.changes.hands import likeness_features
from lusr_core.changes.head import ChangeHead
from lusr_core.changes.stretch_readers import StretchReaders
from lusr_core.changes.stretch_weights import Layer, StretchWeights
from lusr_core.changes.stretches import compare_sides, gap_features
from lusr_core.models.hub import locate
from lusr_core.models.pool import EncoderPool
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.records.training import FITTING_FILE, FittingRecord, copy_training_record

from ..data.prose_corpora import check_kinds, read_prose
from ..data.prose_sampler import Example, ProseSampler
from ..settings.change import StretchRecipe, StretchSettings

_FOLDS = 4
_DECIMALS = 5
# The share of pairs of segments by two hands, on one subject, that may be taken for one hand's.
_FALSE_LIKENESS = 0.1


def fit_stretches(recipe: StretchRecipe, data: Path, weights: Path, device: str | None = None) -> None:
    started, settings = time.monotonic(), recipe.model
    detector = StyleChangeDetector.from_pretrained(settings.first_stage, device=device)
    readers = StretchReaders(EncoderPool(device))
    sampler = read_prose(recipe.prose, recipe.prose.train, data, device, "validation")
    kinds, examples = draw_documents(recipe, sampler)
    odds = [detector.head_odds(example.sentences) for example in tqdm(examples, "Reading")]
    features = [
        gap_features(own, compare_sides(example.sentences, readers))
        for own, example in zip(tqdm(odds, "Comparing"), examples, strict=True)
    ]
    for name, own in (("head alone", odds), ("with stretches", out_of_fold(features, examples, settings))):
        tqdm.write(f"Changes found, %, {name}: {found_by_kind(own, examples, kinds)}")
    hidden, output = fit_network(features, examples, settings)
    likeness, alike_above = _fit_likeness(recipe, sampler, readers)
    first_stage = locate(settings.first_stage)
    encoder = StyleEncoder.from_pretrained(first_stage, device="cpu")
    head = ChangeHead.load(first_stage, encoder.dimensions, encoder.weights_hash)
    head.stretches = StretchWeights(
        readers_hash=readers.hash, hidden=hidden, output=output, likeness=likeness, alike_above=alike_above
    )
    StyleChangeDetector(encoder, head).save_pretrained(weights)
    copy_training_record(first_stage, weights)
    minutes = round((time.monotonic() - started) / 60, 1)
    FittingRecord(recipe=recipe.as_record(), minutes=minutes, sources=sampler.sources).save(weights / FITTING_FILE)


def draw_documents(recipe: StretchRecipe, sampler: ProseSampler) -> tuple[list[str], list[Example]]:
    """Each document's kind, and the documents."""
    counts = recipe.documents.model_dump(exclude={"hand_pairs"})
    check_kinds(sampler, counts)
    generator, kinds = random.Random(recipe.seed), [kind for kind, count in counts.items() for _ in range(count)]
    return kinds, [getattr(sampler, kind)(generator) for kind in kinds]


def fit_network(
    features: Sequence[np.ndarray], examples: Sequence[Example], settings: StretchSettings
) -> tuple[Layer, Layer]:
    """Several small networks side by side, as one. The gaps beside a change are left out, since either answer does."""
    rows, labels = np.vstack(features), np.concatenate([example.changes for example in examples])
    near = np.concatenate([np.convolve(example.changes, [1, 0, 1])[1:-1] for example in examples])
    kept, mean, spread = (labels == 1) | (near == 0), rows.mean(axis=0), rows.std(axis=0).clip(1e-6)
    networks = [
        MLPClassifier(
            (settings.width,),
            alpha=settings.penalty,
            batch_size=min(256, kept.sum()),
            learning_rate_init=2e-3,
            tol=1e-3,
            max_iter=1000,
            random_state=seed,
        ).fit((rows[kept] - mean) / spread, labels[kept])
        for seed in range(settings.networks)
    ]
    first = np.hstack([each.coefs_[0] for each in networks]) / spread[:, None]
    return (
        _layer(first, np.hstack([each.intercepts_[0] for each in networks]) - mean @ first),
        _layer(
            np.vstack([each.coefs_[1] for each in networks]) / len(networks),
            np.mean([each.intercepts_[1] for each in networks], axis=0),
        ),
    )


def out_of_fold(
    features: Sequence[np.ndarray], examples: Sequence[Example], settings: StretchSettings
) -> list[np.ndarray]:
    """Each document's odds from a network that was fitted to other documents."""
    odds: dict[int, np.ndarray] = {}
    for used, held in KFold(_FOLDS, shuffle=True, random_state=0).split(features):
        hidden, output = fit_network([features[at] for at in used], [examples[at] for at in used], settings)
        odds |= {at: output(hidden(features[at]).clip(0))[:, 0] for at in held}
    return [odds[at] for at in range(len(features))]


def found_by_kind(odds: Sequence[np.ndarray], examples: Sequence[Example], kinds: Sequence[str]) -> dict[str, int]:
    """The percentage of changes with a boundary within one sentence, at the one-author documents' threshold."""
    honest = [own for own, example in zip(odds, examples, strict=True) if not any(example.changes)]
    calibration = ChangeCalibration.fit("", {"all": honest}, DEFAULT_BOUNDARY_RATE)
    hits: dict[str, list[bool]] = {}
    for own, example, kind in zip(odds, examples, kinds, strict=True):
        marked = mark_peaks(list(1 / (1 + np.exp(-own))), calibration.threshold(len(own), DEFAULT_BOUNDARY_RATE))
        for gap in np.flatnonzero(example.changes).tolist():
            hits.setdefault(kind, []).append(any(marked[max(0, gap - 1) : gap + 2]))
    return {kind: round(100 * np.mean(own)) for kind, own in hits.items()}


def _fit_likeness(recipe: StretchRecipe, sampler: ProseSampler, readers: StretchReaders) -> tuple[Layer, float]:
    same, generator = [True, False] * recipe.documents.hand_pairs, random.Random(recipe.seed)
    rows = np.array([likeness_features(sampler.two_segments(each, generator), readers)[0, 1] for each in same])
    model = LogisticRegression(C=100, max_iter=5000).fit(rows, same)
    odds = model.decision_function(rows)
    alike_above = round(float(np.quantile(odds[1::2], 1 - _FALSE_LIKENESS)), _DECIMALS)
    tqdm.write(f"Pairs of segments by one hand that read alike, %: {100 * np.mean(odds[::2] > alike_above):.0f}")
    return _layer(model.coef_.T, model.intercept_), alike_above


def _layer(weights: np.ndarray, biases: np.ndarray) -> Layer:
    return Layer(weights=weights.round(_DECIMALS).tolist(), biases=biases.round(_DECIMALS).tolist())
