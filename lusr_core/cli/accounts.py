"""`lusr accounts` and `lusr share`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError
from .corpus import EngineChoice, EngineName, RayAddress, Workers, choose_engine, write_rows
from .options import AuthorColumn, Device, Fast, Inputs, Model, TextColumn
from .output import pages_of, print_json_rows, print_table, share_bar, warn, with_progress

if TYPE_CHECKING:
    from ..accounts.calibration import AccountCalibration
    from ..accounts.posts import Post
    from ..jobs.post_scores import PostScoring
    from ..jobs.source import Corpus
    from ..jobs.tasks import Engine

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a row instead of a table.")]
Reference = Annotated[
    list[str] | None, typer.Option(metavar="PATH", help="Texts of the same kind that are known to be human.")
]
Scores = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A .jsonl file that keeps the texts' scores. A killed run goes on, and a later one scores only new texts.",
        rich_help_panel="Corpora",
    ),
]
Restart = Annotated[
    bool, typer.Option("--restart", help="Start afresh, in place of an earlier --scores.", rich_help_panel="Corpora")
]


def accounts(
    inputs: Inputs,
    author_column: AuthorColumn = None,
    as_json: AsJson = False,
    text_column: TextColumn = None,
    date_column: Annotated[
        str | None, typer.Option(help="Orders each account's texts. By default, they are taken in the input's order.")
    ] = None,
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="The share of human accounts that may be flagged. By default 0.01.")
    ] = None,
    false_discovery_rate: Annotated[
        float | None, typer.Option(help="The share of the flags that may be wrong, such as 0.1. It flags fewer.")
    ] = None,
    reference: Reference = None,
    campaigns: Annotated[bool, typer.Option(help="Link accounts that share passages or write alike.")] = True,
    model: Model = None,
    device: Device = None,
    fast: Fast = False,
    scores: Scores = None,
    restart: Restart = False,
    engine: EngineChoice = EngineName.LOCAL,
    ray_address: RayAddress = None,
    workers: Workers = None,
) -> None:
    """Say which authors' texts, taken together, read as machine-written."""
    from ..accounts.campaigns.search import find_campaigns
    from ..accounts.verdicts import check_rates, judge_accounts, places_by_author
    from ..jobs.post_scores import PostScoring
    from ..jobs.source import Corpus
    from ..report.account_summaries import ACCOUNT_ADVICE, account_rows, accounts_summary
    from ..report.campaigns import campaigns_summary, link_rows

    check_rates(false_alarm_rate, false_discovery_rate)
    task = PostScoring(model, device, fast, [date_column] if date_column else [])
    scorer = _Scorer.of(task, choose_engine(engine, ray_address, workers, [*inputs, *(reference or ())]))
    known = scorer.reference(Corpus(reference or (), text_column))
    corpus = Corpus(inputs, text_column, author_column=author_column)
    posts, texts = scorer.posts(corpus, lambda rows: places_by_author(rows, date_column), scores, restart)
    found = judge_accounts(
        posts,
        scorer.calibration,
        false_alarm_rate=false_alarm_rate,
        false_discovery_rate=false_discovery_rate,
        date_column=date_column,
        reference=known,
    )
    linked = find_campaigns(with_progress(texts.documents(), "Linking")) if campaigns and texts.inputs else None
    found = found.with_campaigns(linked.numbers) if linked else found
    if as_json:
        print_json_rows(account.to_dict() for account in found.accounts)
    else:
        for page in (*pages_of(account_rows(found.accounts)), *pages_of(link_rows(linked) if linked else ())):
            print_table(page)
    warn(accounts_summary(found))
    if campaigns:
        warn(campaigns_summary(linked) if linked else "Campaigns need the texts, and the input holds only scores.")
    if found.flagged:
        warn(ACCOUNT_ADVICE)


