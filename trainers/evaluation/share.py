"""How near the estimated share comes to the truth, on mixtures of one human source and one machine source."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, product, zip_longest
from statistics import fmean
from typing import NamedTuple

from lusr_core.accounts.analysis import CorpusAnalyser
from lusr_core.accounts.posts import Post
from lusr_core.cli.output import with_progress
from lusr_core.datasets.rows import grouped
from lusr_core.text.windows import count_words

from ..data.posts import Writer
from .accounts import Row, Scorer

TEXTS, REFERENCE = 1000, 300
SHARES = (0, 0.02, 0.1, 0.5)

_FLAGS_TRIED = 100


class Source(NamedTuple):
    name: str
    posts: Sequence[Post]
    flagged: float
    """The share of its posts that `lusr score` flags."""


class Trial(NamedTuple):
    truth: float
    human: str
    machine: str
    has_reference: bool
    error: float
    holds: bool
    width: float
    error_of_counting: float


def share_trials(
    analyser: CorpusAnalyser, populations: Mapping[str, Sequence[Writer]], score: Scorer, words: int
) -> list[Trial]:
    """Every pair of sources that have posts enough. No mixture has a post twice, or one of its reference's."""
    sides: dict[bool, list[Source]] = {False: [], True: []}
    for name, writers in populations.items():
        is_machine = writers[0].is_machine
        needed = round(TEXTS * max(SHARES)) if is_machine else TEXTS + REFERENCE
        if len(drawn := dict(islice(_posts(writers, words), round(1.02 * needed)))) < needed:
            continue
        scored = score(drawn)
        posts = [replace(scored[text], author=author) for text, author in drawn.items() if not scored[text].reason]
        if len(posts) >= needed:
            tried = analyser.detector.score_many(random.Random(name).sample(list(drawn), _FLAGS_TRIED))
            sides[is_machine].append(Source(name, posts, fmean(each.verdict.is_flag for each in tried)))
    mixtures = list(product(sides[False], sides[True], SHARES))
    return [trial for each in with_progress(mixtures, "Mixing", len(mixtures)) for trial in mixed(analyser, *each)]


def _posts(writers: Sequence[Writer], words: int) -> Iterator[tuple[str, str | None]]:
    """Each with its author, a writer at a time in turn. Models' posts name none, as if each had its own account."""

    def own(writer: Writer) -> Iterator[tuple[str, str | None]]:
        full = (text for text in writer.posts(words) if count_words(text) >= min(words, 50))
        return ((text, None if writer.is_machine else writer.name) for text in full)

    return filter(None, chain.from_iterable(zip_longest(*map(own, writers))))


def mixed(analyser: CorpusAnalyser, human: Source, machine: Source, truth: float) -> Iterator[Trial]:
    draw, generated = random.Random(f"{human.name}{machine.name}{truth}"), round(truth * TEXTS)
    people = draw.sample(human.posts, TEXTS - generated + REFERENCE)
    corpus = [*people[REFERENCE:], *draw.sample(machine.posts, generated)]
    counting = abs((1 - truth) * human.flagged + truth * machine.flagged - truth)
    for reference in ([], people[:REFERENCE]):
        found = analyser.share(corpus, reference)
        assert found.share is not None and found.low is not None and found.high is not None
        error, holds, width = abs(found.share - truth), found.low <= truth <= found.high, found.high - found.low
        yield Trial(truth, human.name, machine.name, bool(reference), error, holds, width, counting)


def share_rows(trials: Sequence[Trial]) -> Iterator[Row]:
    """Errors and widths are in points."""
    for has_reference, own in grouped(trials, lambda trial: trial.has_reference).items():
        groups = {"all": own} | grouped(own, lambda trial: f"{trial.truth:.0%} generated")
        groups |= grouped(own, lambda trial: trial.human) | grouped(own, lambda trial: trial.machine)
        for name, group in groups.items():
            means = {
                title: round(100 * fmean(getattr(trial, field) for trial in group), 1)
                for title, field in (
                    ("% holding the truth", "holds"),
                    ("error", "error"),
                    ("error of counting flags", "error_of_counting"),
                    ("width", "width"),
                )
            }
            yield {"reference": has_reference, "mixtures": name, "trials": len(group)} | means
