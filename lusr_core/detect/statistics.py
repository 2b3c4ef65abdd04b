"""From the scores of a text's windows to the two statistics that can flag it, and the passages behind a flag."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..results import SCORE_DECIMALS
from ..signals.interface import Passage
from ..text.windows import WINDOW_WORDS

# One writer's windows are alike, so more of them than this add no evidence.
LONGEST_RUN = 4

_TAIL = 0.99


def word_count(passages: Iterable[Passage]) -> int:
    return sum(passage.words for passage in passages)


def document_score(passages: Sequence[Passage]) -> float:
    mean = sum(passage.score * passage.words for passage in passages) / word_count(passages)
    return round(mean, SCORE_DECIMALS)


class RunScale(BaseModel):
    """Scores runs of consecutive windows: their mean's excess over `typical`, times the root of their length.

    A longer text has more runs in which to be unlucky. Where high scores thin out exponentially, at scale `slope`,
    the highest of n grows by `slope * log(n)`: that is the allowance for length. A run of more than `longest`
    windows gains no more from the root, but a text has room for fewer such runs, so it earns some allowance back.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    typical: float
    """The median human window."""
    slope: float = Field(ge=0)

    @classmethod
    def fit(cls, texts: Sequence[Sequence[Passage]]) -> Self:
        typical = round(float(np.median([passage.score for text in texts for passage in text])), SCORE_DECIMALS)
        runs = cls(typical=typical, slope=0).runs
        scores = np.array([score for text in texts for score, _ in runs(text, LONGEST_RUN)])
        floor = np.quantile(scores, _TAIL)
        return cls(typical=typical, slope=round(float((scores[scores >= floor] - floor).mean()), SCORE_DECIMALS))

    def runs(self, passages: Sequence[Passage], longest: int) -> list[tuple[float, range]]:
        """For each window, the score and the indices of the best run that starts there."""
        words = [0, *accumulate(passage.words for passage in passages)]
        excess = [0, *accumulate((passage.score - self.typical) * passage.words for passage in passages)]
        doubled = (longest << times for times in range(1, (len(passages) // longest).bit_length()))
        lengths = [*range(1, longest + 1), *doubled]

        def score(first: int, stop: int) -> float:
            run_words, blocks = words[stop] - words[first], max(1, (stop - first) / longest)
            height = (excess[stop] - excess[first]) / math.sqrt(run_words * WINDOW_WORDS * blocks)
            return round(height + self.slope * math.log(blocks), SCORE_DECIMALS)

        found = []
        for first in range(len(passages)):
            stops = (first + length for length in lengths if first + length <= len(passages))
            best, stop = max((score(first, stop), stop) for stop in stops)
            found.append((best, range(first, stop)))
        return found

    def allowance(self, words: int) -> float:
        return self.slope * math.log(max(1, words / WINDOW_WORDS))

    def peak(self, passages: Sequence[Passage], longest: int) -> float:
        """The best run's score less the allowance, which can be compared between texts of different lengths."""
        best = max(score for score, _ in self.runs(passages, longest))
        return round(best - self.allowance(word_count(passages)), SCORE_DECIMALS)


def high_stretches(passages: Sequence[Passage], level: float, typical: float) -> list[range]:
    """Stretches of windows that are nearer to `level` than to a typical human window."""
    cut = (level + min(typical, level)) / 2
    groups = groupby(range(len(passages)), lambda index: passages[index].score >= cut)
    stretches = (list(indices) for is_high, indices in groups if is_high)
    return [range(indices[0], indices[-1] + 1) for indices in stretches]
