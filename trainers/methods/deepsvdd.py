"""Train the zero-shot detector: DeepSVDD with InfoNCE (LUSR paper, section 3.3)."""

import random
from pathlib import Path

import torch
from accelerate import Accelerator

from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.records.metrics import auroc
from lusr_core.signals.sphere_head import SphereHead

from ..data.sampler import Batch, WindowPlace, labelled_samplers
from ..loop import gather_with_gradient
from ..run import run_method, trainable_encoder
from ..run_folder import Progress
from ..settings.recipe import DetectorRecipe
from .losses import boundary_loss, info_nce_loss, sphere_loss

_CENTRE_BATCH = 32


class DetectorNetwork(torch.nn.Module):
    hard_places: torch.Tensor

    def __init__(self, encoder: StyleEncoder, head: SphereHead, hard_windows: int = 0) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head
        if hard_windows:  # kept with the weights, so that a checkpoint holds them
            self.register_buffer("hard_places", torch.zeros(hard_windows, len(WindowPlace._fields), dtype=torch.long))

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
        self.network = DetectorNetwork(self.encoder, self.head, recipe.mining.kept if recipe.mining else 0)
        self.model: torch.nn.Module = self.network.to(accelerator.device)

    def initialise(self) -> None:
        """WindowPlace the centre with the pretrained encoder. It never moves again."""
        self.model.eval()
        wanted = self.recipe.training.centre_windows
        sizes = [min(_CENTRE_BATCH, wanted - start) for start in range(0, wanted, _CENTRE_BATCH)]
        batches = [self.train_sampler.batch(("centre", index), size) for index, size in enumerate(sizes)]
        pooled = self.encoder.encode_windows([window for batch in batches for window in batch.windows])
        is_machine = torch.tensor([label for batch in batches for label in batch.is_machine])
        self.head.place_centre(pooled.to(self.accelerator.device), is_machine.to(self.accelerator.device))

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        batch = self.train_sampler.batch(key, self.batch_size, self._hard_places(key))
        return self._objective(self._project(model, batch), batch)

    def _hard_places(self, key: tuple[int, int]) -> list[WindowPlace]:
        """This batch's share of the latest round's hard human windows."""
        mining, (step, index) = self.recipe.mining, key
        if not mining or step < mining.every:
            return []
        if step % mining.every == 0 and index == 0:
            self._mine(step, mining.candidates)
        places = self.network.hard_places.cpu()
        generator = random.Random(f"{self.recipe.seed}/hard/{key}")
        drawn = generator.choices(range(len(places)), k=round(mining.share * self.batch_size / 2))
        return [WindowPlace(*place) for place in places[drawn].tolist()]

    @torch.no_grad()
    def _mine(self, step: int, candidates: int) -> None:
        places = self.train_sampler.human_places(("mining", step), candidates)
        self.model.eval()
        pooled = self.encoder.encode_windows([self.train_sampler.window(place) for place in places])
        self.model.train()
        scores = self.head.closeness(self.head(pooled.to(self.accelerator.device)))
        hardest = scores.topk(len(self.network.hard_places)).indices.cpu()
        self.network.hard_places.copy_(torch.tensor(places)[hardest])

    def validate(self) -> dict[str, float]:
        losses, human, machine = [], [], []
        for index in range(self.recipe.training.validation_batches):
            batch = self.validation_sampler.batch(index, self.batch_size)
            projected = self._project(self.model, batch)
            losses.append(self._objective(projected, batch).item())
            scores, is_machine = self.head.closeness(projected).cpu(), torch.tensor(batch.is_machine)
            human += scores[~is_machine].tolist()
            machine += scores[is_machine].tolist()
        return {"validation_loss": sum(losses) / len(losses), "validation_auroc": auroc(human, machine)}

    def export(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.head.save(folder, self.encoder.weights_hash)

    def _project(self, model: torch.nn.Module, batch: Batch) -> torch.Tensor:
        """The whole batch on the sphere, of which this process encodes its share."""
        own = batch.share(self.accelerator.process_index, self.accelerator.num_processes)
        return gather_with_gradient(self.accelerator, model(own.windows))

    def _objective(self, projected: torch.Tensor, batch: Batch) -> torch.Tensor:
        settings, centre = self.recipe.loss, self.head.centre
        is_machine = torch.tensor(batch.is_machine, device=projected.device)
        return (
            settings.sphere_weight * sphere_loss(projected, is_machine, centre)
            + settings.contrastive_weight * info_nce_loss(projected, is_machine, settings.temperature)
            + settings.boundary_weight * boundary_loss(projected, projected.new_tensor(batch.targets), centre)
        )


def train_detector(
    recipe: DetectorRecipe, data: Path, out: Path, *, device: str | None = None, stop_at: int | None = None
) -> Progress:
    """Run or resume a recipe. The best weights so far are in `out/weights`."""
    return run_method(DeepSvdd, recipe, data, out, device=device, stop_at=stop_at)
