"""The sentence tagger in use: from a window's sentences to their evidence, on ONNX Runtime or on torch."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Protocol

import numpy as np
from safetensors.numpy import load
from tokenizers import Tokenizer

from ..encoder.config import Precision
from ..encoder.host import thread_count
from ..encoder.onnx.cache import CacheEntry, Parts, cache_key
from ..encoder.onnx.network import prefers_compiled
from ..encoder.onnx.runtime import GRAPH_PARTS, RUNTIME_VERSION, TABLE_PART, TOKENIZER_PART, Session
from .families import FAMILIES
from .tagger_files import TAGGER_CONFIG_FILE, TAGGER_FILE, TAGGER_OUTPUT

# Raise this whenever a build would give other parts.
_COMPILED_VERSION = 1


class TaggerBackEnd(Protocol):
    name: str
    windows_a_call: int
    tokenizer: bytes

    @property
    def threads(self) -> int: ...

    def read(self, rows: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """For each row of token ids, tokens x families."""


class SentenceTagger:
    def __init__(self, back_end: TaggerBackEnd) -> None:
        self.back_end = back_end
        self._tokenizer = Tokenizer.from_buffer(back_end.tokenizer)
        self._tokenizer.encode_special_tokens = True  # "<s>" in an essay is three characters

    @classmethod
    def load(cls, folder: Path, device: str | None = None, precision: Precision | None = None) -> "SentenceTagger":
        if prefers_compiled(device, precision):
            return cls(CompiledTagger(folder))

        from .tagger_network import TorchTagger

        return cls(TorchTagger(folder, device, precision))

    def evidence(self, windows: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each window of sentences, sentences x families: the mean of their tokens' log-odds."""
        encoded = (self._tokenizer.encode(" ".join(each).encode(errors="replace").decode()) for each in windows)
        pieces = [[whole, *whole.overflowing] for whole in encoded]
        read = iter(self.back_end.read([piece.ids for own in pieces for piece in own]))
        found = []
        for sentences, own in zip(windows, pieces, strict=True):
            is_text = ~np.concatenate([piece.special_tokens_mask for piece in own]).astype(bool)
            ends = np.array([end for piece in own for _, end in piece.offsets])[is_text]
            places = np.searchsorted(list(accumulate(len(sentence) + 1 for sentence in sentences)), ends, "right")
            totals = np.zeros((len(sentences), len(FAMILIES)))
            np.add.at(totals, places, np.concatenate([next(read) for _ in own])[is_text])
            found.append(totals / np.bincount(places, minlength=len(sentences)).clip(1)[:, None])
        return found


class CompiledTagger:
    """Compiled on first use, and then read from the cache without torch. One window a run needs no padding."""

    name = "ONNX Runtime, cpu, fp32"
    windows_a_call = 1

    def __init__(self, folder: Path) -> None:
        def build() -> Parts:
            from .tagger_network import TaggerNetwork

            return TaggerNetwork.load(folder).compiled()

        files = filter(Path.is_file, [folder / TAGGER_CONFIG_FILE, folder / TAGGER_FILE])
        entry = CacheEntry(cache_key(files, "tagger", str(_COMPILED_VERSION), RUNTIME_VERSION), build)
        self.tokenizer = entry.read(TOKENIZER_PART)
        self._table = load(entry.read(TABLE_PART))["table"]
        self._session = Session(entry.read(GRAPH_PARTS["fp32"]))

    @property
    def threads(self) -> int:
        return thread_count()

    def read(self, rows: Sequence[Sequence[int]]) -> list[np.ndarray]:
        return [self._session.run(self._table[list(row)], [TAGGER_OUTPUT])[0] for row in rows]
