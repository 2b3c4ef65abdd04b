"""The change model in torch: an encoder, and the head that reads its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..models.torch.style_encoder import StyleEncoder
from ..models.torch.weights import digest
from .head import ChangeHead
from .in_context import read_in_context
from .sentence_features import read_sentences
from .stretch_weights import StretchWeights, with_stretches


@dataclass
class TorchChanges:
    encoder: StyleEncoder
    head: ChangeHead

    @property
    def weights_hash(self) -> str:
        tensors = [*self.encoder.parameters(), *self.head.parameters(), *self.head.buffers()]
        return with_stretches(digest(tensors), self.stretches)

    @property
    def stretches(self) -> StretchWeights | None:
        return self.head.stretches

    @property
    def pan_threshold(self) -> float:
        return self.head.pan_threshold

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.head.save(folder, self.encoder.weights_hash)

    def odds(self, sentences: Sequence[str], is_pan: bool) -> np.ndarray:
        """The log-odds of a new author at each gap."""
        read = read_in_context if self.head.in_context else read_sentences
        return self.head.read([read(self.encoder, sentences)], is_pan)[0].numpy()
