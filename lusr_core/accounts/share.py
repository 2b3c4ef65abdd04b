"""The generated share of a corpus, from the whole distribution of its posts' heights.

The heights are a mixture of a human curve and a machine curve. Neither is known: each has a lean, a spread and a skew,
with a prior from how the calibration's sources differ. The interval is the share's posterior, over all such curves.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtr, softmax

from ..progress import pause, steps
from .calibration import AccountCalibration, Fit, Populations
from .columns import labels_of
from .posts import Post, account_of, repeat_groups, usable_reference
from .results import Share

_HEIGHT_EDGES = np.arange(-1.5, 5.6, 0.5)
_WORD_EDGES = (12, 30, 80)
# The prior's quantiles. Corpora with no generated text, or with nothing else, are common enough to get their own mass.
_PRIOR_LEVELS, _PRIOR_SHARES = (0.15, 0.4, 0.6, 0.85, 0.96), (0, 0.05, 0.2, 0.6, 1)
# A generator that the detector has never met scores lower than those in the calibration, and less predictably.
_UNKNOWN_LEAN, _UNKNOWN_DOUBT = 0.85, 0.2
# A model leans further in a genre in which people do.
_OF_THE_GENRE = 0.5
_HUMAN_SKEW, _MACHINE_SKEW = 0.12, 0.3
_OUTLIERS = 0.004
# Real curves are not quite of this shape, so no corpus is trusted as more than this many independent texts.
_MOST_TEXTS = 2000
# Beyond this, an account's posts are a source of their own, which the prior allows for.
_LARGEST_CLUSTER = 30
# How far a reference's writers may lean from the corpus's.
_DRIFT = 0.06
_PARTICLES, _STAGES, _MOVES = 800, 10, 3
_SHARE, _HUMAN, _MACHINE, _REFERENCE, _UNKNOWNS = 0, slice(1, 4), slice(4, 7), 7, 8


class _Curves(NamedTuple):
    lean: np.ndarray
    spread: np.ndarray
    skew: np.ndarray


@dataclass(frozen=True)
class _Histogram:
    counts: np.ndarray
    """Bands of length x heights. They add up to the number of independent texts that the posts are worth."""
    loadings: np.ndarray

    @classmethod
    def of(cls, posts: Sequence[Post], heights: np.ndarray, words: np.ndarray, fit: Fit) -> Self:
        loadings, bins = fit.scale.loadings(words), np.digitize(heights, _HEIGHT_EDGES)
        bands = np.digitize(words, _WORD_EDGES)
        masks = [bands == band for band in np.unique(bands)]
        counts = np.array([np.bincount(bins[mask], minlength=len(_HEIGHT_EDGES) + 1) for mask in masks])
        # Kish's design effect. Copies are one text, and one account's posts are alike.
        copies = np.bincount(repeat_groups(posts))
        sizes = np.array([*Counter(account_of(post.author) or at for at, post in enumerate(posts)).values()])
        in_company = (sizes * (np.minimum(sizes, _LARGEST_CLUSTER) - 1)).sum() * np.mean(loadings**2)
        worth = 1 / (((copies**2).sum() + in_company) / len(posts) ** 2 + 1 / _MOST_TEXTS)
        return cls(counts * worth / len(posts), np.array([loadings[mask].mean() for mask in masks]))

    def chances(self, curves: _Curves) -> np.ndarray:
        """Curves x bands x heights, for Jones and Pewsey's sinh-arcsinh curves. The skew hardly moves a mean."""
        lean, spread, skew = (each[:, None, None] for each in curves)
        edges = (_HEIGHT_EDGES - lean * self.loadings[:, None]) / spread + 1.35 * np.sinh(skew)
        below = ndtr(edges * np.cosh(skew) - np.hypot(1, edges) * np.sinh(skew))
        return np.diff(below, prepend=0, append=1)

    def log_likelihood(self, chances: np.ndarray) -> np.ndarray:
        return np.einsum("cbh,bh->c", np.log(chances + _OUTLIERS / chances.shape[-1]), self.counts)


