"""A hub backbone, an optional LoRA adapter, mean pooling and optional whitening."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from peft import get_peft_model_state_dict, set_peft_model_state_dict

from ...errors import LusrError, WeightsError
from ...locations import STYLE_WEIGHTS
from ...prepared import PreparedDocument
from ...progress import report
from ..batching import length_sorted_batches, padded, windows_of
from ..config import MAX_TOKENS, asked_precision
from ..hub import locate
from ..publishing import Publishable
from ..weight_folders import ENCODER_PARTS, weight_folder
from . import weights
from .adapters import add_lora, merged_copy
from .hardware import DTYPES, Precision, pick_device, pick_precision
from .whitening import Whitening

# Two cores are saturated by a few hundred tokens, so larger batches would only add padding.
_CPU_TOKEN_BUDGET = 512
_GPU_TOKEN_BUDGET = 16_384

Reading = str | tuple[str, str]
"""A window of text, or two that are read together with the model's separator between them."""


@dataclass(frozen=True)
class TokenBatch:
    owners: torch.Tensor
    """The window that each row came from."""
    ids: torch.Tensor
    mask: torch.Tensor
    layers: tuple[torch.Tensor, ...]
    """The states after the embedding and after each layer."""
    style: torch.Tensor
    """The mean of the pooled layers."""


