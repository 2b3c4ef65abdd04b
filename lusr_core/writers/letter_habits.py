"""A text as its rates of common runs: of characters, and of words with the subject's words masked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from zlib import crc32

import numpy as np
from scipy import sparse

from ..errors import WeightsError
from ..models.arrays import digest, read_arrays, write_arrays
from .murmur import murmur

_LETTER_RUNS, _WORD_RUNS, _KEPT_WORDS = 20_000, 8000, 200
_DRIFT_AXES = 30
# Dividing by the whole spread would give rare runs, which are mostly noise, the weight of common ones.
_SPREAD_POWER = 0.3
# Added to the share of a population's texts that have a run, so that its absence from one does not rule it out.
_RARE = 0.002
_TEXTS_AT_ONCE = 256

# Runs are hashed, so that what is stored holds no word of any corpus.
_BUCKETS = 2**20
_LONGEST_LETTER_RUN, _LONGEST_WORD_RUN = 4, 3
_SPACES = re.compile(r"\s\s+")
_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_ENDING = re.compile(r"(?:ing|ly|ed|tion|s)?$")


@dataclass(frozen=True)
class LetterHabits:
    runs: np.ndarray
    """The hashes of the runs that are counted. Those of words come after those of characters."""
    mean: np.ndarray
    spread: np.ndarray
    drift: np.ndarray
    """The axes along which one writer's texts differ most, by subject and occasion. They are taken out."""
    kept_words: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    """The hashes of the words that are not masked. Habits that count characters alone have none."""

    @classmethod
    def fit(cls, populations: Sequence[Sequence[Sequence[str]]]) -> Self:
        """From each population's writers' texts. A run must be common across populations, so few mark a subject."""
        from sklearn.utils.extmath import randomized_svd  # slow to import

        texts = [[text for own in writers for text in own] for writers in populations]
        kept = _common_words(texts)
        counts = [_counts(own, frozenset(kept.tolist())) for own in texts]
        shares = np.log([own.getnnz(axis=0) / own.shape[0] + _RARE for own in counts]).mean(axis=0)
        runs = np.concatenate(
            [_highest(shares[:_BUCKETS], _LETTER_RUNS), _BUCKETS + _highest(shares[_BUCKETS:], _WORD_RUNS)]
        )
        rates = [_rates(own[:, runs], runs) for own in counts]
        mean = np.mean([own.mean(axis=0) for own in rates], axis=0)
        spread = (np.vstack(rates).std(axis=0) + 1e-9) ** _SPREAD_POWER
        ends = np.cumsum([len(own) for writers in populations for own in writers])[:-1]
        vectors = np.split(_by_kind((np.vstack(rates) - mean) / spread, runs, 2), ends)
        within = np.vstack([own - own.mean(axis=0) for own in vectors])
        _, sizes, axes = randomized_svd(within, _DRIFT_AXES, random_state=0)
        # Each axis is shrunk until a writer varies along it as little as along the last.
        return cls(runs, mean, spread, (np.sqrt(1 - sizes[-1] / sizes)[:, None] * axes).astype(np.float16), kept)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        encoded = np.zeros((len(texts), len(self.runs)), np.float32)
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            encoded[first : first + _TEXTS_AT_ONCE] = self.of_counts(self.count(texts[first : first + _TEXTS_AT_ONCE]))
        return encoded

    def count(self, texts: Sequence[str]) -> Any:
        """Sparse texts x runs. The sum of several rows stands for those texts together."""
        return _counts(texts, self._kept)[:, self.runs]

    def of_counts(self, counts: Any) -> np.ndarray:
        vectors = _by_kind((_rates(counts, self.runs) - self.mean) / self.spread, self.runs, 2)
        return _normalised(vectors - vectors @ self._drift.T @ self._drift, 2)

    @property
    def hash(self) -> str:
        return digest(self._arrays.values())

    def save(self, path: Path) -> None:
        write_arrays(path, self._arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = read_arrays(path)
        if set(arrays) - {"kept_words"} != {"runs", "mean", "spread", "drift"}:
            raise WeightsError(f"{path} does not hold a writer baseline's letter habits.")
        return cls(**arrays)

    @property
    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = {"runs": self.runs, "mean": self.mean, "spread": self.spread, "drift": self.drift}
        return arrays | ({"kept_words": self.kept_words} if self._kept else {})

    @cached_property
    def _kept(self) -> frozenset[int]:
        return frozenset(self.kept_words.tolist())

    @cached_property
    def _drift(self) -> np.ndarray:
        return self.drift.astype(np.float32)


def masked(text: str, kept: frozenset[int]) -> str:
    """Each word but the `kept` ones becomes its case and its ending: "Walking" is "Xing"."""

    def shown(token: str) -> str:
        if not token[0].isalnum() or _word_hash(token) in kept:
            return token
        return "0" if token[0].isdigit() else "xX"[token[0].isupper()] + _ENDING.findall(token[-4:])[0]

    return " ".join(map(shown, _TOKEN.findall(text)))


def _word_hash(word: str) -> int:
    return crc32(word.lower().encode(errors="replace"))


def _common_words(populations: Sequence[Sequence[str]]) -> np.ndarray:
    counts = [
        Counter(own for text in texts for own in set(map(_word_hash, _TOKEN.findall(text)))) for texts in populations
    ]
    words = np.array(sorted(set().union(*counts)), np.int64)
    shares = [
        [own[word] / len(texts) + _RARE for word in words] for own, texts in zip(counts, populations, strict=True)
    ]
    return words[_highest(np.log(shares).mean(axis=0), _KEPT_WORDS)]


def _highest(log_shares: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-log_shares, kind="stable")[: min(count, np.count_nonzero(log_shares > np.log(_RARE) + 1e-6))]


def _counts(texts: Sequence[str], kept: frozenset[int]) -> Any:
    """Sparse texts x buckets. Those of characters come first."""
    rows = []
    for text in texts:
        text = text.encode(errors="replace").decode()
        letters = _buckets(_SPACES.sub(" ", text), "", _LONGEST_LETTER_RUN)
        words = _buckets(masked(text, kept).split(), " ", _LONGEST_WORD_RUN)
        rows.append(np.unique_counts(np.concatenate([letters, _BUCKETS + words])))
    buckets, counts = (np.concatenate(column) for column in zip(*rows, strict=True))
    starts = np.cumsum([0, *(len(row.values) for row in rows)])
    return sparse.csr_matrix((counts.astype(np.float32), buckets, starts), (len(texts), 2 * _BUCKETS))


def _buckets(parts: Sequence[str], joiner: str, longest: int) -> np.ndarray:
    """Of every run of up to `longest` of the `parts`."""
    edges = np.cumsum([0, *map(len, map(str.encode, parts))]) + len(joiner) * np.arange(len(parts) + 1)
    sizes = range(1, longest + 1)
    starts, stops = np.concatenate([edges[:-size] for size in sizes]), np.concatenate([edges[size:] for size in sizes])
    return np.abs(murmur(joiner.join(parts).encode(), starts, stops - len(joiner)).astype(np.int64)) % _BUCKETS


def _rates(counts: Any, runs: np.ndarray) -> np.ndarray:
    """The root evens out the noise of rare and common runs."""
    return np.sqrt(_by_kind(counts.toarray(), runs, 1))


def _by_kind(rows: np.ndarray, runs: np.ndarray, norm: int) -> np.ndarray:
    """The runs of characters and those of words are each normalised by themselves, so that they count alike."""
    parts = np.hsplit(rows, [np.count_nonzero(runs < _BUCKETS)])
    return np.hstack([_normalised(part, norm) for part in parts if part.size])


def _normalised(rows: np.ndarray, norm: int) -> np.ndarray:
    sizes = np.abs(rows).sum(axis=1) if norm == 1 else np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / np.where(sizes, sizes, 1)[:, None])
