"""A study of a corpus as HTML, for the app and for a client."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..accounts.results import Account, Share
from ..accounts.study import CorpusStudy, days_of
from ..documents.corpus_table import Columns, CorpusTable
from ..errors import InputError
from ..text.warnings import counted
from .account_summaries import ACCOUNT_ADVICE, accounts_summary, share_summary, unscored_summary
from .campaigns import campaigns_html
from .corpus_tables import accounts_of
from .folders import report_page
from .templates import render
from .wording import HEADLINES

_POSTS_SHOWN, _POSTS_IN_A_REPORT, _ACCOUNTS_IN_A_REPORT = 300, 3, 50
_AXIS_TOPS = (0.05, 0.1, 0.2, 0.5, 1)
_TITLE = "Generated text in a corpus"


def preview_html(table: CorpusTable, columns: Columns) -> str:
    """One row as the chosen columns read it, so that a wrong choice shows at once."""
    texts = table.frame[columns.text].drop(list(table.damaged))
    number, problem, day = texts.str.strip().astype(bool).idxmax(), "", None
    try:
        day = days_of(table.dates(columns))[number]
    except InputError as error:
        problem = str(error)
    account = table.frame[columns.account][number] if columns.account else ""
    row = {"number": number, "text": texts[number], "account": account, "day": day}
    return render("corpus_preview.html", table=table, rows=counted(len(table.frame), "row"), problem=problem, **row)


def share_html(study: CorpusStudy) -> str:
    notes = [study.table.note, unscored_summary([replace(post, id=f"row {post.id}") for post in study.posts])]
    if damaged := list(study.table.damaged.values()):
        notes.append(f"{counted(len(damaged), 'row')} could not be read. {damaged[0]}")
    if undated := study.columns.date and int(study.dates.isna().sum()):
        notes.append(f"Left out of the chart for want of a date that can be read: {counted(undated, 'row')}.")
    return render(
        "corpus_share.html",
        study=study,
        rows=counted(len(study.posts), "row"),
        summary=share_summary(study.share),
        notes=list(filter(None, notes)),
        chart=_chart(study.periods),
    )


def accounts_html(study: CorpusStudy) -> str:
    if not study.accounts:
        return render("small_print.html", text="No column of accounts was chosen, so no account was judged.")
    title = counted(len(accounts_of(study)), "account")
    return render("question_welcome.html", title=title, lines=[accounts_summary(study.accounts), ACCOUNT_ADVICE])


def account_html(study: CorpusStudy, account: Account, highest: int | None = None) -> str:
    """With its texts in the order of their dates, or with only the `highest` in score."""
    marked, repeats = set(account.marked_places), set(account.repeat_places)
    days = days_of(study.dates.iloc[list(account.places)])
    posts: list[dict[str, Any]] = [
        {"post": study.posts[place], "text": study.documents[place].text, "day": day, "is_marked": place in marked}
        | {"is_repeat": place in repeats}
        for place, day in zip(account.places, days, strict=True)
    ]
    if highest:
        distinct = (each for each in posts if each["post"].score is not None and not each["is_repeat"])
        posts = sorted(distinct, key=lambda each: (-each["is_marked"], -each["post"].score))[:highest]
    posts.sort(key=lambda each: (not each["day"], each["day"]))
    return render(
        "corpus_account.html",
        account=account,
        headline=HEADLINES[account.verdict],
        posts=posts[:_POSTS_SHOWN],
        are_highest=bool(highest),
        counted=counted,
    )


def corpus_page(study: CorpusStudy, title: str = "", notes: str = "") -> str:
    """One page for a client. It names only the accounts that are flagged or in a campaign."""
    flagged = [account for account in accounts_of(study) if account.verdict.is_flag]
    cards = [
        share_html(study),
        accounts_html(study),
        *(account_html(study, account, _POSTS_IN_A_REPORT) for account in flagged[:_ACCOUNTS_IN_A_REPORT]),
    ]
    return report_page(
        "corpus_report.html",
        title.strip() or _TITLE,
        date=datetime.date.today(),
        assignment="",
        notes=notes,
        study=study,
        cards=cards,
        other_flagged=flagged[_ACCOUNTS_IN_A_REPORT:],
        campaigns=campaigns_html(study.campaigns, is_open=True) if study.campaigns else "",
    )


def _chart(periods: Sequence[Share]) -> dict[str, object] | None:
    """A period without texts keeps its place, so that time runs evenly."""
    import pandas as pd

    if len(periods) < 2:
        return None
    by_name = {period.value: period for period in periods}
    names = pd.period_range(pd.Period(periods[0].value), pd.Period(periods[-1].value)).astype(str)
    highest = max(period.high or 0 for period in periods)
    return {
        "bins": [(name, by_name.get(name)) for name in names],
        "top": next(top for top in _AXIS_TOPS if top >= highest),
    }
