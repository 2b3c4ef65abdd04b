"""Style vectors of human texts that training never saw, to say whether a similarity is high."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import WeightsError
from ..models.arrays import read_arrays, write_arrays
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
        write_arrays(folder / _VECTORS_FILE, {"vectors": self.vectors.astype(np.float16)})

    @classmethod
    def load(cls, folder: Path, dimensions: int, weights_hash: str) -> Self:
        record = ReferenceRecord.load(folder / REFERENCE_FILE)
        if record.weights_hash != weights_hash:
            raise WeightsError(f"The reference texts in {folder} were embedded by other weights. Run `lusr whiten`.")
        expected = {"vectors": (sum(record.sources.values()), dimensions)}
        return cls(record, read_arrays(folder / _VECTORS_FILE, expected)["vectors"].astype(np.float32))
