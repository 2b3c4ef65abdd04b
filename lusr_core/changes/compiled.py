"""The change model on ONNX Runtime and NumPy, compiled on first use and then read from the cache without torch."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load, save

from ..encoder.onnx.cache import CacheEntry, Parts
from ..encoder.onnx.network import SUMMARY_PART, CompiledNetwork, compiled_entry, on_every_core
from ..encoder.onnx.runtime import GRAPH_STYLE, layer_output
from ..text.habits import content_stems, count_habits
from ..text.normalise import normalise
from .layout import CHANGE_CONFIG_FILE, CHANGE_FILE, COMMON_TOKENS, OPENING_TOKENS, overlapping_windows, shortened
from .numpy_head import window_odds

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder

_HEAD_PART = "head.safetensors"
# Of the sample's vectors, as a share of their spread. The margin for a second reading was measured below this.
_MAX_RELATIVE_ERROR = 0.1


class _Summary(BaseModel):
    weights_hash: str | None = None
    """None if these weights cannot be compiled, which is remembered too."""
    depth: int = 0
    pan_threshold: float = 0.5
    precision: str = "fp32"


class CompiledChanges:
    def __init__(self, entry: CacheEntry, summary: _Summary) -> None:
        self.weights_hash, self.precision = str(summary.weights_hash), summary.precision
        self.pan_threshold = summary.pan_threshold
        self._outputs = [GRAPH_STYLE, layer_output(summary.depth // 3), layer_output(summary.depth - 1)]
        self._head = load(entry.read(_HEAD_PART))
        self._network = CompiledNetwork(entry, self._head["offset"].shape[1])
        self._network.session(self.precision)

    @classmethod
    def open(cls, folder: Path) -> Self | None:
        """None for weights that need torch."""
        entry = compiled_entry(folder, (CHANGE_CONFIG_FILE, CHANGE_FILE), _compile)
        summary = _Summary.model_validate_json(entry.read(SUMMARY_PART))
        return cls(entry, summary) if summary.weights_hash else None

    def odds(
        self, sentences: Sequence[str], is_pan: bool, precision: str, on_batch: Callable[[float], None] | None = None
    ) -> np.ndarray:
        """The log-odds of a new author at each gap."""
        distinct = list(dict.fromkeys(sentences))
        read = dict(zip(distinct, on_every_core(partial(self._read, precision), distinct, on_batch), strict=True))
        parts = []
        for window, kept in overlapping_windows(len(sentences)):
            vectors, habits, stems = zip(*(read[text] for text in sentences[window]), strict=True)
            with np.errstate(all="ignore"):  # the caller reports odds that are not a number
                parts.append(window_odds(self._head, np.stack(vectors), np.stack(habits), stems, is_pan)[kept])
        return np.concatenate(parts)

    def _read(self, precision: str, sentence: str) -> tuple[np.ndarray, np.ndarray, frozenset[str]]:
        """As `sentence_vectors` does."""
        table, session, sums, totals = self._network.table, self._network.session(precision), [], []
        for ids in table.ids(shortened(normalise(sentence))):
            rarity = np.log((np.array(ids) / COMMON_TOKENS).clip(1.01))
            weights = np.array([np.ones(len(ids)), rarity, np.arange(len(ids)) <= OPENING_TOKENS], np.float32)
            sums.append(np.einsum("vt,vtd->vd", weights, session.run(table.embedded(ids), self._outputs)))
            totals.append(weights.sum(axis=1, keepdims=True))
        vectors = (np.sum(sums, axis=0) / np.sum(totals, axis=0)).astype(np.float16)
        return vectors, np.array(count_habits(sentence), np.float32), content_stems(sentence)


def _compile(folder: Path) -> Parts:
    from ..encoder.onnx.export import export
    from ..encoder.style_encoder import StyleEncoder
    from .torch_model import TorchChanges

    summary, head = _Summary(), {}

    def load_encoder() -> "StyleEncoder":
        model = TorchChanges.load(folder, StyleEncoder.from_pretrained(folder, device="cpu", precision="fp32"))
        summary.weights_hash, summary.pan_threshold = model.weights_hash, model.pan_threshold
        summary.depth = model.encoder.model.config.num_hidden_layers
        head.update({name: tensor.numpy() for name, tensor in model.head.state_dict().items()})
        return model.encoder

    if (exported := export(load_encoder)) is None:
        return {SUMMARY_PART: _Summary().model_dump_json().encode()}
    exact, rounded = (exported.trials[name].vectors / head["scale"][0] for name in ("fp32", "int8"))
    if exported.int8_is_faster and np.sqrt(np.square(rounded - exact).mean()) <= _MAX_RELATIVE_ERROR:
        summary.precision = "int8"
    return {**exported.parts, _HEAD_PART: save(head), SUMMARY_PART: summary.model_dump_json().encode()}
