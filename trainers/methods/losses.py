"""Losses on unit vectors. The first two make the detector's (LUSR paper, section 3.3)."""

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

_BOUNDARY_COSINE, _BOUNDARY_SHARPNESS = 0.2, 16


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


def boundary_loss(projected: torch.Tensor, targets: torch.Tensor, centre: torch.Tensor) -> torch.Tensor:
    """Cross-entropy on the cosine to the centre. It pulls no text all the way in, so sure cases stay ranked."""
    return binary_cross_entropy_with_logits(_BOUNDARY_SHARPNESS * (projected @ centre - _BOUNDARY_COSINE), targets)


def supervised_contrastive_loss(vectors: torch.Tensor, labels: torch.Tensor, temperature: float) -> torch.Tensor:
    """Khosla et al. 2020, equation 2. A row with no other of its label serves only as a negative."""
    itself = torch.eye(len(vectors), dtype=torch.bool, device=vectors.device)
    log_chances = (vectors @ vectors.T / temperature).masked_fill(itself, -torch.inf).log_softmax(dim=1)
    positive = (labels[:, None] == labels) & ~itself
    counts = positive.sum(dim=1)
    return -(log_chances.masked_fill(~positive, 0).sum(dim=1)[counts > 0] / counts[counts > 0]).mean()


def paraphrase_contrast_loss(texts: torch.Tensor, paraphrases: torch.Tensor, temperature: float) -> torch.Tensor:
    """Style before content: a text should be nearer its partner than its own paraphrase, and a paraphrase likewise.

    Rows 0 and 1 are partners, as are 2 and 3: they share a source, and not a subject.
    """
    partner = torch.arange(len(texts), device=texts.device) ^ 1
    same_content = (texts * paraphrases).sum(dim=1)
    same_style = torch.stack([(side * side[partner]).sum(dim=1) for side in (texts, paraphrases)])
    return softplus((same_content - same_style) / temperature).mean()


def prototype_loss(episode: torch.Tensor, shots: int, temperature: float) -> torch.Tensor:
    """Snell et al. 2017, on ways x texts x dimensions: each way's first texts are its support, the rest queries."""
    prototypes, queries = episode[:, :shots].mean(dim=1), episode[:, shots:]
    distances = (queries.flatten(0, 1)[:, None] - prototypes).square().sum(dim=2)
    ways = torch.arange(len(episode), device=episode.device).repeat_interleave(queries.shape[1])
    return cross_entropy(-distances / temperature, ways)
