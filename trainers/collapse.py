"""Stop a run whose encoder has collapsed. Its loss can go on falling, so nothing else would show it."""

import torch

from lusr_core.errors import LusrError

_LEAST_SPREAD = 0.02


def checked_spread(pooled: torch.Tensor, first_spreads: torch.Tensor) -> float:
    """How much the texts' vectors differ, as a share of how much they did before the first step."""
    spread = float((pooled.float().std(dim=0) / first_spreads).median())
    if spread < _LEAST_SPREAD:
        raise LusrError(
            "The encoder now gives every text nearly the same vector, so the run has stopped. "
            "Start again with a lower learning rate, or a lower alpha for its adapter."
        )
    return spread
