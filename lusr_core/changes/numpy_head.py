"""The heads' forward passes for one window of prose or PAN sentences, without torch."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from .layout import COSINE_GAIN, HABIT_GAIN, REACHES, VECTOR_GAIN, VIEWS, shared_stems

_erf = np.vectorize(math.erf, otypes=[np.float32])


def window_odds(
    weights: Mapping[str, np.ndarray],
    vectors: np.ndarray,
    habits: np.ndarray,
    stems: Sequence[frozenset[str]],
    is_pan: bool,
) -> np.ndarray:
    """The log-odds at each gap. `weights` is the head's state, and `vectors` is sentences x views x dimensions."""
    linear, vectors = partial(_linear, weights), (vectors - weights["offset"]) / weights["scale"]
    if "products.weight" in weights:
        return _direct_odds(weights, vectors, habits, is_pan)
    learnt = linear("project", vectors.reshape(len(vectors), -1)) / len(VIEWS) + linear("project_habits", habits)
    units = [rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (vectors[:, 0], vectors[:, 1], learnt)]
    similarities = np.stack([*(_times(rows, rows) for rows in units), shared_stems(stems, len(stems))])
    left, right = _sides(len(vectors))
    described = np.hstack([learnt, habits])
    differences = (right - left)[2:] @ described
    compared, kind = _compare_sides(similarities, left, right), np.full((len(vectors) - 1, 1), is_pan, np.float32)
    parts = [described[:-1], described[1:], *differences, *(2 * np.abs(differences)), 4 * compared, kind]
    context = gaps = _gelu(linear("gap", np.hstack(parts)))
    for layer in ("l0", "l1"):
        context = _both_ways(weights, layer, context)
    return linear("odds", _gelu(linear("mix", np.hstack([gaps, context]))))[:, int(is_pan)]


def _direct_odds(
    weights: Mapping[str, np.ndarray], vectors: np.ndarray, habits: np.ndarray, is_pan: bool
) -> np.ndarray:
    linear, before, after = partial(_linear, weights), vectors[:-1, 0], vectors[1:, 0]
    sides = np.hstack([before, vectors[1:].reshape(len(after), -1), HABIT_GAIN * habits[:-1], HABIT_GAIN * habits[1:]])
    sizes = np.linalg.norm(vectors[:, 0], axis=1, keepdims=True)
    cosines = COSINE_GAIN * (before * after).sum(axis=1, keepdims=True) / (sizes[:-1] * sizes[1:])
    differences = np.hstack([np.abs(np.diff(habits, axis=0)), cosines, np.full_like(cosines, is_pan)])
    from_vectors = VECTOR_GAIN * (linear("gap", sides) + linear("products", before * after))
    gaps = _gelu(from_vectors + linear("differences", differences))
    return linear("odds", np.hstack([gaps, _both_ways(weights, "l0", gaps)]))[:, int(is_pan)]


def _linear(weights: Mapping[str, np.ndarray], name: str, rows: np.ndarray) -> np.ndarray:
    return _times(rows, weights[f"{name}.weight"]) + weights[f"{name}.bias"]


def _both_ways(weights: Mapping[str, np.ndarray], layer: str, rows: np.ndarray) -> np.ndarray:
    return np.hstack([_gru(weights, layer, rows), _gru(weights, f"{layer}_reverse", rows[::-1])[::-1]])


def _times(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """einsum keeps BLAS from starting threads beside ours."""
    return np.einsum("ni,ji->nj", rows, matrix)


def _gelu(values: np.ndarray) -> np.ndarray:
    return values * (1 + _erf(values / math.sqrt(2))) / 2


def _gru(weights: Mapping[str, np.ndarray], layer: str, rows: np.ndarray) -> np.ndarray:
    into, onward, into_bias, onward_bias = (
        weights[f"context.{name}_{layer}"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    states = [np.zeros(onward.shape[1], np.float32)]
    for given in (_times(rows, into) + into_bias).reshape(len(rows), 3, -1):
        carried = (onward @ states[-1] + onward_bias).reshape(3, -1)
        reset, update = (1 + np.tanh((given[:2] + carried[:2]) / 2)) / 2
        states.append((1 - update) * np.tanh(given[2] + reset * carried[2]) + update * states[-1])
    return np.stack(states[1:])


def _sides(sentences: int) -> tuple[np.ndarray, np.ndarray]:
    """Weights that average the sentences before and after each gap: reaches x gaps x sentences."""
    after, reach = np.arange(sentences) - np.arange(sentences - 1)[:, None], np.reshape(REACHES, (-1, 1, 1))
    left, right = (after <= 0) & (after > -reach), (after > 0) & (after <= reach)
    return (left / left.sum(2, keepdims=True)).astype("f"), (right / right.sum(2, keepdims=True)).astype("f")


def _compare_sides(similarities: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    to_left, to_right = left @ similarities[:, None], right @ similarities[:, None]
    left_size, right_size = (
        np.sqrt(np.einsum("vrgt,rgt->gvr", each, side).clip(1e-3))
        for each, side in ((to_left, left), (to_right, right))
    )
    cosines = np.einsum("vrgt,qgt->gvrq", to_left, right) / (left_size[..., None] * right_size[..., None, :])
    backward, forward = (similarities[:, 1:] * (left[-1] > 0)).max(2), (similarities[:, :-1] * (right[-1] > 0)).max(2)
    return np.hstack([cosines.reshape(len(cosines), -1), backward.T, forward.T])
