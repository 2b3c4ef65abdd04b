"""All that is asked of one table: the generated share, over time too, the accounts and the campaigns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .. import progress
from ..documents.corpus_table import Columns, CorpusTable
from ..documents.document import Document
from .analysis import CorpusAnalyser
from .campaigns.results import Campaigns
from .posts import check_readable, usable_reference
from .results import Accounts, Post, Share

if TYPE_CHECKING:
    import pandas as pd

_DATE, _PERIOD = "date", "period"
_MOST_DAYS, _MOST_MONTHS = 45, 72


@dataclass(frozen=True, eq=False)
class CorpusStudy:
    """`documents`, `dates` and `posts` each have one entry for each of the table's rows."""

    table: CorpusTable
    columns: Columns
    documents: Sequence[Document]
    dates: "pd.Series"
    posts: Sequence[Post]
    share: Share
    periods: Sequence[Share]
    """For each day, month or year that has texts, as suits the span of the dates."""
    accounts: Accounts | None
    campaigns: Campaigns | None
    weights_hash: str


class TableAnalysis:
    """Keeps what is slow, so that a cancelled study goes on, and one with other settings scores nothing again."""

    def __init__(self, table: CorpusTable) -> None:
        self.table = table
        self._scored: dict[tuple[str, str | None], Post] = {}
        self._campaigns: dict[tuple[str, str], Campaigns] = {}

    def score(self, analyser: CorpusAnalyser, documents: Sequence[Document]) -> list[Post]:
        keys = [(document.text, document.reason) for document in documents]
        new = {key: document for key, document in zip(keys, documents, strict=True) if key not in self._scored}
        for key, post in zip(new, progress.steps(analyser.score(new.values()), len(new)), strict=True):
            self._scored[key] = post
        return [
            replace(self._scored[key], id=own.id, author=own.author) for key, own in zip(keys, documents, strict=True)
        ]

    def study(
        self, analyser: CorpusAnalyser, columns: Columns, reference: Sequence[Document] = (), **rates: float | None
    ) -> CorpusStudy:
        """`reference` holds texts that are known to be human. `rates` are those of `CorpusAnalyser.accounts`."""
        dates, documents = self.table.dates(columns), self.table.documents(columns)
        first = 0.85 * len(reference) / (len(reference) + len(documents))
        with progress.part(0, first):
            known = usable_reference(self.score(analyser, reference))
        with progress.part(first, 0.85):
            scored = self.score(analyser, documents)
        check_readable(scored)
        days, periods = days_of(dates), _periods(dates)
        numbers = {period: str(number) for number, period in enumerate(sorted(set(periods)))}
        posts = [
            replace(post, fields={_DATE: day, _PERIOD: numbers[period]})
            for post, day, period in zip(scored, days, periods, strict=True)
        ]
        accounts, campaigns = None, None
        if columns.account:
            accounts = analyser.accounts(posts, date_column=columns.date and _DATE, reference=known, **rates)
            with progress.part(0.85, 0.9):
                campaigns = self._campaigns_in(documents, (columns.text, columns.account))
            accounts = accounts.with_campaigns(campaigns.numbers)
        with progress.part(0.9, 0.92):
            whole, weights = analyser.share(posts, known), analyser.detector.weights_hash
        with progress.part(0.92, 1):
            shares = {share.value: share for share in analyser.shares(posts, _PERIOD, known)} if columns.date else {}
        over_time = [replace(shares[number], value=period) for period, number in numbers.items() if period]
        return CorpusStudy(self.table, columns, documents, dates, posts, whole, over_time, accounts, campaigns, weights)

    def _campaigns_in(self, documents: Sequence[Document], columns: tuple[str, str]) -> Campaigns:
        from .campaigns.search import find_campaigns

        if columns not in self._campaigns:
            self._campaigns[columns] = find_campaigns(documents)
        return self._campaigns[columns]


def days_of(dates: "pd.Series") -> "pd.Series":
    return dates.dt.strftime("%Y-%m-%d").fillna("")


def _periods(dates: "pd.Series") -> "pd.Series":
    days = (dates.max() - dates.min()).days
    return dates.dt.strftime("%Y-%m-%d" if days < _MOST_DAYS else "%Y-%m" if days < 30 * _MOST_MONTHS else "%Y").fillna(
        ""
    )
