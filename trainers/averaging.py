"""A moving average of a run's weights. It is steadier than the last step, so any checkpoint is worth keeping."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch

# A young average follows the last tenth of the run, or it would hold on to the untrained weights.
_YOUNG_SHARE = 0.1


class WeightAverage:
    def __init__(self, parameters: Sequence[torch.nn.Parameter], steps: int) -> None:
        self._parameters, self._steps = parameters, steps
        self._means, self._updates = [torch.zeros_like(each) for each in parameters], 0

    @torch.no_grad()
    def update(self) -> None:
        self._updates += 1
        weight = 1 / min(self._steps, max(1, _YOUNG_SHARE * self._updates))
        for mean, parameter in zip(self._means, self._parameters, strict=True):
            mean.lerp_(parameter, weight)

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """The model has the average for its weights meanwhile."""
        latest = [each.detach().clone() for each in self._parameters]
        _copy(self._means, self._parameters)
        try:
            yield
        finally:
            _copy(latest, self._parameters)

    def state_dict(self) -> dict[str, Any]:
        return {"means": self._means, "updates": self._updates}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        _copy(state["means"], self._means)
        self._updates = state["updates"]


@torch.no_grad()
def _copy(sources: Sequence[torch.Tensor], targets: Sequence[torch.Tensor]) -> None:
    for source, target in zip(sources, targets, strict=True):
        target.copy_(source)