class StyleEncoder(torch.nn.Module, Publishable):
    """Turns text of any length into a style vector. `from_pretrained` loads one.

    Args:
        model: A transformers encoder.
        tokenizer: Its tokenizer.
        backbone: The model's hub name or folder, which saved weights refer to.
    """

    def __init__(self, model: Any, tokenizer: Any, backbone: str) -> None:
        super().__init__()
        self.model = model
        self.tokenizer = tokenizer
        self.backbone = backbone
        self.adapter: weights.AdapterConfig | None = None
        self.layers: weights.Layers | None = None
        self.whitening: Whitening | None = None
        self.precision: Precision = "fp32"
        self._saves_backbone = False
        self._tokens_that_fit = _GPU_TOKEN_BUDGET
        self._merged: tuple[object, Any] = (None, None)
        self._tokenizer_lock = threading.Lock()

    @classmethod
    def from_pretrained(
        cls,
        name_or_folder: str | Path | None = None,
        *,
        device: str | None = None,
        precision: Precision | None = None,
        dropout: float | None = None,
        layers: Sequence[int] | None = None,
    ) -> Self:
        """Load an encoder.

        Args:
            name_or_folder: LUSR weights, or any hub encoder or local folder. By default, the shipped style weights.
            device: "cuda", "mps" or "cpu". By default, CUDA if present, or else the CPU.
            precision: "fp32", "bf16" or "fp16". By default, the fastest on that device.
            dropout: Replaces the backbone's own rates. It matters only in training.
            layers: Which layers to pool, counted from 1. Changing them drops any whitening.
        """
        source = STYLE_WEIGHTS if name_or_folder is None else name_or_folder
        target = pick_device(device)
        precision = asked_precision(precision)
        folder = locate(source)
        wanted = tuple(layers) if layers else None
        if (folder / weights.ENCODER_FILE).is_file():
            encoder = cls._from_lusr_folder(folder, dropout)
            if wanted and wanted != encoder.layers:
                encoder._pool_other_layers(wanted)
        else:
            name = str(folder.resolve()) if Path(source).is_dir() else str(source)
            encoder = cls(*weights.load_backbone(folder, dropout, wanted), backbone=name)
            encoder.layers = wanted
        encoder.precision = precision or pick_precision(target)
        return encoder.to(target).eval()

    @classmethod
    def _from_lusr_folder(cls, folder: Path, dropout: float | None) -> Self:
        config = weights.EncoderConfig.load(folder / weights.ENCODER_FILE)
        own_backbone = folder / weights.BACKBONE_FOLDER
        backbone_folder = own_backbone if own_backbone.is_dir() else locate(config.backbone)
        encoder = cls(*weights.load_backbone(backbone_folder, dropout, config.layers), backbone=config.backbone)
        encoder.layers = config.layers
        encoder._saves_backbone = own_backbone.is_dir()
        if encoder._backbone_digest() != config.backbone_digest:
            raise WeightsError(f"The weights in {folder} were made for another backbone than {backbone_folder}.")
        if config.adapter:
            encoder.add_adapter(config.adapter)
            tensors = weights.read_tensors(folder / weights.ADAPTER_FILE, expected=encoder._adapter_tensors())
            set_peft_model_state_dict(encoder.model, tensors)
        if config.whitened:
            encoder.whitening = Whitening.load(folder, encoder.dimensions)
        return encoder

    def _pool_other_layers(self, layers: weights.Layers) -> None:
        self.layers, self.whitening = layers, None
        whole, self.model = self.model, weights.empty_copy(self.model, layers)
        if self.adapter:
            self.add_adapter(self.adapter)
        tensors = whole.state_dict()
        self.model.load_state_dict({name: tensors[name] for name in self.model.state_dict()})

    def save_pretrained(self, folder: str | Path) -> None:
        """Write the weights to `folder`. The backbone is included only if it was unfrozen."""
        config = weights.EncoderConfig(
            backbone=self.backbone,
            backbone_digest=self._backbone_digest(),
            adapter=self.adapter,
            layers=self.layers,
            whitened=self.whitening is not None,
        )
        with weight_folder(folder, *ENCODER_PARTS).writing() as new:
            config.save(new / weights.ENCODER_FILE)
            if self.whitening:
                self.whitening.save(new)
            if self.adapter:
                weights.write_tensors(new / weights.ADAPTER_FILE, self._adapter_tensors())
            if self._saves_backbone:
                weights.save_backbone(new / weights.BACKBONE_FOLDER, self.model.config, self._backbone_tensors())
                self.tokenizer.save_pretrained(new / weights.BACKBONE_FOLDER)

    def add_adapter(self, adapter: weights.AdapterConfig) -> None:
        """Freeze the backbone, and add a new LoRA adapter of the rank and scale that `adapter` gives."""
        add_lora(self.model, adapter)
        self.adapter = adapter

    def unfreeze(self) -> None:
        """Make everything above the embedding layer trainable."""
        self.model.requires_grad_(True)
        getattr(self.model, "embeddings", self.model.get_input_embeddings()).requires_grad_(False)
        self._saves_backbone = True

    @property
    def dimensions(self) -> int:
        """The length of a style vector."""
        return int(self.model.config.hidden_size)

    @property
    def max_tokens(self) -> int:
        """The most tokens that the model reads at once."""
        positions = getattr(self.model.config, "max_position_embeddings", MAX_TOKENS + 2) - 2
        return int(min(MAX_TOKENS, self.tokenizer.model_max_length, positions))

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return next(self.parameters()).device

    @property
    def weights_hash(self) -> str:
        """Identifies these weights, for the calibrations and support sets that are bound to them."""
        pooling = [torch.tensor(self.layers)] if self.layers else []
        whitening = [self.whitening.mean, self.whitening.matrix] if self.whitening else []
        return weights.digest([*self.model.parameters(), *pooling, *whitening])

    def forward(self, windows: Sequence[Reading]) -> torch.Tensor:
        """For training: the pooled layers' mean over all tokens of each of the `windows`."""
        return self._pool(self.read_ids(*self._tokenise(windows), training=True), len(windows))

    def inference_model(self) -> Any:
        """The model with its adapter merged, built again whenever the weights have changed or moved."""
        if not self.adapter:
            return self.model
        state = (self.device, [parameter._version for parameter in self.model.parameters()])
        if self._merged[0] != state:
            self._merged = (state, merged_copy(self.model))
        return self._merged[1]

    def _pool(self, batches: Iterator[TokenBatch], windows: int) -> torch.Tensor:
        sums = torch.zeros(windows, self.dimensions, device=self.device)
        counts = torch.zeros(windows, device=self.device)
        for batch in batches:
            sums = sums.index_add(0, batch.owners, (batch.style * batch.mask[..., None]).sum(dim=1))
            counts = counts.index_add(0, batch.owners, batch.mask.sum(dim=1).float())
        return sums / counts[:, None]

    def _read(self, model: Any, pieces: Sequence[list[int]], owners: Sequence[int]) -> Iterator[TokenBatch]:
        waiting, done = self._batches(pieces, range(len(pieces))), 0
        while waiting:
            batch = waiting.pop(0)
            try:
                read = self._read_batch(model, [pieces[index] for index in batch], [owners[index] for index in batch])
            except torch.OutOfMemoryError as error:
                if torch.is_grad_enabled():  # a training step keeps every batch, so smaller ones would free nothing
                    raise
                if len(batch) == 1:
                    raise LusrError("The GPU has no memory left for one window. Free some, or use the CPU.") from error
                self._tokens_that_fit = len(batch) * len(pieces[batch[0]]) // 2
                waiting = self._batches(pieces, list(chain(batch, *waiting)))
                continue
            yield read
            done += 1
            report(done / (done + len(waiting)))

    def _batches(self, pieces: Sequence[list[int]], indices: Sequence[int]) -> list[list[int]]:
        budget = min(_CPU_TOKEN_BUDGET if self.device.type == "cpu" else _GPU_TOKEN_BUDGET, self._tokens_that_fit)
        batches = length_sorted_batches([len(pieces[index]) for index in indices], budget)
        return [[indices[place] for place in batch] for batch in batches]

    def _read_batch(self, model: Any, pieces: Sequence[list[int]], owners: Sequence[int]) -> TokenBatch:
        rows = padded(pieces, -1).to(self.device)
        ids, mask = rows.masked_fill(rows < 0, self.tokenizer.pad_token_id or 0), (rows >= 0).long()
        output = model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        states = [output.hidden_states[layer] for layer in self.layers or ()] or [output.last_hidden_state]
        owner = torch.tensor(owners, device=self.device)
        return TokenBatch(owner, ids, mask, output.hidden_states, torch.stack(states).float().mean(dim=0))

    def read_tokens(self, windows: Sequence[Reading]) -> Iterator[TokenBatch]:
        """The states of every token of the `windows`, in the chosen precision."""
        return self.read_ids(*self._tokenise(windows))

    def read_ids(
        self,
        pieces: Sequence[list[int]],
        owners: Sequence[int],
        *,
        training: bool = False,
    ) -> Iterator[TokenBatch]:
        """`read_tokens` for text that is already tokenised.

        Args:
            pieces: Rows of at most `max_tokens` ids.
            owners: The window that each row came from.
            training: Keep the gradients, and leave the precision to the caller.
        """
        if training:
            yield from self._read(self.model, pieces, owners)
            return
        half = self.precision != "fp32"
        batches = self._read(self.inference_model(), pieces, owners)  # merged outside autocast, to be exact
        while True:
            with torch.no_grad(), torch.autocast(self.device.type, DTYPES[self.precision] if half else None, half):
                batch = next(batches, None)
            if batch is None:
                return
            yield batch

    def encode_windows(self, windows: Sequence[Reading]) -> torch.Tensor:
        """`forward` for inference: one vector for each of the `windows`."""
        return self._pool(self.read_tokens(windows), len(windows)).cpu()

    def encode(self, texts: str | Sequence[str | PreparedDocument]) -> np.ndarray:
        """Style vectors of unit length, whitened if these weights are.

        Args:
            texts: One text, which gets one vector; or several, which get one row each.
        """
        if isinstance(texts, str):
            return self.encode([texts])[0]
        pooled = self.pool_documents(texts)
        return torch.nn.functional.normalize(self.whitening(pooled) if self.whitening else pooled, dim=1).numpy()

    def pool_documents(self, texts: Sequence[str | PreparedDocument]) -> torch.Tensor:
        """For each of the `texts`, the mean of its windows, weighted by words."""
        documents = windows_of(texts)
        if not documents:
            return torch.zeros(0, self.dimensions)
        pooled = self.encode_windows([window.text for windows in documents for window in windows])
        words = [torch.tensor([float(window.words) for window in windows]) for windows in documents]
        parts = pooled.split([len(windows) for windows in documents])
        return torch.stack([counts @ rows / counts.sum() for counts, rows in zip(words, parts, strict=True)])

    def layer_means(self, sentences: Sequence[str]) -> np.ndarray:
        """Layers x `sentences` x dimensions, with the embeddings as layer 0."""
        sums = torch.zeros(self.model.config.num_hidden_layers + 1, len(sentences), self.dimensions)
        counts = torch.zeros(len(sentences))
        for batch in self.read_tokens(sentences):
            totals = (torch.stack(batch.layers).float() * batch.mask[..., None]).sum(dim=2)
            sums.index_add_(1, batch.owners.cpu(), totals.cpu())
            counts.index_add_(0, batch.owners.cpu(), batch.mask.sum(dim=1).float().cpu())
        return (sums / counts[:, None]).numpy()

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of each of the `texts`, whole and with no special tokens."""
        with self._tokenizer_lock:
            encoded = self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False)
        return list(encoded["input_ids"])

    def _tokenise(self, windows: Sequence[Reading]) -> tuple[list[list[int]], list[int]]:
        """Token ids, and the window that each row came from: a window past the model's limit takes several rows."""
        if not windows:
            return [], []
        with self._tokenizer_lock:  # a fast tokenizer changes its own state when it sets truncation
            encoded = self.tokenizer(
                list(windows),
                truncation=True,
                max_length=self.max_tokens,
                return_overflowing_tokens=True,
                split_special_tokens=True,
            )
        return encoded["input_ids"], encoded["overflow_to_sample_mapping"]

    def _adapter_tensors(self) -> dict[str, torch.Tensor]:
        return dict(get_peft_model_state_dict(self.model, save_embedding_layers=False))

    def _backbone_tensors(self) -> dict[str, torch.Tensor]:
        named = self.model.named_parameters()
        return {name.replace(".base_layer", ""): tensor for name, tensor in named if "lora_" not in name}

    def _backbone_digest(self) -> str:
        return weights.digest(self._backbone_tensors().values())
