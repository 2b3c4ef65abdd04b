"""What every baseline is: a scorer, or an embedder that nearest neighbours turn into one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from ..detectors.intake import Texts, screen
from ..detectors.results import Detection, Verdict
from ..documents.document import as_documents
from ..text.screening import MIN_WORDS
from ..text.windows import count_words


@runtime_checkable
class Scorer(Protocol):
    def score(self, texts: Sequence[str]) -> list[float]:
        """Higher is more machine-like, on the method's own scale. The texts are normalised."""


@runtime_checkable
class Embedder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a row."""


def score_documents(scorer: Scorer, texts: Texts) -> Iterator[Detection]:
    """Rows as `ZeroShotDetector` gives them. A baseline has no threshold, so it never flags and never clears."""
    for given in as_documents(texts):
        document = screen(given, MIN_WORDS)
        result = Detection(
            id=document.id,
            author=document.author,
            reason=document.reason,
            text=document.text,
            words=count_words(document.text),
        )
        if document.reason:
            yield result
        elif math.isfinite(score := scorer.score([document.text.replace("\n", " ")])[0]):
            yield replace(result, score=score, verdict=Verdict.INCONCLUSIVE)
        else:
            yield replace(result, reason="The model gave no valid score for this text.")
