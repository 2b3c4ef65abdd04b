"""Train the plain binary classifier: the detector's data and encoder, with cross-entropy."""

from pathlib import Path

import torch
from accelerate import Accelerator
from torch.nn.functional import binary_cross_entropy_with_logits

from lusr_core.records.metrics import auroc

from ..baselines.linear_head import LinearHead
from ..data.sampler import labelled_samplers
from ..run import trainable_encoder
from ..settings.recipe import ClassifierRecipe


class BinaryClassifier:
    def __init__(self, recipe: ClassifierRecipe, data: Path, accelerator: Accelerator) -> None:
        self.settings, self.accelerator = recipe.training, accelerator
        self.train_sampler, self.validation_sampler = labelled_samplers(data, recipe.data, recipe.seed)
        self.sources = self.train_sampler.sources
        self.examples = self.sources.total()
        self.encoder = trainable_encoder(recipe.model, recipe.training, accelerator)
        self.head = LinearHead(self.encoder.dimensions).to(accelerator.device)
        self.model: torch.nn.Module = torch.nn.Sequential(self.encoder, self.head)

    def initialise(self) -> None:
        self.model.eval()
        batch = self.train_sampler.batch("centre", self.settings.centre_windows)
        self.head.sphere.standardise(self.encoder.encode_windows(batch.windows))

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        batch = self.train_sampler.batch((*key, self.accelerator.process_index), self.settings.batch_size)
        odds = model(batch.windows)
        return binary_cross_entropy_with_logits(odds, odds.new_tensor(batch.targets))

    def validate(self) -> dict[str, float]:
        indices = range(self.settings.validation_batches)
        batches = [self.validation_sampler.batch(index, self.settings.batch_size) for index in indices]
        odds = torch.cat([self.model(batch.windows) for batch in batches]).cpu()
        is_machine = torch.tensor([label for batch in batches for label in batch.is_machine])
        return {
            "validation_loss": binary_cross_entropy_with_logits(odds, is_machine.float()).item(),
            "validation_auroc": auroc(odds[~is_machine].tolist(), odds[is_machine].tolist()),
        }

    def export(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.head.save(folder, self.encoder.weights_hash)
