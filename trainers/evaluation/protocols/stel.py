"""STEL (Wegmann and Nguyen 2021) and STEL-or-Content (Wegmann et al. 2022)."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np

from lusr_core.datasets.rows import Row, corpus_files, first_line, grouped, read_rows
from lusr_core.errors import InputError
from lusr_core.records.benchmark import Figures
from lusr_core.records.metrics import Estimate, bootstrap_mean, rate_estimate

from ...baselines.embedders import Embedder
from ...baselines.interface import Scorer
from ...data.pairs import read_pairs
from .selection import Selection
from .trial import embed

_LONGEST_PAIR = 45


class Quadruple(Row):
    """The anchors say one thing in two styles, and the alternatives say another in the same two."""

    anchor1: str
    anchor2: str
    alternative1: str
    alternative2: str
    correct: Literal[1, 2]
    """Which alternative has the first anchor's style."""
    dimension: str = "all"

    @property
    def texts(self) -> list[str]:
        """With the alternatives in the anchors' order."""
        alternatives = [self.alternative1, self.alternative2]
        return [self.anchor1, self.anchor2, *(alternatives if self.correct == 1 else reversed(alternatives))]


def stel_points(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's points on STEL and on STEL-or-Content, from items x `Quadruple.texts` x dimensions. A tie is half."""

    def distance(first: int, second: int) -> np.ndarray:
        return 1 - (vectors[:, first] * vectors[:, second]).sum(axis=1)

    matched, crossed = distance(0, 2) ** 2 + distance(1, 3) ** 2, distance(0, 3) ** 2 + distance(1, 2) ** 2
    return 50 + 50 * np.sign(crossed - matched), 50 + 50 * np.sign(distance(0, 1) - distance(0, 2))


class Stel:
    def __init__(self, selection: Selection) -> None:
        items = (item for path in selection.corpus for file in corpus_files(path) for item in _read(file))
        self.dimensions = {
            name: [
                list(map(selection.cut, item.texts))
                for item in random.Random(name).sample(own, min(len(own), selection.limit or len(own)))
            ]
            for name, own in grouped(items, lambda item: item.dimension).items()
        }
        if not self.dimensions:
            raise InputError("The corpus has no STEL items, and no short pairs to make them from.")
        counts = ", ".join(f"{name} {len(own):,}" for name, own in self.dimensions.items())
        self.description = f"Items: {counts}. {selection.describe('items a dimension')}"

    def measure(self, model: Scorer | Embedder) -> Figures:
        texts = [text for own in self.dimensions.values() for item in own for text in item]
        vectors = embed(model, texts).reshape(len(texts) // 4, 4, -1)
        ends = np.cumsum([len(own) for own in self.dimensions.values()])[:-1]
        figures: Figures = {}
        for table, points in zip(("STEL", "STEL-or-Content"), stel_points(vectors), strict=True):
            cells = {name: (part,) for name, part in zip(self.dimensions, np.split(points, ends), strict=True)}
            figures[table] = {name: _accuracy(*cell) for name, cell in cells.items()}
            figures[table]["Mean"] = bootstrap_mean(list(cells.values()), np.mean)
        return figures


def _accuracy(points: np.ndarray) -> Estimate:
    return rate_estimate(round(points.sum() / 100), len(points))._replace(value=float(points.mean(dtype=float)))


def _read(file: Path) -> list[Quadruple]:
    return list(_from_pairs(file)) if "paraphrase" in first_line(file) else read_rows([file], Quadruple)


def _from_pairs(file: Path) -> Iterator[Quadruple]:
    """Two short pairs make an item, whose two styles are a person's and a paraphraser's."""
    pairs = list({pair.text: pair for pair in read_pairs([file]) if len(pair.text.split()) <= _LONGEST_PAIR}.values())
    random.Random(0).shuffle(pairs)
    for first, second in zip(pairs[::2], pairs[1::2], strict=False):
        yield Quadruple(
            anchor1=first.text,
            anchor2=first.paraphrase,
            alternative1=second.text,
            alternative2=second.paraphrase,
            correct=1,
            dimension="paraphrase",
        )
