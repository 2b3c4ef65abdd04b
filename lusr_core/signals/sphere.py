"""The DeepSVDD signal in torch: how close each window lies to the centre of machine text."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Self

import torch

from ..errors import InputError
from ..models.batching import encoding_groups
from ..models.config import Precision
from ..models.torch.style_encoder import StyleEncoder
from ..models.torch.weights import digest
from ..prepared import PreparedDocument, Texts, prepare
from ..text.screening import MIN_WORDS
from .interface import Passage, scored_passages
from .sphere_head import SphereHead


class SphereSignal:
    """Scores windows from 0 to 1, on any device.

    Args:
        encoder: Pools each window into a vector.
        head: Measures that vector's distance from the centre.
    """

    def __init__(self, encoder: StyleEncoder, head: SphereHead) -> None:
        self.encoder, self.head = encoder, head

    @classmethod
    def load(cls, folder: Path, device: str | None = None, precision: Precision | None = None) -> Self:
        """The weights in `folder`, on this `device` and in this `precision`. By default, the fastest."""
        encoder = StyleEncoder.from_pretrained(folder, device=device, precision=precision)
        return cls(encoder, SphereHead.load(folder, encoder.dimensions, encoder.weights_hash))

    @classmethod
    def from_encoder(cls, encoder: StyleEncoder, human: Texts, machine: Texts) -> Self:
        """On an untrained `encoder`: `human` and `machine` texts standardise it, and the latter place the centre."""
        pooled = []
        for label, texts in (("human", human), ("machine", machine)):
            usable = (document for document in prepare(texts) if not document.screened(MIN_WORDS).reason)
            windows = [window.text for document in usable for window in document.windows]
            if not windows:
                raise InputError(f"Placing the centre needs {label} texts of at least {MIN_WORDS} words.")
            pooled.append(encoder.encode_windows(windows))
        head = SphereHead(encoder.dimensions, projection=None)
        head.place_centre(torch.cat(pooled), torch.arange(sum(map(len, pooled))) >= len(pooled[0]))
        return cls(encoder, head)

    def save_pretrained(self, folder: Path) -> None:
        """Write the encoder and the head to `folder`."""
        self.encoder.save_pretrained(folder)
        self.head.save(folder, self.encoder.weights_hash)

    @property
    def fingerprint(self) -> str:
        """A hash of the weights as they are now."""
        return digest([*self.encoder.parameters(), *self.head.parameters(), *self.head.buffers()])

    @property
    def back_end(self) -> str:
        """What does the scoring, such as "torch, cpu, fp32"."""
        return f"torch, {self.encoder.device}, {self.encoder.precision}"

    def score(self, documents: Iterable[PreparedDocument]) -> Iterator[list[Passage]]:
        """The scored windows of each of the `documents`."""
        for group in encoding_groups(iter(documents), self.encoder):
            windows = [window.text for document in group for window in document.own_windows]
            scores = iter(self.head.closeness(self.head(self.encoder.encode_windows(windows))).tolist())
            for document in group:
                yield scored_passages(document.text, document.own_windows, islice(scores, len(document.own_windows)))
