"""A small transformer that says, for each token in its context, who wrote it: a person, or which family of models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.numpy import save
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from ..encoder.config import Precision
from ..encoder.hardware import DTYPES, pick_device, pick_precision
from ..encoder.hub import locate
from ..encoder.onnx.graph import Architecture, Graph, add_fp32, add_token_states, is_writable
from ..encoder.onnx.runtime import GRAPH_PARTS, TABLE_PART, TOKENIZER_PART
from ..encoder.weights import digest, load_backbone, read_tensors, write_tensors
from ..errors import WeightsError
from .families import FAMILIES
from .tagger_files import TAGGER_CONFIG_FILE, TAGGER_FILE, TAGGER_OUTPUT, TaggerConfig

# A longer window is read in pieces. Training sees no rows much past this length.
_MOST_TOKENS = 176


class TaggerNetwork(torch.nn.Module):
    """The lowest layers of a pretrained encoder, tuned in full, and a linear head."""

    def __init__(self, backbone: str, layers: int, dropout: float | None = None) -> None:
        super().__init__()
        self.model, self.tokenizer = load_backbone(locate(backbone), dropout, (layers,))
        if not is_writable(self.model.config):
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
        if network.config != config:
            raise WeightsError(f"The copy of {config.backbone} is not the one that {folder} was trained on.")
        network.load_state_dict(read_tensors(folder / TAGGER_FILE, expected=network._tuned()), strict=False)
        return network.eval()

    def window_tokenizer(self) -> bytes:
        tokenizer = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(_MOST_TOKENS, self.model.config.max_position_embeddings - 2))
        return tokenizer.to_str().encode()

    def compiled(self) -> dict[str, bytes]:
        """The parts that ONNX Runtime needs."""
        tensors = {name: tensor.numpy() for name, tensor in self.model.state_dict().items()}
        table, graph = tensors.pop("embeddings.word_embeddings.weight"), Graph()
        states = add_token_states(graph, Architecture.of(self.model.config, tensors, [self.config.layers]), add_fp32)
        weight, bias = self.head.weight.detach().numpy(), self.head.bias.detach().numpy()
        normed = graph.add("LayerNormalization", states, np.ones_like(weight[0]))
        graph.add("Gemm", normed, weight.T, bias, name=TAGGER_OUTPUT)
        return {
            TOKENIZER_PART: self.window_tokenizer(),
            TABLE_PART: save({"table": table}),
            GRAPH_PARTS["fp32"]: graph.serialised([TAGGER_OUTPUT]),
        }

    def _tuned(self) -> dict[str, torch.Tensor]:
        return {name: tensor for name, tensor in self.named_parameters() if not name.startswith("model.embeddings.")}


class TorchTagger:
    """The back end for a GPU, or for a precision that was asked for."""

    threads = 1
    windows_a_call = 32

    def __init__(self, folder: Path, device: str | None, precision: Precision | None) -> None:
        self._device = pick_device(device)
        precision = precision or pick_precision(self._device)
        self._type = DTYPES[precision]
        self._network = TaggerNetwork.load(folder).to(self._device)
        self.name = f"torch, {self._device.type}, {precision}"
        self.tokenizer = self._network.window_tokenizer()

    def read(self, rows: Sequence[Sequence[int]]) -> list[np.ndarray]:
        padding = self._network.tokenizer.pad_token_id
        tokens = pad_sequence([torch.tensor(row) for row in rows], True, padding).to(self._device)
        with torch.inference_mode(), torch.autocast(self._device.type, self._type, enabled=self._type != torch.float32):
            evidence = self._network(tokens, tokens != padding).cpu().numpy()
        return [own[: len(row)] for own, row in zip(evidence, rows, strict=True)]
