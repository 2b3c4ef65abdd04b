"""Fit the calibration for accounts and the generated share, on accounts that are made from a labelled corpus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
from scipy.special import ndtr

from lusr_core.accounts.calibration import (
    INFORMATION,
    LEVELS,
    RATES,
    USUAL_WORDS,
    WORDS,
    AccountCalibration,
    Fit,
    Populations,
    PostScale,
    Tails,
)
from lusr_core.accounts.pooling import FULL_WORDS, pool
from lusr_core.accounts.posts import Post, repeat_groups
from lusr_core.calibration.conformal import check_enough
from lusr_core.datasets.rows import grouped
from lusr_core.errors import InputError
from lusr_core.text.windows import count_words, first_words

from ..data.posts import Writer

_LENGTHS = (40, 8, 100, 20, 40, 250)
_MOST_POSTS, _POSTS_OF_A_TEXT = 30, 5
_SIZES = (1, 2, 3, 5, 10, 20, 30)
_SMALLEST_SOURCE = 25
_FEWEST_SOURCES = 3


@dataclass(frozen=True)
class Drawn:
    population: str
    is_machine: bool
    texts: list[str]


@dataclass(frozen=True)
class _Measured:
    population: str
    values: np.ndarray
    words: np.ndarray


def draw_accounts(populations: Mapping[str, Sequence[Writer]], words: int) -> Iterator[Drawn]:
    """About this many `words` of each population, in posts of many lengths. Writers of several texts go first."""
    for name, writers in populations.items():
        if sum(len(writer.texts) for writer in writers) < _SMALLEST_SOURCE:
            continue
        left = words
        for number, writer in enumerate(_in_turn(writers)):
            length, is_exact = _LENGTHS[number % len(_LENGTHS)], number // len(_LENGTHS) % 2 == 0
            posts = writer.posts(length, exact=is_exact, from_a_text=1 if writer.is_machine else _POSTS_OF_A_TEXT)
            texts = list(islice(posts, min(_MOST_POSTS, max(2, max(400, words // 25) // length))))
            yield Drawn(name, writer.is_machine, texts)
            if length == min(_LENGTHS):
                yield Drawn(name, writer.is_machine, [first_words(text, WORDS[0]) for text in texts])
            if (left := left - sum(map(count_words, texts))) <= 0:
                break


def _in_turn(writers: Sequence[Writer]) -> list[Writer]:
    if not writers[0].is_machine:
        return sorted(writers, key=lambda writer: len(writer.texts) < 3)
    parts = [
        [Writer(each.population, each.name, True, each.texts[at : at + 3]) for at in range(0, len(each.texts), 3)]
        for each in writers
    ]
    return [writer for row in zip_longest(*parts) for writer in row if writer]


def fit_calibration(accounts: Sequence[Drawn], posts: Mapping[str, Post], weights_hash: str) -> AccountCalibration:
    """`posts` has each text's scores."""
    scored = []
    for account in accounts:
        own = [posts[text] for text in account.texts if not posts[text].reason]
        if distinct := [own[first] for first in dict.fromkeys(repeat_groups(own))]:
            scored.append((account, distinct))
    people = [account for account, _ in scored if not account.is_machine]
    check_enough(len(people), 0.01, "human writers")

    def fit(measure: str) -> Fit:
        sides: dict[bool, list[_Measured]] = {False: [], True: []}
        for account, own in scored:
            values, words = np.array([(getattr(post, measure), post.words) for post in own]).T
            sides[account.is_machine].append(_Measured(account.population, values, words))
        scale = _fit_scale(sides[False])
        human, machine = (_fit_populations(side, scale) for side in sides.values())
        if machine.lean[0] <= max(0, human.lean[0]):
            raise InputError("The detector does not score these machine texts above the human ones.")
        return Fit(scale=scale, tails=_fit_tails(sides[False], scale), human=human, machine=machine)

    return AccountCalibration(
        weights_hash=weights_hash,
        writers=len(people),
        populations=len({account.population for account in people}),
        by_score=fit("score"),
        by_evidence=None if scored[0][1][0].evidence is None else fit("evidence"),
    )


