"""Read, write and identify an encoder's weights."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from ...errors import InputError, WeightsError
from ..arrays import digest as digest
from ..config import ADAPTER_FILE as ADAPTER_FILE
from ..config import BACKBONE_FOLDER as BACKBONE_FOLDER
from ..config import ENCODER_FILE as ENCODER_FILE
from ..config import AdapterConfig as AdapterConfig
from ..config import EncoderConfig as EncoderConfig
from ..config import Layers as Layers


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hide the report of unused language-model weights, and then give the caller's settings back."""
    verbosity, bars = transformers_logging.get_verbosity(), transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if bars:
            transformers_logging.enable_progress_bar()


@quiet_loading()
def load_backbone(folder: Path, dropout: float | None = None, layers: Layers | None = None) -> tuple[Any, Any]:
    """The model in fp32, up to the highest of `layers`, and its tokenizer."""
    if not (folder / "config.json").is_file():
        raise WeightsError(f"{folder} holds no model: it has neither {ENCODER_FILE} nor config.json.")
    try:
        config = AutoConfig.from_pretrained(folder)
        set_dropout(config, dropout)
        if layers:
            _end_at(config, layers)
        model, report = AutoModel.from_pretrained(
            folder, config=config, dtype=torch.float32, use_safetensors=True, output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise WeightsError(f"The model in {folder} cannot be loaded: {error}") from error
    # transformers fills both of these gaps silently.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise WeightsError(f"The model in {folder} lacks {len(missing)} weights, such as {missing[0]}.")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise WeightsError(f"The model in {folder} has no tokenizer files.")
    return _without_pooler(model), tokenizer


def empty_copy(model: Any, layers: Layers) -> Any:
    """The same architecture, up to the highest of `layers`, with weights still to be filled in."""
    config = copy.deepcopy(model.config)
    _end_at(config, layers)
    return _without_pooler(AutoModel.from_config(config, dtype=torch.float32))


def _end_at(config: Any, layers: Layers) -> None:
    if min(layers) < 1 or max(layers) > config.num_hidden_layers:
        raise InputError(f"This encoder's layers are 1 to {config.num_hidden_layers}, not {list(layers)}.")
    config.num_hidden_layers = max(layers)


def _without_pooler(model: Any) -> Any:
    if hasattr(model, "pooler"):
        model.pooler = None
    return model


def set_dropout(config: Any, dropout: float | None) -> None:
    if dropout is not None:
        rates = [key for key, value in vars(config).items() if ("dropout" in key or "pdrop" in key) and value]
        config.update(dict.fromkeys(rates, dropout))


def save_backbone(folder: Path, config: Any, tensors: dict[str, torch.Tensor]) -> None:
    config.save_pretrained(folder)
    write_tensors(folder / "model.safetensors", tensors)


def read_tensors(path: Path, expected: dict[str, torch.Tensor] | None = None) -> dict[str, torch.Tensor]:
    """The file's tensors, which must have the names and shapes of `expected` if that is given."""
    try:
        tensors = load_file(path)
    except (OSError, SafetensorError) as error:
        raise WeightsError(f"The weights in {path} are missing or damaged: {error}") from error
    if expected is not None and _shapes(tensors) != _shapes(expected):
        raise WeightsError(f"The weights in {path} do not fit this model.")
    return tensors


def write_tensors(path: Path, tensors: dict[str, torch.Tensor]) -> None:
    save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, path)
    path.chmod(0o644)  # safetensors makes its files private to their owner


def _shapes(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
