"""Style vectors of human texts that training never saw, to say whether a similarity is high."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch

from ..encoder.weights import read_tensors, write_tensors
from ..errors import WeightsError
from ..storage import StoredModel

REFERENCE_FILE = "reference.json"
_VECTORS_FILE = "reference.safetensors"


class ReferenceRecord(StoredModel):
    FORMAT = "lusr-reference-humans"
    ERROR = WeightsError

    weights_hash: str
    sources: dict[str, int]
    max_words: int


@dataclass(frozen=True)
class ReferenceHumans:
    record: ReferenceRecord
    vectors: np.ndarray

    def save(self, folder: Path) -> None:
        self.record.save(folder / REFERENCE_FILE)
        write_tensors(folder / _VECTORS_FILE, {"vectors": torch.from_numpy(self.vectors).half()})

    @classmethod
    def load(cls, folder: Path, dimensions: int, weights_hash: str) -> Self:
        record = ReferenceRecord.load(folder / REFERENCE_FILE)
        if record.weights_hash != weights_hash:
            raise WeightsError(f"The reference texts in {folder} were embedded by other weights. Run `lusr whiten`.")
        expected = {"vectors": torch.empty(sum(record.sources.values()), dimensions)}
        return cls(record, read_tensors(folder / _VECTORS_FILE, expected)["vectors"].float().numpy())
