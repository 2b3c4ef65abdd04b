"""A small transformer that says, for each token in its context, who wrote it: a person, or which family of models."""

from pathlib import Path
from typing import Self

import torch

from ..errors import WeightsError
from ..models.checkpoint import is_supported
from ..models.config import Precision
from ..models.hub import locate
from ..models.torch.hardware import pick_device, pick_precision
from ..models.torch.style_encoder import StyleEncoder
from ..models.torch.weights import digest, load_backbone, read_tensors, write_tensors
from .families import FAMILIES
from .tagger_files import MOST_TOKENS, TAGGER_CONFIG_FILE, TAGGER_FILE, TaggerConfig, holds_shared_encoder


class TaggerNetwork(torch.nn.Module):
    """The lowest layers of a pretrained encoder, tuned in full, and a linear head."""

    def __init__(self, backbone: str, layers: int, dropout: float | None = None) -> None:
        super().__init__()
        self.model, self.tokenizer = load_backbone(locate(backbone), dropout, (layers,))
        if not is_supported(self.model.config.to_dict()):
            raise WeightsError(f"A tagger needs a BERT or RoBERTa encoder, which {backbone} is not.")
        self.model.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.model.config.hidden_size, len(FAMILIES))
        torch.nn.init.zeros_(self.head.weight)
        embeddings_hash = digest(self.model.embeddings.parameters())
        self.config = TaggerConfig(backbone=backbone, embeddings_hash=embeddings_hash, layers=layers)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        """Each token's log-odds of each family against a person."""
        states = self.model(input_ids=tokens, attention_mask=mask).last_hidden_state
        # Some encoders have states so small that a head would take most of a short run to grow.
        return self.head(torch.nn.functional.layer_norm(states, states.shape[-1:])).float()

    def save(self, folder: Path) -> None:
        self.config.save(folder / TAGGER_CONFIG_FILE)
        write_tensors(folder / TAGGER_FILE, {name: tensor.half() for name, tensor in self._tuned().items()})

    @classmethod
    def load(cls, folder: Path, dropout: float | None = None) -> Self:
        config = TaggerConfig.load(folder / TAGGER_CONFIG_FILE)
        network = cls(config.backbone, config.layers, dropout)
        config.check_embeddings(network.config.embeddings_hash, folder)
        network.load_state_dict(read_tensors(folder / TAGGER_FILE, expected=network._tuned()), strict=False)
        return network.eval()

    def _tuned(self) -> dict[str, torch.Tensor]:
        return {name: tensor for name, tensor in self.named_parameters() if not name.startswith("model.embeddings.")}


def load_on_torch(folder: Path, device: str | None, precision: Precision | None) -> tuple[StyleEncoder, int]:
    """Either kind of tagger without its head, and the most tokens that it reads at once."""
    if holds_shared_encoder(folder):
        encoder = StyleEncoder.from_pretrained(folder, device=device, precision=precision)
        return encoder, encoder.max_tokens
    network, target = TaggerNetwork.load(folder), pick_device(device)
    encoder = StyleEncoder(network.model, network.tokenizer, network.config.backbone).to(target).eval()
    encoder.precision = precision or pick_precision(target)
    return encoder, min(MOST_TOKENS, encoder.max_tokens)
