"""The shipped models that read a text for the second stage: the first change model, letter habits and n-grams."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..locations import FIRST_CHANGE_WEIGHTS, SENTENCE_WEIGHTS
from ..models.pool import EncoderPool
from ..signals.fusion import FAST_FOLDER
from ..signals.ngram_experts import NgramExperts
from ..text.windows import count_words
from ..writers.baseline import HABITS_FILE, WRITER_BASELINE
from ..writers.letter_habits import LetterHabits
from .loading import load_model


@dataclass(frozen=True)
class Described:
    """One row a sentence."""

    words: np.ndarray
    runs: Any
    """A sparse matrix of the counts behind the letter habits."""
    evidence: np.ndarray


class StretchReaders:
    def __init__(self, encoders: EncoderPool) -> None:
        self._frozen = load_model(FIRST_CHANGE_WEIGHTS.resolve(), encoders)
        self.habits = LetterHabits.load(WRITER_BASELINE / HABITS_FILE)
        self.experts = NgramExperts.load(SENTENCE_WEIGHTS / FAST_FOLDER)
        parts = [self._frozen.weights_hash, self.habits.hash, self.experts.digest]
        self.hash = hashlib.sha256("".join(parts).encode()).hexdigest()[:16]

    def frozen_odds(self, sentences: Sequence[str]) -> np.ndarray:
        """By the model of release 0.1.0. It is worse than a tuned encoder between people, but better at a machine."""
        return self._frozen.odds(sentences, False)

    def describe(self, sentences: Sequence[str]) -> Described:
        return Described(
            words=np.array([max(1, count_words(sentence)) for sentence in sentences]),
            runs=self.habits.count([f" {sentence}" for sentence in sentences]),
            evidence=self.experts.evidence(sentences),
        )