def _fit_scale(people: Sequence[_Measured]) -> PostScale:
    values, words = np.concatenate([each.values for each in people]), np.concatenate([each.words for each in people])
    quantiles = _local_quantiles(values, ndtr(LEVELS[:-1]), words, WORDS, 0.35)
    slopes = (quantiles[:, -1] - quantiles[:, -3]) / (LEVELS[-2] - LEVELS[-4])
    table = np.column_stack([quantiles, quantiles[:, -1] + slopes * (LEVELS[-1] - LEVELS[-2])]).round(5).tolist()
    scale = PostScale(quantiles=table, information=1, growth=0)

    # The mean product of the heights of two posts by one writer is the variance that they share.
    several = [(scale.heights(each.values, each.words), each.words) for each in people if len(each.words) > 1]
    if not several:
        raise InputError("No writer has two posts. Give corpora with authors, or with longer texts.")
    products = np.array([(own.sum() ** 2 - (own**2).sum()) / (len(own) ** 2 - len(own)) for own, _ in several])
    lengths = np.array([own.mean() for _, own in several])
    shared = np.array([np.average(products, weights=_nearness(lengths, knot, 0.35)) for knot in WORDS]).clip(0.05, 0.9)
    growth, level = np.polyfit(np.log(np.divide(WORDS, USUAL_WORDS)), np.log(shared / (1 - shared)), 1)
    return PostScale(quantiles=table, information=round(np.exp(level), 4), growth=round(max(0, growth), 4))


def _fit_tails(people: Sequence[_Measured], scale: PostScale) -> Tails:
    """Each writer gives an account of each size that their posts allow. The tiniest score low by design."""
    pooled = [
        pool(scale.heights(each.values[:size], each.words[:size]), each.words[:size], scale)
        for each in people
        for size in _SIZES
        if size <= len(each.words) and each.words.max() >= FULL_WORDS
    ]
    scores, information = np.array([(each.score, each.information) for each in pooled]).T
    quantiles = _local_quantiles(scores, 1 - np.array(RATES[:-1]), information, INFORMATION, 0.5)
    # Few writers have many posts, and few kinds of writer, so larger accounts never get a lower threshold.
    quantiles = np.maximum.accumulate(quantiles, axis=0)
    slopes = (quantiles[:, -1] - quantiles[:, -3]) / np.log(RATES[-4] / RATES[-2])
    table = np.column_stack([quantiles, quantiles[:, -1] + slopes * np.log(RATES[-2] / RATES[-1])])
    return Tails(quantiles=table.round(4).tolist())


def _fit_populations(accounts: Sequence[_Measured], scale: PostScale) -> Populations:
    curves = []
    for own in grouped(accounts, lambda each: each.population).values():
        values, words = np.concatenate([each.values for each in own]), np.concatenate([each.words for each in own])
        heights, loadings = scale.heights(values, words), scale.loadings(words)
        lean = heights @ loadings / (loadings @ loadings)
        curves.append((lean, np.log(np.std(heights - lean * loadings))))
    if len(curves) < _FEWEST_SOURCES:
        raise InputError(
            f"Each side needs {_FEWEST_SOURCES} sources of {_SMALLEST_SOURCE} texts, to show how they vary."
        )
    lean, log_spread = np.transpose([np.mean(curves, axis=0), np.std(curves, axis=0, ddof=1)]).round(4).tolist()
    return Populations(lean=lean, log_spread=log_spread)


def _local_quantiles(
    values: np.ndarray, levels: np.ndarray, places: np.ndarray, knots: Sequence[float], width: float
) -> np.ndarray:
    weights = (_nearness(places, knot, width) for knot in knots)
    return np.array([np.quantile(values, levels, weights=each, method="inverted_cdf") for each in weights])


def _nearness(places: np.ndarray, knot: float, width: float) -> np.ndarray:
    return np.exp(-0.5 * (np.log(places / knot) / width) ** 2)
