"""Labelled pairs of sentences from one of PAN's levels, for the punctuation paper's two stages."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lusr_core.datasets.pan import PanDocument, by_level, first_drawn, read_pan
from lusr_core.errors import InputError
from lusr_core.text.markers import Marker, has_marker

from ..loop import items_in_turn


class LabelledPair(NamedTuple):
    sentences: tuple[str, str]
    label: int


def read_level(path: Path, level: str, limit: int | None = None) -> list[PanDocument]:
    levels = by_level(read_pan([path]))
    if level not in levels:
        raise InputError(f"{path} has no level called {level!r}. It has: {', '.join(levels)}.")
    return first_drawn(levels[level], limit)


def neighbours(documents: Sequence[PanDocument]) -> list[LabelledPair]:
    return [
        LabelledPair(*pair) for document in documents for pair in zip(document.pairs, document.changes, strict=True)
    ]


def undersample(pairs: Sequence[LabelledPair], seed: int) -> list[LabelledPair]:
    """As many of each label as the rarer has (section 3)."""
    classes = [[pair for pair in pairs if pair.label == label] for label in (0, 1)]
    if not all(classes):
        raise InputError("The training documents need gaps with a change of author, and gaps without one.")
    generator = random.Random(seed)
    return [pair for own in classes for pair in generator.sample(own, min(map(len, classes)))]


def marker_pairs(documents: Sequence[PanDocument], marker: Marker, count: int, seed: int) -> list[LabelledPair]:
    """Half are labelled 1, where one sentence alone has the marker, and half 0, where both or neither has it."""
    sentences = list(dict.fromkeys(sentence for document in documents for sentence in document.sentences))
    marked, plain = (
        [sentence for sentence in sentences if has_marker(sentence, marker) == has] for has in (True, False)
    )
    if min(len(marked), len(plain)) < 2:
        raise InputError(
            f"Pretraining needs two sentences with the {marker} marker and two without; got {len(marked)}."
        )
    generator, pairs = random.Random(seed), []
    for index in range(count // 2):
        alike = generator.sample(marked if index % 2 else plain, 2)
        unlike = generator.sample([generator.choice(marked), generator.choice(plain)], 2)
        pairs += [LabelledPair((alike[0], alike[1]), 0), LabelledPair((unlike[0], unlike[1]), 1)]
    return pairs


def epoch_batch(pairs: Sequence[LabelledPair], number: int, size: int, seed: int) -> list[LabelledPair]:
    """The batch with this number, in a run that goes through all the pairs in a new order each epoch."""
    return items_in_turn(pairs, range(number * size, (number + 1) * size), seed)
