"""From the scores of a text's sentences to the one statistic that can flag it, and the sentences behind a flag."""

from collections.abc import Sequence
from itertools import groupby
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..results import SCORE_DECIMALS
from ..signals.interface import Passage
from ..text.windows import group_sentences
from .statistics import document_score, word_count

_FEWEST_RUN_WORDS = 50
# Every length up to 16 sentences is tried, and then each that is a fifth longer.
_RUN_LENGTHS = np.unique(np.concatenate([np.arange(1, 16), 16 * 1.2 ** np.arange(60)]).astype(int))
_STEADY_WORDS = 150
_SLOPE_IN_SPREADS = 0.3
# A change of writer must be worth this many words that lie wholly on the other side.
_SWITCH_WORDS = 20


class SentenceScale(BaseModel):
    """Puts runs of sentences on the scale of the whole text's score, so that one threshold judges them all.

    A human mean over w words varies as 1/w + 1/`steady_words`, the second part being the writer's own level. A run's
    excess over `typical` is shrunk to vary as the whole text's does. A text also has room for more short runs than
    long ones, so a run loses `slope` times the log of that number. The run that fills a text keeps the text's score.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    typical: float
    """The median human window."""
    slope: float = Field(ge=0)
    steady_words: float = Field(gt=0)

    @classmethod
    def fit(cls, texts: Sequence[Sequence[Passage]]) -> Self:
        scores = [document_score(window) for text in texts for window in windows_of(text)]
        typical, slope = np.round([np.median(scores), _SLOPE_IN_SPREADS * np.std(scores)], SCORE_DECIMALS)
        return cls(typical=typical, slope=slope, steady_words=_STEADY_WORDS)

    def best_run(self, sentences: Sequence[Passage]) -> tuple[float, range]:
        """The highest score of any run, and its sentences. It is never below the whole text's."""
        count, whole = len(sentences), document_score(sentences)
        words = np.cumsum([0, *(sentence.words for sentence in sentences)])
        excess = np.cumsum([0, *((sentence.score - self.typical) * sentence.words for sentence in sentences)])
        stops = np.minimum(np.arange(count)[:, None] + _RUN_LENGTHS[count >= _RUN_LENGTHS], count)
        run_words = words[stops] - words[:-1, None]
        shrinking = np.sqrt((1 / words[-1] + 1 / self.steady_words) / (1 / run_words + 1 / self.steady_words))
        heights = (excess[stops] - excess[:-1, None]) / run_words * shrinking
        scores = self.typical + heights - self.slope * np.log(words[-1] / run_words)
        scores[run_words < _FEWEST_RUN_WORDS] = -np.inf
        first, length = np.unravel_index(scores.argmax(), scores.shape)
        best = round(float(scores[first, length]), SCORE_DECIMALS)
        return (best, range(first, stops[first, length])) if best > whole else (whole, range(count))


def windows_of(sentences: Sequence[Passage]) -> list[Sequence[Passage]]:
    return [sentences[group.start : group.stop] for group in group_sentences([each.words for each in sentences])]


def machine_stretches(sentences: Sequence[Passage], human: float, machine: float) -> list[range]:
    """The likeliest split into stretches at the `human` level and at the `machine` level, with few changes.

    This is the Viterbi path of two states.
    """
    cut, switch = (human + machine) / 2, _SWITCH_WORDS * (machine - human) / 2
    lead, leads = 0.0, []  # of the best path that ends as machine, over the best that ends as human
    for sentence in sentences:
        lead = min(max(lead, -switch), switch) + (min(sentence.score, machine) - cut) * sentence.words
        leads.append(lead)
    is_machine, labels = lead > 0, []
    for lead in reversed(leads):
        is_machine = lead > switch or (is_machine and lead >= -switch)
        labels.append(is_machine)
    labels.reverse()
    runs = (list(indices) for is_marked, indices in groupby(range(len(labels)), labels.__getitem__) if is_marked)
    return [range(run[0], run[-1] + 1) for run in runs]


def joined(text: str, sentences: Sequence[Passage]) -> Passage:
    start, end = sentences[0].start, sentences[-1].end
    return Passage(start, end, text[start:end], word_count(sentences), document_score(sentences))
