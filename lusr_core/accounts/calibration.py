"""What posts and accounts of real writers score, by their length. It holds no text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..errors import CalibrationError
from ..models.weight_folders import ACCOUNTS_FILE
from ..storage import StoredModel
from .posts import Post

WORDS = (3, 8, 20, 40, 100, 250)
LEVELS = (-2.5, -2, -1, 0, 1, 2, 2.5, 8)
"""Standard deviations of a normal curve. The last is beyond any sample, so it is extrapolated."""
INFORMATION = (0.1, 0.3, 1, 3, 10)
RATES = (1, 0.5, 0.2, 0.1, 0.03, 0.01, 1e-30)
"""The last is extrapolated too, along an exponential tail, which is heavier than a normal one."""
USUAL_WORDS = 40

_RENEW = "Run `trainers/cpu/accounts.sh DATA fit`, or for your own weights `lusr fit-accounts CORPUS --model FOLDER`."


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class PostScale(_Record):
    """A post's *height* is its place among human posts of its length, in standard deviations."""

    quantiles: list[list[float]]
    """For each of WORDS, the value at each of LEVELS."""
    information: float = Field(gt=0)
    """Of a post of USUAL_WORDS: the variance that one writer's posts share, over the variance that they do not."""
    growth: float
    """The power of a post's words by which its information grows."""

    def heights(self, values: np.ndarray, words: np.ndarray) -> np.ndarray:
        marks = _rows_at(words, WORDS, self.quantiles)
        climbed = (values[:, None] - marks[:, :-1]) / np.diff(marks).clip(1e-9)
        return LEVELS[0] + (climbed.clip(0, 1) * np.diff(LEVELS)).sum(axis=1)

    def information_of(self, words: np.ndarray) -> np.ndarray:
        return self.information * (np.clip(words, WORDS[0], WORDS[-1]) / USUAL_WORDS) ** self.growth

    def loadings(self, words: np.ndarray) -> np.ndarray:
        """How far a post's height moves with its writer's *lean*, whose own spread among people is 1."""
        information = self.information_of(words)
        return np.sqrt(information / (1 + information))


class Tails(_Record):
    """The scores that human accounts exceed."""

    quantiles: list[list[float]]
    """For each of INFORMATION, the score at each of RATES."""

    def thresholds(self, information: np.ndarray, rate: float) -> np.ndarray:
        at_rate = [[np.interp(-np.log(rate), -np.log(RATES), row)] for row in self.quantiles]
        return _rows_at(information, INFORMATION, at_rate)[:, 0]

    def p_values(self, information: np.ndarray, scores: np.ndarray) -> np.ndarray:
        rows, logs = _rows_at(information, INFORMATION, self.quantiles), np.log(RATES)
        return np.exp([np.interp(score, row, logs) for score, row in zip(scores, rows, strict=True)])


class Populations(_Record):
    """How the sources of one side differ. Each pair is a mean and a standard deviation among the sources."""

    lean: tuple[float, float]
    log_spread: tuple[float, float]
    """Of the heights within a source."""


class Fit(_Record):
    """All that is fitted on one measure of a post."""

    scale: PostScale
    tails: Tails
    human: Populations
    machine: Populations


class AccountCalibration(StoredModel):
    """Scores of real writers' accounts, and of many sources of human and of machine posts, for one detector."""

    FORMAT = "lusr-account-calibration"
    ERROR = CalibrationError

    weights_hash: str
    writers: int
    populations: int
    by_score: Fit
    by_evidence: Fit | None
    """For a detector whose posts have `evidence`."""

    @classmethod
    def of_weights(cls, folder: Path) -> Self:
        if not (folder / ACCOUNTS_FILE).is_file():
            raise CalibrationError(f"The weights in {folder} have no calibration for accounts. {_RENEW}")
        return cls.load(folder / ACCOUNTS_FILE)

    def check(self, weights_hash: str) -> None:
        if weights_hash != self.weights_hash:
            raise CalibrationError(
                f"The calibration for accounts was made for other weights ({self.weights_hash}, not {weights_hash}). "
                + _RENEW
            )

    def read(self, posts: Sequence[Post]) -> tuple[Fit, np.ndarray, np.ndarray]:
        """For posts that have a score: the fit that suits them all, their heights, and their words."""
        if other := next((post.model for post in posts if post.model != self.weights_hash), None):
            raise CalibrationError(
                f"The texts were scored by other weights ({other}, not {self.weights_hash}). "
                "Give the same --model and --fast, or the corpus itself."
            )
        by_evidence = self.by_evidence if all(post.evidence is not None for post in posts) else None
        values = np.array([post.evidence if by_evidence else post.score for post in posts], float)
        fit, words = by_evidence or self.by_score, np.array([post.words for post in posts])
        return fit, fit.scale.heights(values, words), words


def _rows_at(places: np.ndarray, knots: Sequence[float], table: Sequence[Sequence[float]]) -> np.ndarray:
    """A row for each place, from the rows of the knots on either side of it on a logarithmic scale."""
    return np.column_stack([np.interp(np.log(places), np.log(knots), column) for column in np.transpose(table)])
