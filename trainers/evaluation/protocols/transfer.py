"""Zero-shot ranking in distribution and beyond it (LUSR paper, section 6), and nearest neighbours (appendix C)."""

import re
from collections.abc import Sequence

import numpy as np

from lusr_core.calibration.conformal import conformal_threshold, texts_needed
from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.errors import InputError
from lusr_core.records.benchmark import Figures
from lusr_core.records.metrics import Estimate, auroc, auroc_estimate, rate_estimate

from ...baselines.embedders import Embedder
from ...baselines.interface import Scorer
from ...baselines.neighbours import machine_shares
from .selection import Selection
from .trial import embed, score

NEIGHBOURS = (1, 2, 3, 5, 10, 25, 50, 100)
CAUGHT = "Caught at 1% false alarms, %"

_RATE = 0.01
_KNOWN_FOR_EACH_QUERY = 2


class Transfer:
    def __init__(self, selection: Selection) -> None:
        rows = [row for row in read_corpus(selection.corpus) if not row.is_polished]
        splits = split_by_novelty(rows, read_corpus(selection.train)) if selection.train else {"All texts": rows}
        drawn = {name: _draw_both(selection, members, name) for name, members in splits.items()}
        self.splits = {name: members for name, members in drawn.items() if members}
        if not self.splits:
            raise InputError("The corpus needs both human and machine texts.")
        counts = "; ".join(f"{name.lower()}, {len(members):,} texts" for name, members in self.splits.items())
        self.description = f"{counts.capitalize()}. {selection.describe('texts of each label in a column')}"

    def measure(self, model: Scorer | Embedder) -> Figures:
        scores = iter(score(model, [row.text for rows in self.splits.values() for row in rows]))
        sides = {name: _by_label(rows, np.array([next(scores) for _ in rows])) for name, rows in self.splits.items()}
        figures = {
            table: {name: auroc_estimate(human, machine, max_fpr) for name, (human, machine) in sides.items()}
            for table, max_fpr in (("AUROC", None), ("AUROC(1)", 0.01))
        }
        caught = {name: _caught(*side) for name, side in sides.items() if len(side[0]) >= texts_needed(_RATE)}
        return figures | {CAUGHT: caught} if caught else figures


class NearestNeighbours:
    def __init__(self, selection: Selection) -> None:
        if not (selection.train and selection.validation):
            raise InputError("Nearest neighbours need --train, to look up, and --validation, to choose k.")
        self.parts = [
            _draw_both(selection, [row for row in read_corpus(paths) if not row.is_polished], name, times)
            for name, paths, times in (
                ("train", selection.train, _KNOWN_FOR_EACH_QUERY),
                ("validation", selection.validation, 1),
                ("test", selection.corpus, 1),
            )
        ]
        if not all(self.parts):
            raise InputError("Each of the three corpora needs both human and machine texts.")
        known, validation, test = map(len, self.parts)
        self.description = (
            f"{test:,} texts, looked up among {known:,}, with k chosen on {validation:,} others. "
            + selection.describe(f"texts of each label, and {_KNOWN_FOR_EACH_QUERY} times as many to look up")
        )

    def measure(self, model: Scorer | Embedder) -> Figures:
        known, validation, test = self.parts
        vectors = embed(model, [row.text for rows in self.parts for row in rows])
        is_machine = np.array([row.label == "machine" for row in known])
        shares = machine_shares(vectors[len(known) :], vectors[: len(known)], is_machine, NEIGHBOURS[-1])
        sizes = [size for size in NEIGHBOURS if size <= len(known)]
        best = max(sizes, key=lambda size: auroc(*_by_label(validation, shares[: len(validation), size - 1]), 0.01))
        figures: Figures = {}
        for table, max_fpr in (("AUROC(1)", 0.01), ("AUROC", None)):
            row = {f"k={k}": auroc_estimate(*_by_label(test, shares[len(validation) :, k - 1]), max_fpr) for k in sizes}
            figures[table] = row | {"Chosen k": row[f"k={best}"]}
        return figures


def split_by_novelty(rows: Sequence[LabelledText], trained_on: Sequence[LabelledText]) -> dict[str, list[LabelledText]]:
    """A generator is unseen if its family is. Its texts are set against the human ones of their source and domain."""
    settings = {(row.source, row.domain) for row in trained_on}
    domains = {row.domain for row in trained_on}
    families = {_family(row.generator) for row in trained_on} | {"unknown", ""}
    is_new = [row.label == "machine" and _family(row.generator) not in families for row in rows]
    with_new = {(row.source, row.domain) for row, new in zip(rows, is_new, strict=True) if new}
    both = list(zip(rows, is_new, strict=True))
    return {
        "In distribution": [row for row, new in both if (row.source, row.domain) in settings and not new],
        "Unseen domains": [row for row in rows if row.domain not in domains],
        "Unseen generators": [
            row for row, new in both if new or (row.label == "human" and (row.source, row.domain) in with_new)
        ],
    }


def _caught(human: Sequence[float], machine: Sequence[float]) -> Estimate:
    """The threshold is set on these human texts, so that detectors without a calibration can be compared."""
    threshold = conformal_threshold(human, _RATE)
    return rate_estimate(sum(value > threshold for value in machine), len(machine))


def _family(generator: str | None) -> str:
    """The first run of letters in the name: `gpt` for gpt-4o."""
    return next(iter(re.findall("[a-z]+", (generator or "").lower())), "")


def _draw_both(selection: Selection, rows: Sequence[LabelledText], key: str, times: int = 1) -> list[LabelledText]:
    """Texts of both labels, or none."""
    by_label = grouped(rows, lambda row: row.label)
    drawn = [selection.draw(by_label.get(label, []), (key, label), times) for label in ("human", "machine")]
    return drawn[0] + drawn[1] if all(drawn) else []


def _by_label(rows: Sequence[LabelledText], scores: np.ndarray) -> tuple[list[float], list[float]]:
    is_machine = np.array([row.label == "machine" for row in rows])
    return scores[~is_machine].tolist(), scores[is_machine].tolist()
