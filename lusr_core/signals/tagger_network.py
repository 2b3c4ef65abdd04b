"""A small transformer that says, for each token in its context, who wrote it: a person, or which family of models."""

from pathlib import Path
from typing import Self

import torch

from ..encoder.hub import locate
from ..encoder.weights import digest, load_backbone, read_tensors, write_tensors
from ..errors import WeightsError
from .families import FAMILIES
from .tagger_files import TAGGER_CONFIG_FILE, TAGGER_FILE, TaggerConfig


class TaggerNetwork(torch.nn.Module):
    """The lowest layers of a pretrained encoder, tuned in full, and a linear head."""

    def __init__(self, backbone: str, layers: int, dropout: float | None = None) -> None:
        super().__init__()
        self.model, self.tokenizer = load_backbone(locate(backbone), dropout, (layers,))
        self.model.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.model.config.hidden_size, len(FAMILIES))
        torch.nn.init.zeros_(self.head.weight)
        embeddings_hash = digest(self.model.embeddings.parameters())
        self.config = TaggerConfig(backbone=backbone, embeddings_hash=embeddings_hash, layers=layers)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        """Each token's log-odds of each family against a person."""
        return self.head(self.model(input_ids=tokens, attention_mask=mask).last_hidden_state).float()

    def save(self, folder: Path) -> None:
        self.config.save(folder / TAGGER_CONFIG_FILE)
        write_tensors(folder / TAGGER_FILE, {name: tensor.half() for name, tensor in self._tuned().items()})

    @classmethod
    def load(cls, folder: Path, dropout: float | None = None) -> Self:
        config = TaggerConfig.load(folder / TAGGER_CONFIG_FILE)
        network = cls(config.backbone, config.layers, dropout)
        if network.config != config:
            raise WeightsError(f"The copy of {config.backbone} is not the one that {folder} was trained on.")
        network.load_state_dict(read_tensors(folder / TAGGER_FILE, expected=network._tuned()), strict=False)
        return network.eval()

    def _tuned(self) -> dict[str, torch.Tensor]:
        return {name: tensor for name, tensor in self.named_parameters() if not name.startswith("model.embeddings.")}
