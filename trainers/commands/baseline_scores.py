"""`lusr score --detector`: scores by one of the papers' baselines."""

from pathlib import Path

import numpy as np

from lusr_core.cli.output import print_results, share_bar, warn, with_progress
from lusr_core.datasets.corpus import read_corpus
from lusr_core.errors import InputError
from lusr_core.jobs.source import Corpus
from lusr_core.report.tables import baseline_rows
from lusr_core.text.normalise import normalise

from ..baselines.interface import Scorer, score_documents
from ..baselines.neighbours import NeighbourScorer
from ..baselines.registry import Loader
from ..evaluation.protocols.trial import embed


def score_with_baseline(
    inputs: list[str],
    as_json: bool,
    text_column: str | None,
    author_column: str | None,
    device: str | None,
    spec: str,
    reference: list[Path] | None,
    neighbours: int,
) -> None:
    scorer = Loader(device).load(spec)
    if not isinstance(scorer, Scorer):
        rows = [row for row in read_corpus(reference or []) if normalise(row.own_text)]
        if len({row.label for row in rows}) < 2:
            raise InputError(f"{spec} is an encoder. Give it human and machine texts to look up, with --reference.")
        with share_bar("Embedding the reference"):
            known = embed(scorer, [row.own_text for row in rows])
        scorer = NeighbourScorer(scorer, known, np.array([row.label == "machine" for row in rows]), neighbours)
    warn(f"{spec} has no threshold here. Its scores only rank texts, and every verdict is `inconclusive`.")
    results = score_documents(scorer, Corpus(inputs, text_column, author_column=author_column).documents())
    print_results(with_progress(results, "Scoring"), as_json, baseline_rows)