def estimate_shares(
    posts: Sequence[Post], calibration: AccountCalibration, by: str | None = None, reference: Sequence[Post] = ()
) -> list[Share]:
    """See `CorpusAnalyser.shares`. Without `by`, there is one, of all the posts."""
    labels: Sequence[str | None] = labels_of(posts, by) if by else [None] * len(posts)
    known, totals = usable_reference(reference), Counter(labels)
    scored = [post for post in posts if not post.reason]
    fit, heights, words = calibration.read([*scored, *known])
    human = _Histogram.of(known, heights[len(scored) :], words[len(scored) :], fit) if known else None
    places: dict[str | None, list[int]] = defaultdict(list)
    for place, label in enumerate(label for label, post in zip(labels, posts, strict=True) if not post.reason):
        places[label].append(place)

    def share(label: str | None) -> Share:
        if not (own := places[label]):
            return Share(label, 0, unscored=totals[label], reason="No text could be scored.")
        histogram = _Histogram.of([scored[place] for place in own], heights[own], words[own], fit)
        middle, low, high = np.quantile(_posterior(histogram, human, fit), [0.5, 0.025, 0.975]).round(4).tolist()
        return Share(label, len(own), middle, low, high, totals[label] - len(own), len(known))

    values = sorted(totals, key=lambda label: (not label, (label or "").isdecimal() and len(label or ""), label))
    return list(steps(map(share, values or [None]), len(values)))


def _posterior(corpus: _Histogram, reference: _Histogram | None, fit: Fit) -> np.ndarray:
    """Draws of the share. Each unknown is a function of a standard normal."""

    def shares(draws: np.ndarray) -> np.ndarray:
        return np.interp(ndtr(draws[:, _SHARE]), _PRIOR_LEVELS, _PRIOR_SHARES)

    def log_likelihood(draws: np.ndarray) -> np.ndarray:
        human, share = _human_curves(fit.human, draws[:, _HUMAN]), shares(draws)[:, None, None]
        machine = _machine_curves(fit.machine, draws[:, _MACHINE], human)
        total = corpus.log_likelihood((1 - share) * corpus.chances(human) + share * corpus.chances(machine))
        if reference:
            drifted = human._replace(lean=human.lean + _DRIFT * draws[:, _REFERENCE])
            total += reference.log_likelihood(reference.chances(drifted))
        return total

    return shares(_tempered_draws(log_likelihood))


def _human_curves(sources: Populations, draws: np.ndarray) -> _Curves:
    """With heavy tails: now and then a kind of writing, such as sales copy, lies far from all the others."""
    lean, spread, skew = 2 * np.sinh(draws.T / 2)
    return _Curves(sources.lean[0] + sources.lean[1] * lean, _spreads(sources, spread), _HUMAN_SKEW * skew)


def _machine_curves(sources: Populations, draws: np.ndarray, human: _Curves) -> _Curves:
    (lean, spread, skew), (usual, doubt) = draws.T, sources.lean
    own = _UNKNOWN_LEAN * usual * np.exp(np.hypot(doubt / usual, _UNKNOWN_DOUBT) * lean)
    return _Curves(own + _OF_THE_GENRE * human.lean, _spreads(sources, spread), _MACHINE_SKEW * skew)


def _spreads(sources: Populations, draws: np.ndarray) -> np.ndarray:
    return np.exp(sources.log_spread[0] + sources.log_spread[1] * draws)


def _tempered_draws(log_likelihood: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Sequential Monte Carlo from the prior, with moves by differential evolution. It is seeded, so answers repeat."""
    random = np.random.default_rng(0)
    draws = random.standard_normal((_PARTICLES, _UNKNOWNS))
    fits, powers = log_likelihood(draws), np.geomspace(2 / _MOST_TEXTS, 1, _STAGES)
    for power, step in zip(powers, np.diff(powers, prepend=0), strict=True):
        pause()
        kept = np.searchsorted(softmax(step * fits).cumsum(), (np.arange(_PARTICLES) + 0.5) / _PARTICLES)
        draws, fits = draws[kept], fits[kept]
        for _ in range(_MOVES):
            directions = random.permutation(draws) - random.permutation(draws)
            moved = draws + random.uniform(0, 0.6, (_PARTICLES, 1)) * directions
            moved_fits = log_likelihood(moved)
            gain = power * (moved_fits - fits) - (moved**2 - draws**2).sum(axis=1) / 2
            taken = -random.exponential(size=_PARTICLES) < gain
            draws[taken], fits[taken] = moved[taken], moved_fits[taken]
    return draws
