"""A text as its rates of common runs of characters: endings, short words, punctuation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ..encoder.arrays import digest, read_arrays, write_arrays
from ..errors import WeightsError

_RUNS = 4000
_DRIFT_AXES = 10
# Dividing by the whole spread would give rare runs, which are mostly noise, the weight of common ones.
_SPREAD_POWER = 0.6
# Hashed, so that what is stored holds no word of any corpus.
_COUNTER = HashingVectorizer(
    analyzer="char", ngram_range=(1, 4), lowercase=False, alternate_sign=False, norm=None, dtype=np.float32
)


@dataclass(frozen=True)
class LetterHabits:
    runs: np.ndarray
    """The hashes of the runs that are counted."""
    mean: np.ndarray
    spread: np.ndarray
    drift: np.ndarray
    """The axes along which one writer's texts differ most, by subject and occasion. They are taken out."""

    @classmethod
    def fit(cls, populations: Sequence[Sequence[Sequence[str]]]) -> Self:
        """From each population's writers' texts. A run must be common in every population, so few mark a subject."""
        counts = [[_COUNTER.transform(texts) for texts in writers] for writers in populations]
        shares = [
            sum(own.getnnz(axis=0) for own in population) / sum(own.shape[0] for own in population)
            for population in counts
        ]
        rarest = np.min(shares, axis=0)
        runs = np.argsort(-rarest, kind="stable")[: min(_RUNS, np.count_nonzero(rarest))]
        rates = [_rates(own, runs) for population in counts for own in population]
        mean, spread = np.vstack(rates).mean(axis=0), (np.vstack(rates).std(axis=0) + 1e-9) ** _SPREAD_POWER
        vectors = [normalize((own - mean) / spread) for own in rates]
        within = np.vstack([own - own.mean(axis=0) for own in vectors])
        return cls(runs, mean, spread, randomized_svd(within, _DRIFT_AXES, random_state=0)[2])

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors = (_rates(_COUNTER.transform(texts), self.runs) - self.mean) / self.spread
        return np.asarray(normalize(vectors - vectors @ self.drift.T @ self.drift))

    @property
    def hash(self) -> str:
        return digest(asdict(self).values())

    def save(self, path: Path) -> None:
        write_arrays(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = read_arrays(path)
        if set(arrays) != {part.name for part in fields(cls)}:
            raise WeightsError(f"{path} does not hold a writer baseline's letter habits.")
        return cls(**arrays)


def _rates(counts: Any, runs: np.ndarray) -> np.ndarray:
    """The root evens out the noise of rare and common runs."""
    return np.sqrt(normalize(counts[:, runs].toarray(), norm="l1"))
