"""Other people's encoders, each pooled as its authors pool it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
import torch
from torch.nn.functional import linear, normalize
from transformers import AutoTokenizer, RobertaConfig, RobertaModel

from lusr_core.errors import InputError, WeightsError
from lusr_core.locations import STYLE_WEIGHTS
from lusr_core.models.hub import locate
from lusr_core.models.pool import EncoderPool
from lusr_core.models.torch.hardware import pick_device
from lusr_core.models.torch.pretrained import load_sentence_encoder
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.models.torch.weights import ENCODER_FILE, read_tensors
from lusr_core.prepared import PreparedDocument

ENCODERS: dict[str, str | Path | None] = {
    "encoder": STYLE_WEIGHTS,
    "sbert": "sentence-transformers/all-MiniLM-L6-v2",
    "luar": "rrivera1849/LUAR-MUD",
    "cisr": "AnnaWegmann/Style-Embedding",
    "msr": "Blablablab/multilingual-style-representation",
    "styledistance": "StyleDistance/styledistance",
    "protonet": None,
}
"""Each name's default model."""

_HEAD_WIDTH = 64


@runtime_checkable
class Embedder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a row."""


def load_embedder(spec: str, device: str | None = None, *, compiled: bool = False) -> Embedder:
    """`spec` is one of `ENCODERS`, or `NAME:MODEL` to replace its default model. `compiled` allows ONNX Runtime."""
    name, _, model = spec.partition(":")
    if name.lower() not in ENCODERS:
        raise InputError(f"This needs an encoder, and {name!r} is none. Choose from: {', '.join(ENCODERS)}.")
    if not (source := model or ENCODERS[name.lower()]):
        raise InputError("No ProtoNet ships. Train one with trainers/cpu/protonet.toml, and give protonet:FOLDER.")
    return load_encoder(locate(source), source, pick_device(device), compiled)


def load_encoder(folder: Path, name: str | Path, device: torch.device, compiled: bool = False) -> Embedder:
    """By what the folder holds. LUSR's weights and plain backbones are mean-pooled."""
    if not (folder / ENCODER_FILE).is_file():
        if (folder / "modules.json").is_file():
            return SentenceEmbedder(name, device)
        config = folder / "config.json"
        if config.is_file() and json.loads(config.read_bytes()).get("model_type") == "LUAR":
            return LuarEmbedder(folder, device)
    return (
        EncoderPool(str(device)).fastest(name) if compiled else StyleEncoder.from_pretrained(name, device=str(device))
    )


class SentenceEmbedder:
    """A sentence-transformers model. It reads a text in LUSR's windows, so that none of a long one is cut off."""

    def __init__(self, name: str | Path, device: torch.device) -> None:
        self.model = load_sentence_encoder(name, device)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        documents = [PreparedDocument(text).windows for text in texts]
        windows = [window.text for each in documents for window in each]
        vectors = self.model.encode(windows, batch_size=8, convert_to_tensor=True, show_progress_bar=False).cpu()
        totals = [
            torch.tensor([float(window.words) for window in each]) @ rows.float()
            for each, rows in zip(documents, vectors.split([len(each) for each in documents]), strict=True)
        ]
        return normalize(torch.stack(totals), dim=1).numpy()


class LuarEmbedder:
    """LUAR (Rivera-Soto et al. 2021), built from its weights, so that no downloaded code has to run.

    A text's windows are one episode: they attend to each other, are max-pooled, and are projected.
    """

    def __init__(self, folder: Path, device: torch.device) -> None:
        tensors = read_tensors(folder / "model.safetensors")
        prefix = "transformer."
        backbone = {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}
        try:
            model = RobertaModel(_roberta_config(backbone), add_pooling_layer=False)
            model.load_state_dict({name: backbone[name] for name in model.state_dict()})
            self.weight, self.bias = tensors["linear.weight"].float(), tensors["linear.bias"].float()
        except (KeyError, RuntimeError) as error:
            raise WeightsError(f"The weights in {folder} are not laid out as LUAR's are: {error}") from error
        tokenizer = AutoTokenizer.from_pretrained(folder, config=model.config, trust_remote_code=False)
        self.encoder = StyleEncoder(model, tokenizer, str(folder)).to(device).eval()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        pooled = []
        for text in texts:
            episode = self.encoder.encode_windows([window.text for window in PreparedDocument(text).windows])
            attention = (episode @ episode.T / episode.shape[1] ** 0.5).softmax(dim=1)
            pooled.append((attention @ episode).amax(dim=0))
        return normalize(linear(torch.stack(pooled), self.weight, self.bias), dim=1).numpy()


def _roberta_config(tensors: dict[str, torch.Tensor]) -> RobertaConfig:
    """LUAR's own config does not describe its backbone."""
    vocabulary, width = tensors["embeddings.word_embeddings.weight"].shape
    return RobertaConfig(
        vocab_size=vocabulary,
        hidden_size=width,
        num_hidden_layers=sum(name.endswith("attention.self.query.weight") for name in tensors),
        num_attention_heads=max(1, width // _HEAD_WIDTH),
        intermediate_size=len(tensors["encoder.layer.0.intermediate.dense.weight"]),
        max_position_embeddings=len(tensors["embeddings.position_embeddings.weight"]),
        type_vocab_size=len(tensors["embeddings.token_type_embeddings.weight"]),
        layer_norm_eps=1e-5,
    )
