"""Tell a rewording from another sentence on the same subject, by its meaning, its words and the order of ideas."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from ..locations import ASSETS
from ..models.compiled import unit
from ..storage import StoredModel
from .meaning import Meaning

REWORDING_FILE = ASSETS / "drafts" / "rewording.json"

_CANDIDATES = 4
_ORDER_WEIGHT = 0.35
# Of the two texts' mean vector, which stands for their subject. Taking all of it would blind a very short pair.
_SUBJECT_REMOVED = 0.7
# A token above this weight is a content word that at most three sentences hold.
_RARE = 0.55
_GAIN_OF_A_JOIN = 0.05
_ROWS_AT_ONCE = 256
# The share of a sentence's tokens that a draft must cover for it to anchor the order.
_SURE = 0.7


def evidence(
    draft: Sequence[Meaning], final: Sequence[Meaning], kept: Sequence[Sequence[int]]
) -> tuple[list[list[int]], dict[str, np.ndarray]]:
    """For each sentence of `final`, its likeliest sources in `draft`, and the features of that match by name."""
    pair = _Pair(draft, final)
    rows, is_kept = np.arange(len(final)), np.array([bool(own) for own in kept])
    candidates, best_claim = pair.nearest()
    cosines, order = pair.cosine(rows[:, None], candidates), pair.order(rows[:, None], candidates)
    chosen = (cosines + _ORDER_WEIGHT * (order["before"] + order["after"])).argmax(axis=1)
    sources = np.array([own[0] if own else found for own, found in zip(kept, candidates[rows, chosen], strict=True)])

    likenesses = [pair.likeness(row, source) for row, source in enumerate(sources)]
    found = {name: np.array([each[name] for each in likenesses]) for name in likenesses[0]}
    cosine, covered = pair.cosine(rows, sources), found["covered_nearby"]
    lengths, old_lengths = (np.array([len(each.tokens) for each in text]) for text in (final, draft))
    steps = np.diff(sources, prepend=-1, append=len(draft))
    in_order = (steps > 0) & (steps <= 2)
    # The sources of the nearest sure sentences on both sides, whatever was added in between.
    sure = np.flatnonzero(is_kept | (covered > _SURE))
    anchors = np.array([-1, *sources[sure], len(draft)])
    gaps = sources - anchors[np.searchsorted(sure, rows)], anchors[np.searchsorted(sure, rows, "right") + 1] - sources
    found |= pair.order(rows, sources) | {
        "cosine": cosine,
        "under_the_best_claim": best_claim[sources] - cosine,
        "length": np.log(lengths),
        "length_ratio": abs(np.log(lengths / old_lengths[sources])),
        "claims": np.log(np.bincount(sources, lengths)[sources] / old_lengths[sources]),
        "source_is_kept": np.isin(sources, [source for own in kept for source in own]),
        "follows": in_order[:-1],
        "precedes": in_order[1:],
        "fills_a_gap": np.sum([(gap > 0) & (gap <= 2) for gap in gaps], axis=0),
        "all_in_order": np.full(len(final), in_order.mean()),
    }
    for name in ("cosine", "covered_nearby", "same_pairs", "rare_words"):
        values = np.pad(found[name], 1, "reflect")
        found |= {f"{name}_beside": values[:-2] + values[2:], f"{name}_overall": np.full(len(final), values.mean())}
        found[f"{name}_in_step"] = values[:-2] * in_order[:-1] + values[2:] * in_order[1:]
    return [pair.with_joined(row, source) for row, source in enumerate(sources.tolist())], found


class RewordingModel(StoredModel):
    """A small network over the features of `evidence`. `trainers/evaluation/drafts.py` fits it."""

    FORMAT = "lusr-rewording"
    COMPACT = True

    meaning_model: str
    weights: dict[str, list[float]]
    """From each feature to the hidden units."""
    biases: list[float]
    votes: list[float]
    threshold: float

    def is_reworded(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        hidden = np.sum([np.outer(features[name], row) for name, row in self.weights.items()], axis=0)
        return np.tanh(hidden + self.biases) @ self.votes > self.threshold


class _Pair:
    def __init__(self, draft: Sequence[Meaning], final: Sequence[Meaning]) -> None:
        self._draft, self._final = draft, final
        old, new = (np.array([each.vector for each in text]) for text in (draft, final))
        subject = _SUBJECT_REMOVED * np.vstack([old, new]).mean(axis=0)
        self._old, self._new = unit(old - subject), unit(new - subject)
        # The subject's own words are in many sentences, and so count for little.
        self._holders = Counter(token for each in (*draft, *final) for token in set(each.tokens))
        self._old_weights, self._new_weights = (list(map(self._weights, text)) for text in (draft, final))

    def nearest(self) -> tuple[np.ndarray, np.ndarray]:
        """Each new sentence's candidates, and each old one's highest cosine.

        This product alone grows with both lengths. It is under a thousandth of the work at 10,000 words.
        """
        candidates, best_claim = [], np.full(len(self._old), -1.0)
        for start in range(0, len(self._new), _ROWS_AT_ONCE):
            cosines = self._new[start : start + _ROWS_AT_ONCE] @ self._old.T
            candidates.append(np.argpartition(-cosines, range(min(_CANDIDATES, len(self._old))))[:, :_CANDIDATES])
            best_claim = np.maximum(best_claim, cosines.max(axis=0))
        return np.vstack(candidates), best_claim

    def cosine(self, new: np.ndarray, old: np.ndarray) -> np.ndarray:
        """0 where either index is outside its text."""
        is_inside = (new >= 0) & (new < len(self._new)) & (old >= 0) & (old < len(self._old))
        return (self._new.take(new, 0, mode="clip") * self._old.take(old, 0, mode="clip")).sum(axis=-1) * is_inside

    def order(self, new: np.ndarray, old: np.ndarray) -> dict[str, np.ndarray]:
        """How alike the sentences are just before both, just after both, and further on each side."""
        return {
            name: np.max([self.cosine(new + far, old + far + slip) for slip in (-1, 0, 1)], axis=0)
            for name, far in (("before", -1), ("after", 1), ("further_before", -2), ("further_after", 2))
        }

    def likeness(self, new: int, old: int) -> dict[str, float]:
        """Neighbours count, since a rewording can split and join."""
        sentence, source, weights = self._final[new], self._draft[old], self._new_weights[new]
        olds, news = slice(max(0, old - 1), old + 2), slice(max(0, new - 1), new + 2)
        tokens = [token for each in self._draft[olds] for token in each.tokens]
        pairs, is_shared = set(pairwise(tokens)), np.array([token in tokens for token in sentence.tokens])
        return {
            "joined": (unit(self._old[olds] + self._old[old]) @ self._new[new]).max(),
            "split": (unit(self._new[news] + self._new[new]) @ self._old[old]).max(),
            "plain_cosine": sentence.vector @ source.vector,
            "covered": _covered(sentence, [source], weights),
            "covered_nearby": _covered(sentence, self._draft[olds], weights),
            "covers": _covered(source, self._final[news], self._old_weights[old]),
            "same_words": is_shared @ weights / weights.sum(),
            "same_pairs": sum(each in pairs for each in pairwise(sentence.tokens)) / len(sentence.tokens),
            "rare_words": np.log1p((is_shared & (weights > _RARE)).sum()),
        }

    def with_joined(self, new: int, old: int) -> list[int]:
        """`old`, and a neighbour if the two together are clearly nearer to the new sentence."""
        around = range(max(0, old - 1), min(old + 2, len(self._old)))
        cosines = unit(self._old[around] + self._old[old]) @ self._new[new]
        is_joined = cosines.max() > cosines[around.index(old)] + _GAIN_OF_A_JOIN
        return sorted([old, around[cosines.argmax()]]) if is_joined else [old]

    def _weights(self, sentence: Meaning) -> np.ndarray:
        return np.where(sentence.is_content, 1, 0.15) / np.sqrt([self._holders[token] for token in sentence.tokens])


def _covered(sentence: Meaning, by: Sequence[Meaning], weights: np.ndarray) -> float:
    """How near its tokens are, on average, to their nearest in the other sentences."""
    nearest = np.max([(sentence.states @ each.states.T).max(axis=1) for each in by], axis=0)
    return float(nearest @ weights / weights.sum())
