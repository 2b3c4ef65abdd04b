"""Train the zero-shot detector: DeepSVDD with InfoNCE (LUSR paper, section 3.3)."""

from collections import Counter
from pathlib import Path

import torch
from accelerate import Accelerator

from ..detectors.sphere import SphereHead
from ..encoder.style_encoder import StyleEncoder
from ..errors import InputError
from ..evaluation.corpus import read_corpus
from ..evaluation.metrics import auroc
from .loop import TrainingLoop, describe_hardware, gather_with_gradient, start_accelerator
from .losses import info_nce_loss, sphere_loss
from .recipe import DetectorRecipe
from .record import TRAINING_FILE, TrainingRecord
from .run_folder import Progress, RunFolder
from .sampler import Batch, WindowSampler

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
        self.rows = read_corpus([data / recipe.data.train])
        named = recipe.data.human_weights.keys() | recipe.data.machine_weights.keys()
        if unknown := named - {row.source for row in self.rows}:
            raise InputError(f"The recipe weights sources that the corpus lacks: {', '.join(sorted(unknown))}.")
        self.train_sampler = WindowSampler(self.rows, recipe.data, recipe.seed)
        self.validation_sampler = WindowSampler(read_corpus([data / recipe.data.validation]), recipe.data, recipe.seed)
        self.batch_size = recipe.training.batch_size * accelerator.num_processes
        self.encoder = _trainable_encoder(recipe, accelerator)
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
    accelerator = start_accelerator(recipe.training, recipe.seed, device)
    method = DeepSvdd(recipe, data, accelerator)
    run = RunFolder(out, recipe.model_dump(mode="json"), accelerator)
    epoch_steps = max(1, len(method.rows) // (method.batch_size * recipe.training.accumulation))
    progress = TrainingLoop(method, recipe.training, accelerator, run, epoch_steps).fit(stop_at)
    if accelerator.is_main_process and progress.best_step:
        TrainingRecord(
            recipe=progress.recipe,
            hardware=describe_hardware(accelerator),
            minutes=round(progress.seconds / 60, 1),
            steps=progress.step,
            best_step=progress.best_step,
            validation=[line for line in progress.log if "validation_loss" in line],
            sources=Counter(row.source for row in method.rows),
        ).save(run.weights / TRAINING_FILE)
    accelerator.end_training()
    return progress


def _trainable_encoder(recipe: DetectorRecipe, accelerator: Accelerator) -> StyleEncoder:
    with accelerator.local_main_process_first():  # one download, not one a process
        encoder = StyleEncoder.from_pretrained(
            recipe.model.encoder, device="cpu", precision="fp32", dropout=recipe.model.dropout
        )
    if recipe.model.adapter is None:
        encoder.unfreeze()
    elif encoder.adapter is None:
        encoder.add_adapter(recipe.model.adapter)
    elif encoder.adapter != recipe.model.adapter:
        raise InputError(
            f"{recipe.model.encoder} already has an adapter ({encoder.adapter}); the recipe must match it."
        )
    if recipe.training.gradient_checkpointing:
        encoder.model.activation_checkpointing_enable()
    return encoder.to(accelerator.device)
