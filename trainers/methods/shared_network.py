"""The shared encoder in training: one pass over a batch gives each sentence's evidence and each window's style."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn.functional import normalize

from lusr_core.models.batching import padded
from lusr_core.models.config import ADAPTER_FILE
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.models.torch.weights import read_tensors, write_tensors
from lusr_core.signals.evidence_head import EvidenceHead
from lusr_core.signals.families import FAMILIES

from ..data.window_batches import WindowBatch
from ..settings.encoder import EncoderRecipe
from .losses import supervised_contrastive_loss
from .sentence_losses import family_loss, sphere_losses
from .style_network import StyleNetwork

# The pairs come on top of a batch that is half human already, and from fewer genres.
_PAIRED_WEIGHT = 0.3
_FITTING_RATE, _FITTING_PASSES = 1e-3, 5


@dataclass(frozen=True)
class BatchReading:
    sentences: torch.Tensor
    windows: torch.Tensor
    """The mean state of each one's tokens."""
    sizes: torch.Tensor
    """Each sentence's number of tokens."""


class SharedNetwork(StyleNetwork):
    sentence_offset: torch.Tensor
    sentence_scale: torch.Tensor
    centres: torch.Tensor

    def __init__(self, encoder: StyleEncoder, generators: list[str], recipe: EncoderRecipe) -> None:
        super().__init__(encoder, generators, recipe.loss.style_temperature)
        self.settings, self.is_sphere = recipe.loss, recipe.model.head == "sphere"
        width, outputs = encoder.dimensions, recipe.model.projection if self.is_sphere else len(FAMILIES)
        self.register_buffer("sentence_offset", torch.zeros(width))
        self.register_buffer("sentence_scale", torch.ones(width))
        self.register_buffer("centres", torch.zeros(len(FAMILIES), outputs))
        # A sphere has no bias: with one, the network could map every text to a centre (Ruff et al. 2018).
        self.project = torch.nn.Linear(width, outputs, bias=not self.is_sphere)
        if not self.is_sphere:
            torch.nn.init.zeros_(self.project.weight)

    def forward(self, batch: WindowBatch) -> dict[str, torch.Tensor]:
        return self.losses(batch, self.read(batch))

    def read(self, batch: WindowBatch) -> BatchReading:
        device, width = self.offset.device, self.encoder.dimensions
        sentences = torch.zeros(len(batch.classes) + 1, width, device=device)
        windows = torch.zeros(len(batch.rows), width, device=device)
        places, lengths = padded(batch.places, 0).to(device), torch.tensor(list(map(len, batch.rows)), device=device)
        for read in self.encoder.read_ids(batch.rows, range(len(batch.rows)), training=True):
            own = places[read.owners, : read.ids.shape[1]]
            sentences = sentences.index_add(0, own.flatten(), read.style.flatten(0, 1))
            windows = windows.index_add(0, read.owners, (read.style * read.mask[..., None]).sum(dim=1))
        sizes = places.flatten().bincount()[1:]
        return BatchReading(sentences[1:] / sizes[:, None], windows / lengths[:, None], sizes.float())

    def points(self, sentences: torch.Tensor) -> torch.Tensor:
        """On the sphere, or else the log-odds themselves."""
        with torch.autocast(sentences.device.type, enabled=False):
            projected = self.project((sentences - self.sentence_offset) / self.sentence_scale)
            return normalize(projected, dim=1) if self.is_sphere else projected

    def losses(self, batch: WindowBatch, reading: BatchReading) -> dict[str, torch.Tensor]:
        device = self.offset.device
        with torch.autocast(device.type, enabled=False):
            style, places = normalize(self.projection(reading.windows), dim=1), torch.arange(len(batch.rows))
            writers = torch.where(places < batch.paired, places // 2, places).to(device)
            return {
                "detection": self._detection_loss(batch, reading),
                "writers": supervised_contrastive_loss(style, writers, self.temperature),
                "generators": self.generator_loss(style, batch.generators),
            }

    def _detection_loss(self, batch: WindowBatch, reading: BatchReading) -> torch.Tensor:
        device, points = self.offset.device, self.points(reading.sentences)
        classes, windows = (torch.tensor(each, device=device) for each in (batch.classes, batch.windows))
        weights = reading.sizes * torch.where(windows < batch.paired, _PAIRED_WEIGHT, 1)
        if not self.is_sphere:
            return family_loss(points, weights, classes)
        distance, contrast = sphere_losses(points, self.centres, weights, classes, windows, self.settings.temperature)
        return distance + contrast

    def place(self, batches: list[WindowBatch]) -> None:
        """Fit the heads to the weights as they came: a random head's gradients would spoil what inversion taught."""
        with torch.no_grad():
            readings = [self.read(batch) for batch in batches]
            self._standardise_heads(batches, readings)
        optimiser = torch.optim.AdamW(self.project.parameters(), _FITTING_RATE)
        for batch, reading in _FITTING_PASSES * list(zip(batches, readings, strict=True)):
            self._detection_loss(batch, reading).backward()
            optimiser.step()
            optimiser.zero_grad()

    def _standardise_heads(self, batches: list[WindowBatch], readings: list[BatchReading]) -> None:
        """The centres then stay fixed, as in the paper."""
        is_machine = torch.tensor([name is not None for batch in batches for name in batch.generators])
        self.standardise(torch.cat([reading.windows for reading in readings]), is_machine)
        sentences = torch.cat([reading.sentences for reading in readings])
        self.sentence_offset.copy_(sentences.mean(dim=0))
        self.sentence_scale.copy_(sentences.std(dim=0).clamp_min(1e-4))
        points = self.points(sentences)
        classes = torch.tensor([number for batch in batches for number in batch.classes], device=points.device)
        for place in range(len(FAMILIES) * self.is_sphere):
            own = classes == place + 1
            self.centres[place] = normalize(points[own if own.any() else classes > 0].mean(dim=0), dim=0)

    @torch.no_grad()
    def head(self) -> EvidenceHead:
        """With the standardising folded in."""
        weight = (self.project.weight / self.sentence_scale).T
        bias = (0 if self.is_sphere else self.project.bias) - self.sentence_offset @ weight
        return EvidenceHead(
            weight.cpu().numpy(), bias.cpu().numpy(), self.centres.cpu().numpy() if self.is_sphere else None
        )

    def save(self, folder: Path) -> None:
        self.save_encoder(folder)
        adapter = read_tensors(folder / ADAPTER_FILE)
        write_tensors(folder / ADAPTER_FILE, {name: tensor.half() for name, tensor in adapter.items()})
        self.head().save(folder)