def share(
    inputs: Inputs,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A share for each of its values, or each month of a date.")
    ] = None,
    reference: Reference = None,
    as_json: AsJson = False,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    model: Model = None,
    device: Device = None,
    fast: Fast = False,
    scores: Scores = None,
    restart: Restart = False,
    engine: EngineChoice = EngineName.LOCAL,
    ray_address: RayAddress = None,
    workers: Workers = None,
) -> None:
    """Estimate the share of a corpus that is generated."""
    from ..accounts.columns import labels_of
    from ..accounts.share import estimate_shares
    from ..jobs.post_scores import PostScoring
    from ..jobs.source import Corpus
    from ..report.account_summaries import SHARE_LIMIT, share_rows, share_summary

    task = PostScoring(model, device, fast, [by] if by else [])
    scorer = _Scorer.of(task, choose_engine(engine, ray_address, workers, [*inputs, *(reference or ())]))
    known = scorer.reference(Corpus(reference or (), text_column))
    corpus = Corpus(inputs, text_column, author_column=author_column)
    posts, _ = scorer.posts(corpus, lambda rows: by and labels_of(rows, by), scores, restart)
    with share_bar("Estimating"):
        shares = estimate_shares(posts, scorer.calibration, by, known)
    if as_json:
        print_json_rows(each.to_dict() for each in shares)
        return
    for page in pages_of(share_rows(shares, by)):
        print_table(page)
    warn(f"Low and High bound a 95% interval. {SHARE_LIMIT}" if by else share_summary(shares[0]))


@dataclass(frozen=True)
class _Scorer:
    task: "PostScoring"
    engine: "Engine"
    calibration: "AccountCalibration"

    @classmethod
    def of(cls, task: "PostScoring", engine: "Engine") -> "_Scorer":
        from ..accounts.analysis import weights_folder
        from ..accounts.calibration import AccountCalibration

        return cls(task, engine, AccountCalibration.of_weights(weights_folder(task.model, task.fast)))

    def reference(self, corpus: "Corpus") -> list["Post"]:
        from ..accounts.posts import usable_reference

        return usable_reference(self.posts(corpus, usable_reference)[0]) if corpus.inputs else []

    def posts(
        self,
        corpus: "Corpus",
        check: Callable[[Sequence["Post"]], object],
        scores: Path | None = None,
        restart: bool = False,
    ) -> tuple[list["Post"], "Corpus"]:
        """All the posts, and the inputs that hold texts. `check` sees the rows before the long work of scoring."""
        from ..accounts.posts import Post, check_readable
        from ..jobs.post_scores import stored_posts, streamed_posts
        from ..report.account_summaries import unscored_summary

        if restart and not scores:
            raise InputError("--restart needs --scores FILE.")
        stored = {given: stored_posts(Path(given)) for given in corpus.inputs}
        posts = [post for own in stored.values() for post in own or ()]
        texts = [given for given, own in stored.items() if own is None]
        corpus = replace(corpus, inputs=texts, other_columns=self.task.columns)
        corpus = (corpus.without(scores) if scores else corpus).rereadable()
        rows = posts + [Post("", reason=each.reason).of(each, self.task.columns) for each in corpus.documents()]
        check_readable(rows)
        check(rows)
        total = len(rows) - len(posts)
        del rows
        if texts and scores:
            posts += self._kept(corpus, scores, restart)
        elif texts:
            posts += with_progress(streamed_posts(corpus, self.task, self.engine), "Scoring", total)
        check_readable(posts)
        if left_out := unscored_summary(posts):
            warn(left_out)
        return posts, corpus

    def _kept(self, corpus: "Corpus", scores: Path, restart: bool) -> list["Post"]:
        from ..accounts.posts import Post
        from ..jobs.post_scores import earlier_posts, sparing

        if scores.suffix.lower() != ".jsonl":
            raise InputError(f"--scores must end in .jsonl, which {scores} does not.")
        known = {} if restart else earlier_posts(scores, corpus, self.calibration.weights_hash)
        # The finished file stays until its successor is whole, so a killed second run has both to go on from.
        is_renewal = bool(known) and not Path(f"{scores}.partial").exists()
        posts: list[Post] = []
        engine = sparing(self.engine, known, self.task.columns)

        def keep(rows: Iterator[dict[str, Any]]) -> None:
            posts.extend(map(Post.from_dict, rows))

        write_rows(corpus, self.task, engine, scores, restart or is_renewal, "Scoring", keep)
        return posts
