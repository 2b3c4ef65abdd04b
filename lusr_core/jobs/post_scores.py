"""A corpus as posts, for `lusr accounts` and `lusr share`. What has been scored before is not scored again."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..accounts.analysis import CorpusAnalyser
from ..accounts.posts import Post, text_digest
from ..documents import Document
from ..errors import InputError
from ..storage.ownership import opens_with
from .row_files import read_rows
from .source import Corpus, DocumentBatch, Position
from .tasks import Batches, BatchResults, Engine, Task, Worker, task_settings

_OF_A_SCORED_ROW = {"id", "author", "reason", "score", "words", "model"}


@dataclass(frozen=True)
class PostScoring:
    model: str | None = None
    device: str | None = None
    fast: bool = False
    columns: Sequence[str] = ()

    def load(self) -> Worker:
        analyser = CorpusAnalyser.from_pretrained(self.model, device=self.device, fast=self.fast)

        def work(rows: Iterable[Document | Post]) -> Iterator[Post]:
            rows = list(rows)
            fresh = analyser.score([row for row in rows if isinstance(row, Document)], self.columns)
            return (row if isinstance(row, Post) else next(fresh) for row in rows)

        settings = task_settings("accounts", analyser.detector.weights_hash, analyser.detector.back_end)
        return Worker(work, settings | {"choice of columns": ", ".join(self.columns)})


def streamed_posts(corpus: Corpus, task: PostScoring, engine: Engine) -> Iterator[Post]:
    with closing(engine(task, partial(corpus.batches, Position()))) as outcomes:
        for outcome in outcomes:
            yield from outcome.results


def stored_posts(path: Path) -> Iterator[Post] | None:
    """The rows of a file from `--scores` or `lusr score --out`, or None if it is no such file."""
    first: Mapping[str, Any] = {}
    if path.is_file() and opens_with(path, rb'\{"id": |PAR1'):
        with suppress(InputError), closing(read_rows(path)) as rows:
            first = next(rows, {})
    if "text" in first or not (first.keys() >= _OF_A_SCORED_ROW and first.keys() & {"sketch", "passages"}):
        return None
    return map(partial(_stored_post, path), read_rows(path))


def earlier_posts(path: Path, corpus: Corpus, weights_hash: str) -> dict[str, Post]:
    """By digest, those that a finished run left in `path`, which the next run replaces."""
    stored = list(stored_posts(path) or ())
    known = {post.digest: post for post in stored if post.digest and post.model == weights_hash and not post.reason}
    staying = known.keys() & (text_digest(document.text) for document in corpus.documents() if known)
    if stored and 2 * len(staying) <= len(known):
        raise InputError(
            f"{path} holds the scores of another corpus, model or command. "
            "Give another --scores, or add --restart to replace it."
        )
    return known


def sparing(engine: Engine, known: Mapping[str, Post], columns: Sequence[str]) -> Engine:
    """An engine that is handed the `known` posts in place of their texts."""

    def spared(batches: Batches) -> Iterator[DocumentBatch]:
        for batch in batches():
            found = ((each, known.get(text_digest(each.text))) for each in batch.documents)
            rows: list[Any] = [post.of(each, columns) if post and not each.reason else each for each, post in found]
            yield replace(batch, documents=rows)

    def run(task: Task, batches: Batches) -> Generator[BatchResults, None, None]:
        return engine(task, partial(spared, batches))

    return run


def _stored_post(path: Path, row: Mapping[str, Any]) -> Post:
    try:
        return Post.from_dict(row)
    except (KeyError, TypeError) as error:
        raise InputError(f"{path} has a row that LUSR did not write. Give the corpus itself.") from error
