"""The shipped models that describe sentences for the second stage: style vectors, letter habits and n-gram evidence."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..encoder.pool import EncoderPool
from ..locations import SENTENCE_WEIGHTS, STYLE_WEIGHTS
from ..prepared import PreparedDocument
from ..signals.fusion import FAST_FOLDER
from ..signals.ngram_experts import NgramExperts
from ..text.windows import count_words
from ..writers.baseline import WriterBaseline
from .layout import shortened


@dataclass(frozen=True)
class Described:
    """One row a sentence."""

    words: np.ndarray
    styles: np.ndarray
    """Sentences x spaces x dimensions: in the space that leans toward generators, and in that for people."""
    runs: Any
    """A sparse matrix of the counts behind the letter habits."""
    evidence: np.ndarray


class StretchReaders:
    def __init__(self, encoders: EncoderPool) -> None:
        baseline = WriterBaseline.from_pretrained(encoder=encoders.fastest(STYLE_WEIGHTS))
        assert baseline.cohort
        self.embedder, self.habits, self._cohort = baseline.embedder, baseline.habits, baseline.cohort
        self.experts = NgramExperts.load(SENTENCE_WEIGHTS / FAST_FOLDER)
        parts = [self.embedder.weights_hash, self.habits.hash, self._cohort.hash, self.experts.digest]
        self.hash = hashlib.sha256("".join(parts).encode()).hexdigest()[:16]

    def describe(self, sentences: Sequence[str], on_batch: Callable[[float], None] | None = None) -> Described:
        prepared = (PreparedDocument(shortened(sentence)) for sentence in sentences)
        # By itself, a sentence such as "1." is taken for a list's mark, and nothing is left of it.
        styles = self.embedder.encode([each if each.windows else "." for each in prepared], on_batch)
        return Described(
            words=np.array([max(1, count_words(sentence)) for sentence in sentences]),
            styles=np.stack([styles, self._cohort.project(styles)], axis=1),
            runs=self.habits.count([f" {sentence}" for sentence in sentences]),
            evidence=self.experts.evidence(sentences),
        )
