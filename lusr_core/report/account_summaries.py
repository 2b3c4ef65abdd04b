"""Accounts and shares as sentences and rows, in words that accuse no one."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..accounts.results import Account, Accounts, Post, Share
from ..text.warnings import counted
from .tables import Row
from .wording import percent

ACCOUNT_ADVICE = (
    "A flag is not proof: some people write this way, above all in sales copy, and many use a model to translate or "
    "polish their own words. Read an account's texts before you act on it."
)
SHARE_LIMIT = "Generated text that the detector cannot tell from human writing, as in terse summaries, is not counted."


def accounts_summary(found: Accounts) -> str:
    chance = found.expected_by_chance
    expected = "fewer than one" if chance < 0.5 else f"about {chance:,.0f}"
    notes = [
        f"{found.flagged:,} of {counted(found.judged, 'account')} {'is' if found.flagged == 1 else 'are'} flagged.",
        f"At a false-alarm rate of {100 * found.false_alarm_rate:.2g}%, chance alone would flag {expected}.",
    ]
    if found.false_discovery_rate:
        notes.append(f"It is set so that on average at most {percent(found.false_discovery_rate)} of flags are wrong.")
    elif found.flagged and chance >= max(1, found.flagged / 4):
        notes.append("So many of these flags may be wrong. A false-discovery rate keeps only the surest.")
    if unjudged := len(found.accounts) - found.judged:
        notes.append(f"Too little could be read of {counted(unjudged, 'other account')}.")
    if found.without_author:
        notes.append(f"No account is named for {counted(found.without_author, 'text')}.")
    return " ".join(notes)


def share_summary(share: Share) -> str:
    if share.share is None or share.low is None or share.high is None:
        return share.reason or ""
    notes = [
        f"An estimated {share.share:.1%} of {counted(share.texts, 'text')} is generated "
        f"(95% interval: {share.low:.1%} to {share.high:.1%})."
    ]
    if share.high - share.low > 0.5:
        notes.append("These texts say too little: quote the interval, and not the estimate.")
    elif not share.low:
        notes.append("It may be none at all.")
    notes.append(SHARE_LIMIT)
    if share.reference_texts:
        notes.append(f"This takes the {share.reference_texts:,} reference texts to be human, and of the same kind.")
    else:
        notes.append("Texts of the same kind that are known to be human would narrow the interval.")
    return " ".join(notes)


def unscored_summary(posts: Sequence[Post]) -> str:
    """Empty if every post has a score."""
    unscored = [post for post in posts if post.reason]
    if not unscored:
        return ""
    kinds = Counter((post.reason or "")[:20] for post in unscored)
    example = next(post for post in unscored if (post.reason or "").startswith(kinds.most_common(1)[0][0]))
    return f"Left out: {len(unscored):,} of {counted(len(posts), 'text')}. Such as {example.id}: {example.reason}"


def account_rows(accounts: Iterable[Account]) -> list[Row]:
    return [
        {
            "Account": each.author,
            "Verdict": each.verdict.replace("_", " "),
            "Score": each.score,
            "Threshold": each.threshold,
            "Texts": each.texts,
            "Words": each.words,
            "Campaign": each.campaign,
            "Note": each.reason or _note(each),
        }
        for each in accounts
    ]


def share_rows(shares: Iterable[Share], by: str | None) -> list[Row]:
    def percentage(value: float | None) -> str | None:
        return None if value is None else f"{value:.1%}"

    return [
        {
            **({"Value": each.value or "(none)"} if by else {}),
            "Texts": each.texts,
            "Generated": percentage(each.share),
            "Low": percentage(each.low),
            "High": percentage(each.high),
        }
        for each in shares
    ]


def _note(account: Account) -> str:
    marked = ", ".join(map(str, account.marked[:5])) + ", ..." * (len(account.marked) > 5)
    notes = [
        f"{len(account.marked)} marked: {marked}" * bool(marked),
        counted(account.repeats, "repeat") * bool(account.repeats),
    ]
    return "; ".join(filter(None, notes))
