"""Train the zero-shot detector: DeepSVDD with InfoNCE (LUSR paper, section 3.3)."""

from pathlib import Path

import torch
from accelerate import Accelerator

from ..detectors.sphere import SphereHead
from ..encoder.style_encoder import StyleEncoder
from ..evaluation.metrics import auroc
from .loop import gather_with_gradient
from .losses import info_nce_loss, sphere_loss
from .recipe import DetectorRecipe
from .run import run_method, trainable_encoder
from .run_folder import Progress
from .sampler import Batch, labelled_samplers

_CENTRE_BATCH = 32


class DetectorNetwork(torch.nn.Module):
    def __init__(self, encoder: StyleEncoder, head: SphereHead) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(self, windows: list[str]) -> torch.Tensor:
        return self.head(self.encoder(windows))


class DeepSvdd:
    def __init__(self, recipe: DetectorRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        self.train_sampler, self.validation_sampler = labelled_samplers(data, recipe.data, recipe.seed)
        self.sources = self.train_sampler.sources
        self.examples = self.sources.total()
        self.batch_size = recipe.training.batch_size * accelerator.num_processes
        self.encoder = trainable_encoder(recipe.model, recipe.training, accelerator)
        self.head = SphereHead(self.encoder.dimensions, recipe.model.projection).to(accelerator.device)
        self.model: torch.nn.Module = DetectorNetwork(self.encoder, self.head)

    def initialise(self) -> None:
        """Place the centre with the pretrained encoder. It never moves again."""
        self.model.eval()
        wanted = self.recipe.training.centre_windows
        sizes = [min(_CENTRE_BATCH, wanted - start) for start in range(0, wanted, _CENTRE_BATCH)]
        batches = [self.train_sampler.batch(("centre", index), size) for index, size in enumerate(sizes)]
        pooled = self.encoder.encode_windows([window for batch in batches for window in batch.windows])
        is_machine = torch.tensor([label for batch in batches for label in batch.is_machine])
        self.head.place_centre(pooled.to(self.accelerator.device), is_machine.to(self.accelerator.device))

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        return self._objective(*self._project(model, self.train_sampler.batch(key, self.batch_size)))

    def validate(self) -> dict[str, float]:
        losses, human, machine = [], [], []
        for index in range(self.recipe.training.validation_batches):
            projected, is_machine = self._project(self.model, self.validation_sampler.batch(index, self.batch_size))
            losses.append(self._objective(projected, is_machine).item())
            scores = self.head.closeness(projected)
            human += scores[~is_machine].tolist()
            machine += scores[is_machine].tolist()
        return {"validation_loss": sum(losses) / len(losses), "validation_auroc": auroc(human, machine)}

    def export(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.head.save(folder, self.encoder.weights_hash)

    def _project(self, model: torch.nn.Module, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """The whole batch on the sphere, of which this process encodes its share."""
        own = batch.share(self.accelerator.process_index, self.accelerator.num_processes)
        projected = gather_with_gradient(self.accelerator, model(own.windows))
        return projected, torch.tensor(batch.is_machine, device=projected.device)

    def _objective(self, projected: torch.Tensor, is_machine: torch.Tensor) -> torch.Tensor:
        settings = self.recipe.loss
        sphere = sphere_loss(projected, is_machine, self.head.centre)
        contrastive = info_nce_loss(projected, is_machine, settings.temperature)
        return settings.sphere_weight * sphere + settings.contrastive_weight * contrastive


def train_detector(
    recipe: DetectorRecipe, data: Path, out: Path, *, device: str | None = None, stop_at: int | None = None
) -> Progress:
    """Run or resume a recipe. The best weights so far are in `out/weights`."""
    return run_method(DeepSvdd, recipe, data, out, device=device, stop_at=stop_at)
