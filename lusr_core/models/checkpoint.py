"""Load any of LUSR's networks as NumPy arrays: a BERT or RoBERTa backbone, and what was trained on it."""

import json
import mmap
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from tokenizers import Tokenizer

from ..errors import WeightsError
from .arrays import BFLOAT16, as_float32, joined_digest, read_arrays, tensor_digest
from .cache import CacheEntry, cache_key
from .config import ADAPTER_FILE, BACKBONE_FOLDER, ENCODER_FILE, MAX_TOKENS, EncoderConfig
from .hub import locate

TABLE = "embeddings.word_embeddings.weight"

_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_TYPES: dict[str, Any] = {"F32": "<f4", "F16": "<f2", "BF16": BFLOAT16}
_NAME = re.compile(r"(?:bert\.|roberta\.)?((?:embeddings|encoder\.layer\.(\d+))\..*)")
# Compiling holds several copies of the weights. roberta-base has 124 million.
_MAX_PARAMETERS = 150_000_000


@dataclass(frozen=True)
class Checkpoint:
    backbone: Path
    config: Mapping[str, Any]
    layers: tuple[int, ...]
    """Those whose mean is pooled. No higher one is read."""
    trained: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    """An adapter's matrices, or tensors that replace the backbone's."""
    adapter_scale: float = 0

    @classmethod
    def of_backbone(cls, folder: Path, layers: tuple[int, ...] | None = None) -> Self | None:
        """None for a model that only torch can run."""
        if not all((folder / name).is_file() for name in _FILES):
            return None
        try:
            config = json.loads((folder / "config.json").read_bytes())
            if not is_supported(config):
                return None
            found = cls(folder, config, layers or (config["num_hidden_layers"],))
            parameters = sum(tensor.size for tensor in found.pretrained.values())
        except (OSError, ValueError, KeyError) as error:
            raise WeightsError(f"The model in {folder} is damaged: {error}") from error
        return found if "embeddings.LayerNorm.weight" in found.pretrained and parameters <= _MAX_PARAMETERS else None

    @classmethod
    def of_encoder(cls, folder: Path) -> Self | None:
        """LUSR's weights. None for those that only torch can run, and for any other folder."""
        if not (folder / ENCODER_FILE).is_file():
            return None
        config, own = EncoderConfig.load(folder / ENCODER_FILE), folder / BACKBONE_FOLDER
        if not (found := cls.of_backbone(own if own.is_dir() else locate(config.backbone), config.layers)):
            return None
        if found.digest() != config.backbone_digest:
            raise WeightsError(f"The weights in {folder} were made for another backbone than {found.backbone}.")
        if not config.adapter:
            return found
        rank, shapes = config.adapter.rank, dict[str, tuple[int, ...]]()
        for name, tensor in found.pretrained.items():
            if name.startswith("encoder.") and tensor.ndim == 2:
                down, up = _adapter_names(name)
                shapes |= {down: (rank, tensor.shape[1]), up: (len(tensor), rank)}
        adapter = read_arrays(folder / ADAPTER_FILE, shapes)
        return replace(found, trained=adapter, adapter_scale=config.adapter.alpha / rank)

    @cached_property
    def pretrained(self) -> dict[str, np.ndarray]:
        """Under transformers' names. They are mapped, so that the few rows of the table in use alone take memory."""
        with (self.backbone / "model.safetensors").open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        start, tensors = 8 + int.from_bytes(content[:8], "little"), {}
        for name, entry in json.loads(content[8:start]).items():
            if (own := _NAME.fullmatch(name)) and int(own[2] or 0) < max(self.layers) and entry["dtype"] in _TYPES:
                tensors[own[1]] = np.frombuffer(
                    content, _TYPES[entry["dtype"]], np.prod(entry["shape"]), start + entry["data_offsets"][0]
                ).reshape(entry["shape"])
        return tensors

    @property
    def dimensions(self) -> int:
        return int(self.config["hidden_size"])

    @cached_property
    def max_tokens(self) -> int:
        limit = json.loads((self.backbone / "tokenizer_config.json").read_bytes()).get("model_max_length", MAX_TOKENS)
        return int(min(MAX_TOKENS, limit, self.config["max_position_embeddings"] - 2))

    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.backbone / "tokenizer.json"))

    def merged(self) -> dict[str, np.ndarray]:
        """All but the table, in fp32. einsum spares BLAS, whose rounding depends on its threads."""
        tensors = {}
        for name in self.pretrained.keys() - {TABLE}:
            tensors[name] = as_float32(self.trained.get(name, self.pretrained[name]))
            down, up = (self.trained.get(part) for part in _adapter_names(name))
            if down is not None and up is not None:
                tensors[name] += self.adapter_scale * np.einsum("or,ri->oi", up, down, dtype=np.float32)
        return tensors

    def digest(self, *beside: np.ndarray, prefix: str = "") -> str:
        """As `arrays.digest` of the tensors in torch whose names start with `prefix`, and of those `beside` them."""
        trained = (tensor for name, tensor in self.trained.items() if name.startswith(prefix))
        pretrained = (own for name, own in self._pretrained_digests.items() if name.startswith(prefix))
        return joined_digest([*pretrained, *map(tensor_digest, [*trained, *beside])])

    def key(self, *facts: object) -> str:
        """Differs with any trained value, and with the backbone."""
        trained = [self.trained[name].tobytes() for name in sorted(self.trained)]
        return cache_key([], self._backbone_key, *map(str, (self.adapter_scale, *facts)), content=trained)

    @cached_property
    def _backbone_key(self) -> str:
        return cache_key([self.backbone / name for name in _FILES[:2]], str(self.layers))

    @cached_property
    def _pretrained_digests(self) -> dict[str, bytes]:
        """Cached, since they take a value from every page of the file."""

        def build() -> dict[str, bytes]:
            found = {name: tensor_digest(tensor).hex() for name, tensor in self.pretrained.items()}
            return {"digests.json": json.dumps(found).encode()}

        stored = json.loads(CacheEntry(self._backbone_key, build).read("digests.json"))
        return {name: bytes.fromhex(own) for name, own in stored.items()}


def is_supported(config: Mapping[str, Any]) -> bool:
    """Whether the graph reproduces a model with this transformers `config`."""
    kind = config.get("hidden_act"), config.get("position_embedding_type") or "absolute", bool(config.get("is_decoder"))
    return config.get("model_type") in ("bert", "roberta", "xlm-roberta") and kind == ("gelu", "absolute", False)


def _adapter_names(name: str) -> Iterable[str]:
    return (name.replace(".weight", f".lora_{part}.weight") if name.endswith(".weight") else "" for part in "AB")
