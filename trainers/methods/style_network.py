"""An encoder with the projection that makes its style vectors, and the generators' prototypes that train it."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy, normalize, pad

from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.models.torch.whitening import Whitening

from ..data.generator_families import generator_family

# People have no prototype: they only have to stay below this cosine to every generator's.
_HUMAN_COSINE = 0.3


class StyleNetwork(torch.nn.Module):
    """A generator's prototype is the sum of three vectors: all machines', its family's and its own."""

    offset: torch.Tensor
    scale: torch.Tensor
    kinship: torch.Tensor

    def __init__(self, encoder: StyleEncoder, generators: list[str], temperature: float) -> None:
        super().__init__()
        self.encoder, self.generators, self.temperature = encoder, generators, temperature
        width, families = encoder.dimensions, [generator_family(name) or name for name in generators]
        self.register_buffer("offset", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self.shift, self.turn = torch.nn.Parameter(torch.zeros(width)), torch.nn.Parameter(torch.zeros(width, width))
        members = torch.tensor([[float(own == family) for family in sorted(set(families))] for own in families])
        self.register_buffer("kinship", torch.cat([torch.ones(len(families), 1), members, torch.eye(len(families))], 1))
        self.prototypes = torch.nn.Parameter(torch.zeros(self.kinship.shape[1], width))

    @property
    def projection(self) -> Whitening:
        matrix = torch.eye(len(self.turn), device=self.turn.device) + self.turn
        return Whitening(self.offset + self.shift * self.scale, matrix / self.scale[:, None])

    @torch.no_grad()
    def standardise(self, pooled: torch.Tensor, is_machine: torch.Tensor) -> None:
        """Centre the vectors on people, and start the prototypes where machine text lies."""
        self.offset.copy_(pooled[~is_machine].mean(dim=0))
        self.scale.copy_(pooled.std(dim=0).clamp_min(1e-4))
        self.prototypes[0] = normalize(self.projection(pooled[is_machine]).mean(dim=0), dim=0)

    def generator_loss(self, vectors: torch.Tensor, names: Sequence[str | None]) -> torch.Tensor:
        """None names a person. A name without a prototype is left out."""
        cosines = vectors @ normalize(self.kinship @ self.prototypes, dim=1).T
        # Taking the mean of the generators' chances makes a machine as likely as a person beforehand.
        prior = cosines.new_tensor(len(self.generators)).log()
        logits = pad(cosines / self.temperature - prior, (0, 1), value=_HUMAN_COSINE / self.temperature)
        places = {name: place for place, name in enumerate([*self.generators, None])}
        targets = torch.tensor([places.get(name, -1) for name in names], device=logits.device)
        return cross_entropy(logits, targets, ignore_index=-1)

    def save_encoder(self, folder: Path) -> None:
        projection = self.projection
        self.encoder.whitening = Whitening(projection.mean.detach().cpu(), projection.matrix.detach().cpu())
        self.encoder.save_pretrained(folder)
