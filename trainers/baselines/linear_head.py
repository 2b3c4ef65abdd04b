"""The head of the plain binary classifier, and of the sentence-pair one."""

from pathlib import Path
from typing import Self

import torch

from lusr_core.errors import WeightsError
from lusr_core.models.torch.weights import read_tensors, write_tensors
from lusr_core.signals.sphere_head import SphereHead
from lusr_core.storage import StoredModel

CLASSIFIER_CONFIG_FILE = "classifier.json"
_CLASSIFIER_FILE = "classifier.safetensors"


class ClassifierConfig(StoredModel):
    FORMAT = "lusr-classifier-head"
    ERROR = WeightsError

    encoder_hash: str


class LinearHead(torch.nn.Module):
    """The log-odds that a pooled vector is of machine text, or of two authors."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.sphere = SphereHead(dimensions, projection=None)
        self.linear = torch.nn.Linear(dimensions, 1)
        self._length = dimensions**0.5  # gives the unit vector's entries unit variance again

    def forward(self, pooled: torch.Tensor) -> torch.Tensor:
        return self.linear(self.sphere(pooled) * self._length).squeeze(1).float()

    def save(self, folder: Path, encoder_hash: str) -> None:
        ClassifierConfig(encoder_hash=encoder_hash).save(folder / CLASSIFIER_CONFIG_FILE)
        write_tensors(folder / _CLASSIFIER_FILE, self.state_dict())

    @classmethod
    def load(cls, folder: Path, dimensions: int, encoder_hash: str) -> Self:
        if ClassifierConfig.load(folder / CLASSIFIER_CONFIG_FILE).encoder_hash != encoder_hash:
            raise WeightsError(f"The classifier head in {folder} was made for another encoder.")
        head = cls(dimensions)
        head.load_state_dict(read_tensors(folder / _CLASSIFIER_FILE, expected=head.state_dict()))
        return head.eval()
