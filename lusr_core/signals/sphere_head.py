"""The DeepSVDD head: a projection, and the fixed centre of machine text."""

from pathlib import Path
from typing import Self

import torch
from torch.nn.functional import normalize

from ..models.torch.weights import read_tensors, write_tensors
from .sphere_files import HEAD_CONFIG_FILE, HEAD_FILE, HeadConfig


class SphereHead(torch.nn.Module):
    """Projects pooled vectors onto the unit sphere, where machine text lies near `centre`.

    Without a projection it measures distance in the encoder's own space, for encoders used as they come.
    """

    offset: torch.Tensor
    scale: torch.Tensor
    centre: torch.Tensor

    def __init__(self, dimensions: int, projection: int | None) -> None:
        super().__init__()
        self.projection = projection
        # No bias: with one, the network could map every text to the centre (Ruff et al. 2018).
        self.project = torch.nn.Linear(dimensions, projection, bias=False) if projection else torch.nn.Identity()
        self.register_buffer("offset", torch.zeros(dimensions))
        self.register_buffer("scale", torch.ones(dimensions))
        self.register_buffer("centre", torch.zeros(projection or dimensions))

    def forward(self, pooled: torch.Tensor) -> torch.Tensor:
        with torch.autocast(pooled.device.type, enabled=False):
            return normalize(self.project((pooled.float() - self.offset) / self.scale), dim=1)

    @torch.no_grad()
    def standardise(self, pooled: torch.Tensor) -> None:
        """A pretrained encoder's vectors all point nearly the same way; this spreads them over the sphere."""
        self.offset.copy_(pooled.mean(dim=0))
        self.scale.copy_(pooled.std(dim=0).clamp_min(1e-4))

    @torch.no_grad()
    def place_centre(self, pooled: torch.Tensor, is_machine: torch.Tensor) -> None:
        """Fix the standardisation on all the vectors, and the centre on the machine ones."""
        self.standardise(pooled)
        self.centre.copy_(normalize(self(pooled[is_machine]).mean(dim=0), dim=0))

    def closeness(self, projected: torch.Tensor) -> torch.Tensor:
        """The score: 1 at the centre, and 0 at the greatest possible distance from it."""
        return 1 - (projected - self.centre).norm(dim=1) / 2

    def save(self, folder: Path, encoder_hash: str) -> None:
        HeadConfig(encoder_hash=encoder_hash, projection=self.projection).save(folder / HEAD_CONFIG_FILE)
        write_tensors(folder / HEAD_FILE, self.state_dict())

    @classmethod
    def load(cls, folder: Path, dimensions: int, encoder_hash: str) -> Self:
        head = cls(dimensions, HeadConfig.for_encoder(folder, encoder_hash).projection)
        head.load_state_dict(read_tensors(folder / HEAD_FILE, expected=head.state_dict()))
        return head.eval()
