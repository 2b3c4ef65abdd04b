"""A tagger in use: from a window's sentences to their evidence, by the mean of their tokens' states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..extras import require
from ..models.arrays import read_arrays
from ..models.checkpoint import Checkpoint
from ..models.compiled import CompiledEncoder
from ..models.config import Precision
from ..models.host import thread_count
from ..models.hub import locate
from ..models.onnx.network import Network, for_windows, prefers_compiled
from ..models.onnx.runtime import GRAPH_STYLE
from ..models.stored_encoder import StoredEncoder
from .evidence_head import EvidenceHead
from .families import FAMILIES
from .tagger_files import MOST_TOKENS, TAGGER_CONFIG_FILE, TAGGER_FILE, TaggerConfig, holds_shared_encoder

_WINDOWS_ON_TORCH = 32
_NORM_EPSILON = 1e-5


@dataclass(frozen=True)
class BackEnd:
    name: str
    tokenizer: Tokenizer
    read: Callable[[Sequence[Sequence[int]]], list[np.ndarray]]
    """For each row of token ids, the tokens' states."""
    in_batches: bool = False

    @property
    def threads(self) -> int:
        return 1 if self.in_batches else thread_count()

    @property
    def windows_a_call(self) -> int:
        return _WINDOWS_ON_TORCH if self.in_batches else 1


@dataclass(frozen=True)
class SentenceTagger:
    back_end: BackEnd
    head: EvidenceHead
    norms_tokens: bool = False

    @classmethod
    def load(cls, folder: Path, device: str | None = None, precision: Precision | None = None) -> "SentenceTagger":
        """The shared encoder, or a small tagger that was tuned in full."""
        compiles = prefers_compiled(device, precision)
        if holds_shared_encoder(folder):
            head, stored = EvidenceHead.load(folder), StoredEncoder.open(folder) if compiles else None
            return cls(
                _on_onnx(CompiledEncoder(stored).network) if stored else _on_torch(folder, device, precision), head
            )
        config = TaggerConfig.load(folder / TAGGER_CONFIG_FILE)
        if compiles and (backbone := Checkpoint.of_backbone(locate(config.backbone), (config.layers,))):
            checkpoint, tuned = _tuned(backbone, config, folder)
            back_end = _on_onnx(Network(checkpoint, max_tokens=MOST_TOKENS))
        else:
            tuned, back_end = read_arrays(folder / TAGGER_FILE), _on_torch(folder, device, precision)
        return cls(back_end, EvidenceHead(tuned["head.weight"].T.astype("f"), tuned["head.bias"], None), True)

    def evidence(self, windows: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each window of sentences, sentences x families."""
        texts = (" ".join(each).encode(errors="replace").decode() for each in windows)
        pieces = [[whole, *whole.overflowing] for whole in map(self.back_end.tokenizer.encode, texts)]
        read = iter(self.back_end.read([piece.ids for own in pieces for piece in own]))
        found = []
        for sentences, own in zip(windows, pieces, strict=True):
            is_text = ~np.concatenate([piece.special_tokens_mask for piece in own]).astype(bool)
            ends = np.array([end for piece in own for _, end in piece.offsets])[is_text]
            places = np.searchsorted(list(accumulate(len(sentence) + 1 for sentence in sentences)), ends, "right")
            states = np.concatenate([next(read) for _ in own])[is_text]
            if self.norms_tokens:
                states = (states - states.mean(1, keepdims=True)) / np.sqrt(
                    states.var(1, keepdims=True) + _NORM_EPSILON
                )
            members = (places == np.arange(len(sentences))[:, None]).astype("f")
            found.append(self.head.evidence(np.einsum("st,td->sd", members / members.sum(1)[:, None].clip(1), states)))
        return found


def _tuned(backbone: Checkpoint, config: TaggerConfig, folder: Path) -> tuple[Checkpoint, dict[str, np.ndarray]]:
    """The backbone with its tuned layers, and all the arrays of the tagger's file."""
    config.check_embeddings(backbone.digest(prefix="embeddings."), folder)
    layers = {name: tensor.shape for name, tensor in backbone.pretrained.items() if name.startswith("encoder.")}
    head = {"head.weight": (len(FAMILIES), backbone.dimensions), "head.bias": (len(FAMILIES),)}
    arrays = read_arrays(folder / TAGGER_FILE, {f"model.{name}": shape for name, shape in layers.items()} | head)
    return replace(backbone, trained={name: arrays[f"model.{name}"] for name in layers}), arrays


def _on_onnx(network: Network) -> BackEnd:
    """One window a run needs no padding."""
    return BackEnd(network.name, network.tokenizer, lambda rows: [network.run(row, [GRAPH_STYLE])[0] for row in rows])


def _on_torch(folder: Path, device: str | None, precision: Precision | None) -> BackEnd:
    require("torch")
    from .tagger_network import load_on_torch

    encoder, most_tokens = load_on_torch(folder, device, precision)
    tokenizer = for_windows(Tokenizer.from_str(encoder.tokenizer.backend_tokenizer.to_str()), most_tokens)

    def read(rows: Sequence[Sequence[int]]) -> list[np.ndarray]:
        states: dict[int, np.ndarray] = {}
        for batch in encoder.read_ids(list(map(list, rows)), range(len(rows))):
            states.update(zip(batch.owners.tolist(), batch.style.cpu().numpy(), strict=True))
        return [states[place][: len(row)] for place, row in enumerate(rows)]

    return BackEnd(f"torch, {encoder.device.type}, {encoder.precision}", tokenizer, read, in_batches=True)
