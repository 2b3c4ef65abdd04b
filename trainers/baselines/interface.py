"""What every baseline is: a scorer. Nearest neighbours turn an embedder into one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from lusr_core.detect.results import Detection, Verdict
from lusr_core.prepared import Texts, prepare
from lusr_core.results import NO_VALID_SCORE
from lusr_core.text.screening import MIN_WORDS
from lusr_core.text.windows import count_words


@runtime_checkable
class Scorer(Protocol):
    def score(self, texts: Sequence[str]) -> list[float]:
        """Higher is more machine-like, on the method's own scale. The texts are normalised."""


def score_documents(scorer: Scorer, texts: Texts) -> Iterator[Detection]:
    """Rows as `ZeroShotDetector` gives them. A baseline has no threshold, so it never flags and never clears."""
    for given in prepare(texts):
        document = given.screened(MIN_WORDS)
        result = Detection(
            id=document.id,
            author=document.author,
            reason=document.reason,
            text=document.text,
            warnings=document.warnings,
            words=count_words(document.text),
        )
        if document.reason:
            yield result
        elif math.isfinite(score := scorer.score([document.text.replace("\n", " ")])[0]):
            yield replace(result, score=score, verdict=Verdict.INCONCLUSIVE)
        else:
            yield replace(result, reason=NO_VALID_SCORE)
