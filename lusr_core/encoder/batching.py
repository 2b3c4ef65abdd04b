"""Group token sequences so that little work goes into padding."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import torch

if TYPE_CHECKING:
    from .style_encoder import StyleEncoder

Item = TypeVar("Item")

_DOCUMENTS_ON_A_GPU = 64


def padded(rows: Sequence[Sequence[int]], filler: int) -> torch.Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return torch.from_numpy(table)


def length_sorted_batches(lengths: Sequence[int], token_budget: int) -> list[list[int]]:
    """Indices, longest first, in batches whose padded size stays within the budget where it can."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batches and lengths[batches[-1][0]] * (len(batches[-1]) + 1) <= token_budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches


def encoding_groups(documents: Iterator[Item], encoder: "StyleEncoder") -> Iterator[list[Item]]:
    """Documents to encode together."""
    while group := list(islice(documents, _group_size(encoder))):
        yield group


def _group_size(encoder: "StyleEncoder") -> int:
    """One document fills a CPU, and its score then owes nothing to its neighbours."""
    return 1 if encoder.device.type == "cpu" else _DOCUMENTS_ON_A_GPU
