"""The human and machine texts behind every map: their vectors and sources, and none of their words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from ..errors import WeightsError
from ..locations import ASSETS
from ..models.arrays import read_arrays, write_arrays
from ..storage import StoredModel

MAP_REFERENCE = ASSETS / "explore"
STYLE, SEMANTIC = "style", "semantic"

_RECORD_FILE, _VECTORS_FILE = "reference.json", "reference.safetensors"


class ReferencePoint(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    label: Literal["human", "machine"]
    source: str
    generator: str | None = None


class MapRecord(StoredModel):
    FORMAT = "lusr-map-reference"
    ERROR = WeightsError
    COMPACT = True

    style_weights_hash: str
    semantic_model: str
    corpus: str
    max_words: int
    points: list[ReferencePoint]


@dataclass(frozen=True)
class MapReference:
    record: MapRecord
    vectors: dict[str, np.ndarray]
    """By space, one row a point."""

    def save(self, folder: Path) -> None:
        self.record.save(folder / _RECORD_FILE)
        write_arrays(folder / _VECTORS_FILE, {name: v.astype(np.float16) for name, v in self.vectors.items()})

    @classmethod
    def load(cls, folder: Path = MAP_REFERENCE) -> Self:
        record = MapRecord.load(folder / _RECORD_FILE)
        vectors = {name: array.astype(np.float32) for name, array in read_arrays(folder / _VECTORS_FILE).items()}
        if {name: len(each) for name, each in vectors.items()} != dict.fromkeys((STYLE, SEMANTIC), len(record.points)):
            raise WeightsError(f"The map's reference vectors in {folder} do not fit their record.")
        return cls(record, vectors)
