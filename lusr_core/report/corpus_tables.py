"""A study of a corpus as rows: one an account, and one for each row of the user's own table."""

import re
from decimal import Decimal

from ..accounts.results import Account
from ..accounts.study import CorpusStudy
from . import account_summaries
from .tables import Row
from .wording import HEADLINES

ONLY_IN_THE_FILE = ("Threshold",)

_OURS = "LUSR "
_NEGATIVE = re.compile(r"-(?:0|[1-9]\d*)(?:\.\d+)?")


def account_rows(study: CorpusStudy) -> list[Row]:
    """The most suspect first."""
    return [
        row | {"Verdict": HEADLINES[account.verdict]}
        for account, row in zip(accounts_of(study), account_summaries.account_rows(accounts_of(study)), strict=True)
    ]


def text_rows(study: CorpusStudy) -> list[Row]:
    """The user's rows and columns in their order, and then ours. Those from an earlier study give way."""
    import pandas as pd

    found: list[Row] = [
        {"text score": rounded(post.score), "words": post.words, "note": post.reason} for post in study.posts
    ]
    for account in accounts_of(study):
        marked = set(account.marked_places)
        about = {"account verdict": HEADLINES[account.verdict], "account score": rounded(account.score)}
        for place in account.places:
            found[place] |= about | {"marked": "yes" if place in marked else "", "campaign": account.campaign}
    frame = study.table.frame
    ours = pd.DataFrame(found, frame.index, dtype=object).add_prefix(_OURS)
    # As text, a negative number would be taken for a formula and get an apostrophe.
    own = frame.map(lambda cell: Decimal(cell) if _NEGATIVE.fullmatch(cell) else cell)
    return list(own.drop(columns=ours.columns, errors="ignore").join(ours).to_dict("records"))


def accounts_of(study: CorpusStudy) -> tuple[Account, ...]:
    return study.accounts.accounts if study.accounts else ()


def rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 3)
