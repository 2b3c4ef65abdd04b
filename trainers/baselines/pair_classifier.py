"""The punctuation paper's model: a classifier of two neighbouring sentences, and ensembles of them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from lusr_core.errors import WeightsError
from lusr_core.models.hub import locate
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import first_words

from .linear_head import LinearHead

PAIR_HEAD_FOLDER = "pairs"

_SENTENCE_WORDS = 80
_SENTENCE_CHARACTERS = 600


def pair_readings(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    def reading(sentence: str) -> str:
        return first_words(normalise(sentence), _SENTENCE_WORDS)[:_SENTENCE_CHARACTERS]

    return [(reading(first), reading(second)) for first, second in pairs]


class PairClassifier:
    def __init__(self, name_or_folder: str | Path, device: str | None = None) -> None:
        folder = locate(name_or_folder)
        if not (folder / PAIR_HEAD_FOLDER).is_dir():
            raise WeightsError(f"{name_or_folder} is no sentence-pair classifier. Train a sentence-pairs recipe.")
        self.encoder = StyleEncoder.from_pretrained(folder, device=device)
        self.head = LinearHead.load(folder / PAIR_HEAD_FOLDER, self.encoder.dimensions, self.encoder.weights_hash)

    @torch.no_grad()
    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return self.head(self.encoder.encode_windows(pair_readings(pairs))).sigmoid().numpy()


def vote(probabilities: Sequence[np.ndarray]) -> np.ndarray:
    """The ensemble's answer, or one model's: a change where the mean probability is above a half."""
    return (np.mean(probabilities, axis=0) > 0.5).astype(int)
