"""Load the models that serve the trainers and the baselines: language models and sentence encoders."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from ...errors import WeightsError
from ..hub import locate
from .hardware import DTYPES, pick_precision
from .weights import quiet_loading, set_dropout

_LOADING_ERRORS = (OSError, ValueError, RuntimeError, SafetensorError)


@quiet_loading()
def load_pretrained(
    name: str | Path,
    auto_class: Any = None,
    *,
    device: torch.device | None = None,
    dropout: float | None = None,
    tokenizer_name: str | None = None,
) -> tuple[Any, Any]:
    """A model, by default a language model of either kind, and its tokenizer. On a GPU it is in half precision."""
    folder = locate(name)
    dtype = DTYPES[pick_precision(device)] if device and device.type == "cuda" else torch.float32
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        set_dropout(config, dropout)
        auto_class = auto_class or (AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM)
        model, report = auto_class.from_pretrained(
            folder, config=config, dtype=dtype, use_safetensors=True, output_loading_info=True
        )
    except _LOADING_ERRORS as error:
        raise WeightsError(f"The model {name} cannot be loaded: {str(error).splitlines()[0]}") from error
    if missing := sorted(report["missing_keys"]):
        raise WeightsError(f"{name} is not the kind of model needed here: it lacks weights such as {missing[0]}.")
    return model.to(device).eval(), load_tokenizer(tokenizer_name or name, with_weights=not tokenizer_name)


def load_tokenizer(name: str | Path, with_weights: bool = True) -> Any:
    """`with_weights=False` fetches the tokenizer's files alone."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(locate(name) if with_weights else name, trust_remote_code=False)
    except _LOADING_ERRORS as error:
        raise WeightsError(f"The tokenizer of {name} cannot be loaded: {error}") from error
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise WeightsError(f"The model {name} has no tokenizer files.")
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    return tokenizer


@quiet_loading()
def load_sentence_encoder(name: str | Path, device: torch.device) -> Any:
    from sentence_transformers import SentenceTransformer  # seconds to import, and scoring never needs it

    try:
        # Without the last option, it asks the Hub about a folder's name.
        options = {"model_kwargs": {"dtype": torch.float32}, "local_files_only": True}
        return SentenceTransformer(str(locate(name)), device=str(device), **options)
    except _LOADING_ERRORS as error:
        raise WeightsError(f"The sentence encoder {name} cannot be loaded: {error}") from error
