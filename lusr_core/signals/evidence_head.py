"""The shared encoder's head for detection: from a sentence's mean state to its evidence for each family."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import WeightsError
from ..models.arrays import digest, read_arrays, write_arrays
from ..models.config import ADAPTER_FILE
from ..storage import StoredModel

EVIDENCE_CONFIG_FILE = "evidence.json"
EVIDENCE_FILE = "evidence.safetensors"


class EvidenceConfig(StoredModel):
    FORMAT = "lusr-evidence-head"
    ERROR = WeightsError

    adapter_hash: str
    """Not the encoder's hash, so that the style vector can be projected anew."""
    hash: str


@dataclass(frozen=True)
class EvidenceHead:
    weight: np.ndarray
    bias: np.ndarray
    centres: np.ndarray | None
    """DeepSVDD's, one for each family, on the unit sphere. Without them, the head is linear."""

    def evidence(self, states: np.ndarray) -> np.ndarray:
        """Sentences x families: log-odds, or the cosine to each centre. einsum keeps BLAS from starting threads."""
        points = np.einsum("ni,ij->nj", states, self.weight) + self.bias
        if self.centres is None:
            return points
        return np.einsum("nj,fj->nf", points / np.linalg.norm(points, axis=1, keepdims=True), self.centres)

    def save(self, folder: Path) -> None:
        """Beside its encoder, which must be there already."""
        arrays = {name: array for name, array in vars(self).items() if array is not None}
        write_arrays(folder / EVIDENCE_FILE, arrays)
        _config(folder, arrays).save(folder / EVIDENCE_CONFIG_FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = read_arrays(folder / EVIDENCE_FILE)
        if EvidenceConfig.load(folder / EVIDENCE_CONFIG_FILE) != _config(folder, arrays):
            raise WeightsError(f"The detector head in {folder} is damaged, or was made for another encoder.")
        return cls(arrays["weight"], arrays["bias"], arrays.get("centres"))


def _config(folder: Path, arrays: dict[str, np.ndarray]) -> EvidenceConfig:
    adapter = read_arrays(folder / ADAPTER_FILE)
    return EvidenceConfig(adapter_hash=digest(adapter.values()), hash=digest(arrays.values()))
