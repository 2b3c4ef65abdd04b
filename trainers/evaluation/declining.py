"""Fit the threshold at which `match` declines, and measure it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lusr_core.calibration.conformal import population_threshold
from lusr_core.calibration.length_scale import LengthScale
from lusr_core.match.declining import Declining, DecliningRates
from lusr_core.text.windows import opening

from .writer_baseline import Encode

DECLINE_RATE = 0.05

_SHORT_WORDS = (20, 60)
_SUPPORT_SIZES = (1, 2, 3, 5)
_TRIALS = 1500
_TEXTS_A_VOICE = 8
_VOICES = 30


@dataclass(frozen=True)
class SetTrials:
    """The rows are the set's own voice, another voice, and the other kind of writer."""

    population: str
    similarities: np.ndarray
    words: np.ndarray

    @classmethod
    def of(cls, name: str, voices: Sequence[Sequence[str]], other_kind: Sequence[str], encode: Encode) -> Self:
        """Half of the queries and of the sets are cut short, since `match` takes short texts too."""
        draw, rows = random.Random(name), []
        voices = [own[:_TEXTS_A_VOICE] for own in voices[:_VOICES]]
        other_kind = draw.sample(other_kind, min(len(other_kind), 2 * _VOICES))
        texts = [text for own in (*voices, other_kind) for text in own]
        forms = {text: (text, opening(text, draw.randint(*_SHORT_WORDS))) for text in texts}
        distinct = list({form: None for both in forms.values() for form in both})
        vectors = dict(zip(distinct, encode(distinct), strict=True))
        for _ in range(_TRIALS):
            own, other = draw.sample(voices, 2)
            query, *known = draw.sample(own, min(len(own), 1 + draw.choice(_SUPPORT_SIZES)))
            query_form, known_form = draw.randrange(2), draw.randrange(2)
            known = [forms[text][known_form] for text in known]
            centre = np.sum([vectors[text] for text in known], axis=0)
            queries = [forms[text][query_form] for text in (query, draw.choice(other), draw.choice(other_kind))]
            size = sum(len(text.split()) for text in known)
            rows.append(
                [(vectors[text] @ centre / np.linalg.norm(centre), len(text.split()), size) for text in queries]
            )
        table = np.array(rows).swapaxes(0, 1)
        return cls(name, table[..., 0], table[..., 1:])

    def rates(self, declining: Declining) -> DecliningRates:
        own, others, other_kind = (
            round(100 * float(declining.is_too_far(*side).mean()), 1)
            for side in zip(self.similarities, self.words, strict=True)
        )
        return DecliningRates(population=self.population, own=own, others=others, other_kind=other_kind)


def fit_declining(trials: Sequence[SetTrials], weights_hash: str) -> Declining:
    """The threshold is that of the population which needs the highest."""
    scale = LengthScale.fit(
        np.concatenate([each.similarities[0] for each in trials]), np.concatenate([each.words[0] for each in trials])
    )
    distances = {each.population: scale.distances(each.similarities[0], each.words[0]).tolist() for each in trials}
    threshold = round(population_threshold(distances, DECLINE_RATE), 3)
    return Declining(weights_hash=weights_hash, rate=DECLINE_RATE, scale=scale, threshold=threshold)
