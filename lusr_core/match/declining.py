"""When no support set is near enough: a threshold that few texts fail against their own writer's or generator's set."""

import numpy as np
from pydantic import BaseModel, Field

from ..calibration.length_scale import LengthScale
from ..errors import WeightsError
from ..storage import StoredModel

DECLINING_FILE = "declining.json"


class DecliningRates(BaseModel):
    """Percentages declined, among writers and generators' texts that took no part in fitting."""

    population: str
    own: float
    others: float
    """By another writer of the population, or another family of generators."""
    other_kind: float
    """A machine's text against a person's set, or the reverse."""


class Declining(StoredModel):
    FORMAT = "lusr-declining"
    ERROR = WeightsError

    weights_hash: str
    rate: float = Field(gt=0, lt=1)
    scale: LengthScale
    threshold: float
    measured: list[DecliningRates] = Field(default_factory=list)

    def is_too_far(self, similarities: np.ndarray, words: np.ndarray) -> np.ndarray:
        """A row of `words` counts the text, and then its set."""
        return self.scale.distances(similarities, words) > self.threshold
