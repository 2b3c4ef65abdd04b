"""The two terms of the detector's loss (LUSR paper, section 3.3)."""

import torch
from torch.nn.functional import softplus


def sphere_loss(projected: torch.Tensor, is_machine: torch.Tensor, centre: torch.Tensor) -> torch.Tensor:
    """DeepSVDD: the mean squared distance of machine text from the centre."""
    return (projected[is_machine] - centre).square().sum(dim=1).mean()


def info_nce_loss(projected: torch.Tensor, is_machine: torch.Tensor, temperature: float) -> torch.Tensor:
    """InfoNCE over every ordered pair of machine texts, with the batch's human texts as negatives."""
    machine, human = projected[is_machine], projected[~is_machine]
    positives = machine @ machine.T / temperature
    negatives = (machine @ human.T / temperature).logsumexp(dim=1, keepdim=True)
    distinct = ~torch.eye(len(machine), dtype=torch.bool, device=projected.device)
    # -log(e^p / (e^p + e^n)) = softplus(n - p)
    return softplus(negatives - positives)[distinct].mean()
