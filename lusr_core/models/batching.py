"""Group token sequences so that little work goes into padding."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np

from ..errors import InputError
from ..prepared import PreparedDocument, prepare
from ..text.windows import Window

if TYPE_CHECKING:
    import torch

Item = TypeVar("Item")

_DOCUMENTS_ON_A_GPU = 64


class OnADevice(Protocol):
    @property
    def device(self) -> object: ...


def padded(rows: Sequence[Sequence[int]], filler: int) -> "torch.Tensor":
    import torch  # the compiled path shares this module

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


def windows_of(texts: Sequence[str | PreparedDocument]) -> list[list[Window]]:
    documents = [document.windows for document in prepare(texts)]
    if not all(documents):
        raise InputError(f"Text {documents.index([]) + 1} is empty, so it has no style vector.")
    return documents


def encoding_groups(documents: Iterator[Item], encoder: OnADevice) -> Iterator[list[Item]]:
    """Documents to encode together."""
    while group := list(islice(documents, _group_size(encoder))):
        yield group


def _group_size(encoder: OnADevice) -> int:
    """One document fills a CPU, and its score then owes nothing to its neighbours."""
    return 1 if str(encoder.device).startswith("cpu") else _DOCUMENTS_ON_A_GPU
