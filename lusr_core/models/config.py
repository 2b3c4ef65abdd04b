"""What an encoder's folder says about it, and the precision that was asked for. Importing this does not load torch."""

import os
from typing import Annotated, Literal, cast, get_args

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from ..errors import InputError, WeightsError
from ..storage import StoredModel

ENCODER_FILE = "encoder.json"
ADAPTER_FILE = "adapter.safetensors"
WHITENING_FILE = "whitening.safetensors"
BACKBONE_FOLDER = "backbone"
PRECISION_VARIABLE = "LUSR_PRECISION"
MAX_TOKENS = 512

Layers = Annotated[tuple[PositiveInt, ...], Field(min_length=1)]
Precision = Literal["fp32", "bf16", "fp16"]


class AdapterConfig(BaseModel):
    """A LoRA adapter on every linear layer of the backbone."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    rank: PositiveInt
    alpha: PositiveInt


class EncoderConfig(StoredModel):
    FORMAT = "lusr-encoder"
    VERSION = 2
    ERROR = WeightsError

    backbone: str
    """A hub name or a folder. A `backbone` folder beside this file, from full fine-tuning, comes first."""
    backbone_digest: str
    adapter: AdapterConfig | None = None
    layers: Layers | None = None
    """The layers whose mean is pooled; those above them are not loaded. By default, the last."""
    whitened: bool = False


def asked_precision(given: str | None) -> Precision | None:
    """The argument, or else the environment's choice. None leaves LUSR to choose the fastest."""
    asked = os.environ.get(PRECISION_VARIABLE) or None if given is None else given
    if asked not in (None, *get_args(Precision)):
        origin = PRECISION_VARIABLE if given is None else "The precision"
        raise InputError(f"{origin} must be one of {', '.join(get_args(Precision))}, not {asked!r}.")
    return cast(Precision | None, asked)
