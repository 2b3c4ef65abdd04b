"""A verdict for each account, at a false-alarm rate that is one of accounts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from ..calibration.conformal import texts_needed
from ..detect.calibration import DEFAULT_FALSE_ALARM_RATE
from ..detect.results import Verdict
from ..errors import InputError
from ..progress import pause
from .calibration import AccountCalibration
from .columns import dates_of
from .pooling import Pooled, pool
from .posts import Post, account_of, repeat_groups, usable_reference
from .results import Account, Accounts

FEWEST_WORDS = 10
"""In all of an account's texts together."""

_INCONCLUSIVE = 0.05
_DECIMALS = 4


def check_rates(false_alarm_rate: float | None, false_discovery_rate: float | None) -> None:
    if false_alarm_rate is not None:
        texts_needed(false_alarm_rate)
    if false_discovery_rate is not None and not 0 < false_discovery_rate <= 0.5:
        raise InputError(f"The false-discovery rate is a share above 0 and at most 0.5, not {false_discovery_rate}.")


def judge_accounts(
    posts: Sequence[Post],
    calibration: AccountCalibration,
    *,
    false_alarm_rate: float | None = None,
    false_discovery_rate: float | None = None,
    date_column: str | None = None,
    reference: Sequence[Post] = (),
) -> Accounts:
    """See `CorpusAnalyser.accounts`."""
    check_rates(false_alarm_rate, false_discovery_rate)
    by_author = places_by_author(posts, date_column)
    scored = [place for place, post in enumerate(posts) if not post.reason]
    fit, read, lengths = calibration.read([*(posts[place] for place in scored), *usable_reference(reference)])
    if reference:  # it can only make the test stricter: the thresholds allow for the spread of all people
        loadings, known = fit.scale.loadings(lengths), slice(len(scored), None)
        read -= loadings * max(0, read[known].sum() / loadings[known].sum())
    heights, words = np.zeros(len(posts)), np.array([post.words for post in posts])
    heights[scored] = read[: len(scored)]

    judged, unjudged = [], []
    for author, places in by_author.items():
        pause()
        account, counted = _counted(author, places, posts)
        if account.reason:
            unjudged.append(account)
        else:
            judged.append((account, counted, pool(heights[counted], words[counted], fit.scale)))
    information = np.array([pooled.information for *_, pooled in judged])
    p_values = fit.tails.p_values(information, np.array([pooled.score for *_, pooled in judged]))
    asked = false_alarm_rate or DEFAULT_FALSE_ALARM_RATE
    rate = min(asked, _rate_for_discoveries(p_values, false_discovery_rate)) if false_discovery_rate else asked

    accounts = []
    thresholds = fit.tails.thresholds(information, rate).round(_DECIMALS).tolist()
    for (account, counted, pooled), threshold, p_value in zip(judged, thresholds, p_values.tolist(), strict=True):
        verdict = _verdict(pooled, threshold, is_high=p_value <= max(asked, _INCONCLUSIVE))
        marked = tuple(counted[each] for each in pooled.marked if verdict is Verdict.MIXED)
        account = replace(account, verdict=verdict, marked=tuple(posts[at].id for at in marked), marked_places=marked)
        score, p_value = round(pooled.score, _DECIMALS), float(f"{p_value:.3g}")
        accounts.append(replace(account, score=score, threshold=threshold, p_value=p_value))
    accounts.sort(key=lambda each: (not each.verdict.is_flag, each.p_value, each.author))
    without_author = len(posts) - sum(map(len, by_author.values()))
    return Accounts((*accounts, *unjudged), rate, false_discovery_rate, without_author)


def places_by_author(posts: Sequence[Post], date_column: str | None) -> dict[str, list[int]]:
    order: Iterable[int] = range(len(posts))
    if date_column:
        dates = dates_of(posts, date_column)
        order = sorted(order, key=lambda place: dates[place] or date.min)
    by_author = defaultdict(list)
    for place in order:
        if author := account_of(posts[place].author):
            by_author[author].append(place)
    if not by_author:
        raise InputError("No text has an author. Choose the column that names the account, as with --author-column.")
    return by_author


def _counted(author: str, places: list[int], posts: Sequence[Post]) -> tuple[Account, list[int]]:
    """The account, as yet without a verdict, and the places of the posts that count."""
    scored = [place for place in places if not posts[place].reason]
    firsts = repeat_groups(posts[place] for place in scored)
    counted = [place for at, place in enumerate(scored) if firsts[at] == at]
    repeats = tuple(place for at, place in enumerate(scored) if firsts[at] != at)
    words = sum(posts[place].words for place in counted)
    too_few = f"Its texts have {words} of the {FEWEST_WORDS} words needed in all." if words < FEWEST_WORDS else None
    account = Account(
        author,
        len(counted),
        words,
        repeats=len(repeats),
        unscored=len(places) - len(scored),
        reason=too_few if scored else posts[places[0]].reason,
        places=tuple(places),
        repeat_places=repeats,
    )
    return account, counted


def _rate_for_discoveries(p_values: np.ndarray, false_discovery_rate: float) -> float:
    """Benjamini and Hochberg's."""
    allowed = false_discovery_rate * np.arange(1, len(p_values) + 1) / max(1, len(p_values))
    return float(allowed[np.sort(p_values) <= allowed].max(initial=false_discovery_rate / max(1, len(p_values))))


def _verdict(pooled: Pooled, threshold: float, is_high: bool) -> Verdict:
    if round(pooled.score, _DECIMALS) <= threshold:
        return Verdict.INCONCLUSIVE if is_high else Verdict.NO_EVIDENCE
    is_mixed = pooled.is_divided or round(pooled.whole, _DECIMALS) <= threshold
    return Verdict.MIXED if is_mixed else Verdict.LIKELY_MACHINE
