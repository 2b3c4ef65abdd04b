"""Corpora of human texts, each with a model's paraphrase."""

from collections.abc import Iterable
from pathlib import Path

from lusr_core.datasets.rows import Row, read_rows

from ..settings.common import LEAST_OVERLAP


class Pair(Row):
    text: str
    paraphrase: str
    paraphraser: str = ""
    overlap: float | None = None
    """The share of words that the two have in common. A low one marks a loose rewrite or a refusal."""


def read_pairs(paths: Iterable[Path]) -> list[Pair]:
    """The pairs that are neither copies nor loose rewrites."""
    return [
        pair
        for pair in read_rows(paths, Pair)
        if pair.text.strip() and pair.paraphrase.strip() and pair.text.split() != pair.paraphrase.split()
        if pair.overlap is None or pair.overlap >= LEAST_OVERLAP
    ]
