"""A linear model on hashed word n-grams for each family of generators."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..errors import WeightsError
from ..storage import StoredModel
from .families import FAMILIES, PerFamily
from .ngram_features import TOKEN, hash_ngrams

NGRAM_CONFIG_FILE = "ngrams.json"
NGRAM_FILE = "ngrams.safetensors"

_PHRASE_TOKENS = (2, 3, 4)


class NgramConfig(StoredModel):
    FORMAT = "lusr-ngram-experts"
    ERROR = WeightsError

    orders: int = Field(ge=1, le=5)
    bits: int = Field(ge=8, le=26)
    offsets: PerFamily


class NgramExperts:
    """A span's evidence is the mean weight of its tokens' n-grams, in standard deviations of human windows.

    Args:
        config: How the n-grams are hashed.
        weights: Buckets x families. They are rounded as they will be stored.
    """

    def __init__(self, config: NgramConfig, weights: np.ndarray) -> None:
        self.config = config
        self._weights = np.ascontiguousarray(weights, np.float16).astype(np.float32)

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = NgramConfig.load(folder / NGRAM_CONFIG_FILE)
        try:
            weights = load_file(folder / NGRAM_FILE)["weights"]
        except (OSError, KeyError, SafetensorError) as error:
            raise WeightsError(f"{folder / NGRAM_FILE} is missing or damaged.") from error
        if weights.shape != (2**config.bits, len(FAMILIES)):
            raise WeightsError(f"{folder / NGRAM_FILE} does not match {NGRAM_CONFIG_FILE}.")
        return cls(config, weights)

    def save(self, folder: Path) -> None:
        self.config.save(folder / NGRAM_CONFIG_FILE)
        save_file({"weights": self._weights.astype(np.float16)}, folder / NGRAM_FILE)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.config.model_dump_json().encode() + self._weights.tobytes()).hexdigest()

    def evidence(self, sentences: Sequence[str]) -> np.ndarray:
        """Sentences x families."""
        ngrams = hash_ngrams(sentences, self.config.orders, self.config.bits)
        by_token = self._weights.take(ngrams.buckets, axis=0).sum(axis=0, dtype=np.float64)
        sizes = np.diff(ngrams.starts, append=len(by_token))
        return np.add.reduceat(by_token, ngrams.starts) / sizes[:, None] + self.config.offsets

    def window_evidence(self, counts: Any) -> np.ndarray:
        """Windows x families, from a sparse matrix of each bucket's count for a token of each window."""
        return np.asarray(counts @ self._weights + self.config.offsets)

    def joined(self, weights: np.ndarray, offset: float, vote: float) -> Self:
        """With one more expert, which has this `vote` in every family. The evidence keeps about its spread."""
        norm = float(np.hypot(1, vote))
        offsets = [round((own + vote * float(offset)) / norm, 4) for own in self.config.offsets]
        config = NgramConfig(orders=self.config.orders, bits=self.config.bits, offsets=offsets)
        return type(self)(config, (self._weights + vote * weights[:, None]) / norm)

    def phrases(self, text: str) -> list[tuple[int, int]]:
        """Spans of a few words that raise the evidence of the text's likeliest family, the strongest first."""
        line = text.replace("\n", " ").encode(errors="replace").decode()
        tokens = list(TOKEN.finditer(line))
        weights = self._weights[hash_ngrams([line], self.config.orders, self.config.bits).buckets]
        own = weights[..., np.argmax(weights.sum(axis=0).mean(axis=0) + self.config.offsets)].tolist()
        found = []
        for length in _PHRASE_TOKENS:
            for first in range(len(tokens) - length + 1):
                if all(token[0][0].isalpha() for token in tokens[first : first + length]):
                    inside = sum(sum(order[first + skipped : first + length]) for skipped, order in enumerate(own))
                    found.append((inside / length**0.5, tokens[first].start(), tokens[first + length - 1].end()))
        return [(start, end) for strength, start, end in sorted(found, reverse=True) if strength > 0]
