"""Allow for the lengths of two texts when judging their similarity."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

_FITTED_RANGE = (0.02, 0.98)

Line = tuple[float, float, float]
"""An intercept, and slopes for the logarithms of the new text's words and of the known words."""


class LengthScale(BaseModel):
    """Turns a similarity into a distance. Longer texts are more alike, and their likeness varies more."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    typical: Line
    log_spread: Line
    fewest: tuple[float, float]
    most: tuple[float, float]
    """Beyond these lengths the lines rest on nothing, so they level off."""

    @classmethod
    def fit(cls, similarities: np.ndarray, words: np.ndarray) -> Self:
        """On same-author trials. A row of `words` counts the new text, and then the known ones."""
        from sklearn.linear_model import GammaRegressor, LinearRegression  # a second, which matching need not wait

        fewest, most = np.quantile(words, _FITTED_RANGE, axis=0)
        lengths = np.log(np.clip(words, fewest, most))
        typical = LinearRegression().fit(lengths, similarities)
        spread = GammaRegressor(alpha=0).fit(lengths, np.abs(similarities - typical.predict(lengths)) + 1e-9)
        return cls(
            typical=(typical.intercept_, *typical.coef_),
            log_spread=(spread.intercept_, *spread.coef_),
            fewest=fewest,
            most=most,
        )

    def distances(self, similarities: np.ndarray, words: np.ndarray) -> np.ndarray:
        """0 for a writer's typical text, and 1 for each mean deviation further off."""
        lengths = np.c_[np.ones(len(words)), np.log(np.clip(words, self.fewest, self.most))]
        return np.asarray((lengths @ self.typical - similarities) / np.exp(lengths @ self.log_spread))
