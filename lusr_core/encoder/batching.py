"""Group token sequences so that little work goes into padding."""

from collections.abc import Sequence

import numpy as np
import torch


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
