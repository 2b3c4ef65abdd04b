"""A hub backbone, an optional LoRA adapter and mean pooling."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from peft import LoraConfig, get_peft_model_state_dict, inject_adapter_in_model, set_peft_model_state_dict
from torch.nn.utils.rnn import pad_sequence

from ..errors import InputError, WeightsError
from ..locations import DETECTOR_WEIGHTS
from ..text.normalise import normalise
from ..text.windows import cut_windows
from . import weights
from .batching import length_sorted_batches
from .hardware import DTYPES, Precision, pick_device, pick_precision
from .hub import locate
from .merging import merged_copy

_MAX_TOKENS = 512
# Two cores are saturated by a few hundred tokens, so larger batches would only add padding.
_CPU_TOKEN_BUDGET = 512
_GPU_TOKEN_BUDGET = 16_384


class StyleEncoder(torch.nn.Module):
    """Turns text of any length into a style vector."""

    def __init__(self, model: Any, tokenizer: Any, backbone: str) -> None:
        super().__init__()
        self.model = model
        self.tokenizer = tokenizer
        self.backbone = backbone
        self.adapter: weights.AdapterConfig | None = None
        self.precision: Precision = "fp32"
        self._saves_backbone = False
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
    ) -> Self:
        """Load LUSR weights (by default the shipped detector's encoder), or any hub encoder or local folder.

        `dropout` replaces the backbone's own rates, and matters only in training.
        """
        source = DETECTOR_WEIGHTS if name_or_folder is None else name_or_folder
        target = pick_device(device)
        if precision not in (None, *DTYPES):
            raise InputError(f"The precision must be one of {', '.join(DTYPES)}, not {precision!r}.")
        folder = locate(source)
        if (folder / weights.ENCODER_FILE).is_file():
            encoder = cls._from_lusr_folder(folder, dropout)
        else:
            name = str(folder.resolve()) if Path(source).is_dir() else str(source)
            encoder = cls(*weights.load_backbone(folder, dropout), backbone=name)
        encoder.precision = precision or pick_precision(target)
        return encoder.to(target).eval()

    @classmethod
    def _from_lusr_folder(cls, folder: Path, dropout: float | None) -> Self:
        config = weights.EncoderConfig.load(folder / weights.ENCODER_FILE)
        own_backbone = folder / weights.BACKBONE_FOLDER
        backbone_folder = own_backbone if own_backbone.is_dir() else locate(config.backbone)
        encoder = cls(*weights.load_backbone(backbone_folder, dropout), backbone=config.backbone)
        encoder._saves_backbone = own_backbone.is_dir()
        if encoder._backbone_digest() != config.backbone_digest:
            raise WeightsError(f"The weights in {folder} were made for another backbone than {backbone_folder}.")
        if config.adapter:
            encoder.add_adapter(config.adapter)
            tensors = weights.read_tensors(folder / weights.ADAPTER_FILE, expected=encoder._adapter_tensors())
            set_peft_model_state_dict(encoder.model, tensors)
        return encoder

    def save_pretrained(self, folder: str | Path) -> None:
        folder = Path(folder)
        config = weights.EncoderConfig(
            backbone=self.backbone, backbone_digest=self._backbone_digest(), adapter=self.adapter
        )
        config.save(folder / weights.ENCODER_FILE)
        if self.adapter:
            weights.write_tensors(folder / weights.ADAPTER_FILE, self._adapter_tensors())
        if self._saves_backbone:
            weights.save_backbone(folder / weights.BACKBONE_FOLDER, self.model.config, self._backbone_tensors())
            self.tokenizer.save_pretrained(folder / weights.BACKBONE_FOLDER)

    def add_adapter(self, adapter: weights.AdapterConfig) -> None:
        """Freeze the backbone and add a new LoRA adapter."""
        lora = LoraConfig(r=adapter.rank, lora_alpha=adapter.alpha, target_modules="all-linear")
        inject_adapter_in_model(lora, self.model)
        self.adapter = adapter

    def unfreeze(self) -> None:
        """Make everything above the embedding layer trainable."""
        self.model.requires_grad_(True)
        getattr(self.model, "embeddings", self.model.get_input_embeddings()).requires_grad_(False)
        self._saves_backbone = True

    @property
    def dimensions(self) -> int:
        return int(self.model.config.hidden_size)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def weights_hash(self) -> str:
        """Identifies these weights, for the calibrations and support sets that are bound to them."""
        return weights.digest(self.model.parameters())

    def forward(self, windows: Sequence[str], on_batch: Callable[[float], None] | None = None) -> torch.Tensor:
        """The mean of the last layer over all of each window's tokens, special ones too."""
        return self._pool(self.model, windows, on_batch)

    def inference_model(self) -> Any:
        """The model with its adapter merged, built again whenever the weights have changed or moved."""
        if not self.adapter:
            return self.model
        state = (self.device, [parameter._version for parameter in self.model.parameters()])
        if self._merged[0] != state:
            self._merged = (state, merged_copy(self.model))
        return self._merged[1]

    def _pool(self, model: Any, windows: Sequence[str], on_batch: Callable[[float], None] | None) -> torch.Tensor:
        pieces, owners = self._tokenise(windows)
        sums = torch.zeros(len(windows), self.dimensions, device=self.device)
        counts = torch.zeros(len(windows), device=self.device)
        budget = _CPU_TOKEN_BUDGET if self.device.type == "cpu" else _GPU_TOKEN_BUDGET
        batches = length_sorted_batches([len(piece) for piece in pieces], budget)
        for done, batch in enumerate(batches, start=1):
            rows = [torch.tensor(pieces[index]) for index in batch]
            ids = pad_sequence(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id or 0).to(self.device)
            mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True).to(self.device)
            hidden = model(input_ids=ids, attention_mask=mask).last_hidden_state.float()
            owner = torch.tensor([owners[index] for index in batch], device=self.device)
            sums = sums.index_add(0, owner, (hidden * mask[..., None]).sum(dim=1))
            counts = counts.index_add(0, owner, mask.sum(dim=1).float())
            if on_batch:
                on_batch(done / len(batches))
        return sums / counts[:, None]

    def encode_windows(self, windows: Sequence[str], on_batch: Callable[[float], None] | None = None) -> torch.Tensor:
        """`forward` for inference, in the chosen precision. `on_batch` gets the share done."""
        half = self.precision != "fp32"
        model = self.inference_model()  # outside autocast, so that the merge is exact
        with torch.no_grad(), torch.autocast(self.device.type, DTYPES[self.precision] if half else None, half):
            return self._pool(model, windows, on_batch).cpu()

    def encode(self, texts: str | Sequence[str], on_batch: Callable[[float], None] | None = None) -> np.ndarray:
        """A unit vector for a text, or one a row for several: the mean of its windows, weighted by words."""
        if isinstance(texts, str):
            return self.encode([texts], on_batch)[0]
        documents = [cut_windows(normalise(text)) for text in texts]
        if not all(documents):
            raise InputError(f"Text {documents.index([]) + 1} is empty, so it has no style vector.")
        if not documents:
            return np.zeros((0, self.dimensions), dtype=np.float32)
        pooled = self.encode_windows([window.text for windows in documents for window in windows], on_batch)
        totals = [
            torch.tensor([float(window.words) for window in windows]) @ rows
            for windows, rows in zip(documents, pooled.split([len(windows) for windows in documents]), strict=True)
        ]
        return torch.nn.functional.normalize(torch.stack(totals), dim=1).numpy()

    def _tokenise(self, windows: Sequence[str]) -> tuple[list[list[int]], list[int]]:
        """Token ids, and the window that each row came from: a window past the model's limit takes several rows."""
        if not windows:
            return [], []
        positions = getattr(self.model.config, "max_position_embeddings", _MAX_TOKENS + 2) - 2
        with self._tokenizer_lock:  # a fast tokenizer changes its own state when it sets truncation
            encoded = self.tokenizer(
                list(windows),
                truncation=True,
                max_length=min(_MAX_TOKENS, self.tokenizer.model_max_length, positions),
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
