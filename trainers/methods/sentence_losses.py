"""Losses on sentences. Each has a number from `CLASSES`, and counts by its weight."""

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

from ..data.tagger_windows import ANY_MACHINE, CLASSES

# Telling the families apart matters less than telling them from people.
_FAMILY_WEIGHT = 0.3


def family_loss(evidence: torch.Tensor, weights: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
    """Cross-entropy on person or model, and on the family where it is known."""
    losses = binary_cross_entropy_with_logits(evidence.logsumexp(dim=1), (classes > 0).float(), reduction="none")
    families = torch.where(classes == CLASSES[ANY_MACHINE], -1, classes - 1)
    return _mean(
        losses + _FAMILY_WEIGHT * cross_entropy(evidence, families, ignore_index=-1, reduction="none"), weights
    )


def sphere_losses(
    points: torch.Tensor,
    centres: torch.Tensor,
    weights: torch.Tensor,
    classes: torch.Tensor,
    windows: torch.Tensor,
    temperature: float,
) -> tuple[torch.Tensor, torch.Tensor]:
    """The LUSR paper's two terms (section 3.3), with a centre for each family.

    DeepSVDD is the squared distance of a machine's sentence from its family's centre, or from the nearest if the
    family is unknown. InfoNCE takes two sentences of one family as positives, and the human ones as negatives.
    Sentences of one window have read each other, so they make no pair.
    """
    is_machine = classes > 0
    if is_machine.all() or not is_machine.any():
        return 0 * points.sum(), 0 * points.sum()
    machine, own, known, origins = (each[is_machine] for each in (points, weights, classes, windows))
    families = torch.where(known == CLASSES[ANY_MACHINE], (machine @ centres.T).argmax(dim=1), known - 1)
    distance = _mean((machine - centres[families]).square().sum(dim=1), own)
    counts = weights[~is_machine] / weights[~is_machine].mean()
    negatives = (machine @ points[~is_machine].T / temperature + counts.log()).logsumexp(dim=1, keepdim=True)
    pairs = (families[:, None] == families) & (origins[:, None] != origins)
    # Each sentence's pairs share its weight, or a family would count by the square of its size.
    shares = pairs * own / (pairs * own).sum(dim=1, keepdim=True).clamp_min(1e-9)
    return distance, _mean(softplus(negatives - machine @ machine.T / temperature), shares * own[:, None])


def _mean(losses: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (losses * weights).sum() / weights.sum().clamp_min(1e-9)
