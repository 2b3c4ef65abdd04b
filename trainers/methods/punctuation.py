"""Supervised contrastive pretraining on one punctuation marker (punctuation paper, section 5)."""

from collections import Counter
from pathlib import Path

import torch
from accelerate import Accelerator
from torch.nn.functional import normalize

from lusr_core.text.markers import has_marker

from ..baselines.pair_classifier import pair_readings
from ..loop import batch_number
from ..run import trainable_encoder
from ..settings.change import PunctuationRecipe
from .losses import supervised_contrastive_loss
from .pan_pairs import LabelledPair, epoch_batch, marker_pairs, read_level


class PunctuationPretraining:
    """Each sentence is read alone. A similar pair is drawn together, as are all the batch's sentences of its kind."""

    def __init__(self, recipe: PunctuationRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        marker, level, training = recipe.pretraining.marker, recipe.data.level, recipe.training
        self.pairs = marker_pairs(
            read_level(data / recipe.data.train, level), marker, recipe.pretraining.pairs, recipe.seed
        )
        held_out = training.validation_batches * training.batch_size
        self.held_out = marker_pairs(read_level(data / recipe.data.validation, level), marker, held_out, 0)
        self.examples, self.sources = len(self.pairs), Counter({f"PAN {level}": len(self.pairs)})
        self.encoder = trainable_encoder(recipe.model, training, accelerator)
        if recipe.model.adapter is None:
            self.encoder.requires_grad_(True)
        self.model: torch.nn.Module = self.encoder

    def initialise(self) -> None:
        """There is no head to prepare."""

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        number = batch_number(key, self.recipe.training, self.accelerator)
        return self._loss(model, epoch_batch(self.pairs, number, self.recipe.training.batch_size, self.recipe.seed))

    def _loss(self, model: torch.nn.Module, batch: list[LabelledPair]) -> torch.Tensor:
        sentences = [sentence for pair in pair_readings([pair.sentences for pair in batch]) for sentence in pair]
        pooled = model(sentences).float()
        # Without centring, the quickest way to lower the loss is to give every sentence the same vector.
        vectors = normalize(pooled - pooled.mean(dim=0), dim=1)
        labels = torch.tensor(
            [has_marker(sentence, self.recipe.pretraining.marker) for sentence in sentences], device=vectors.device
        )
        return supervised_contrastive_loss(vectors, labels, self.recipe.pretraining.temperature)

    def validate(self) -> dict[str, float]:
        size = self.recipe.training.batch_size
        losses = [self._loss(self.model, self.held_out[at : at + size]) for at in range(0, len(self.held_out), size)]
        return {"validation_loss": torch.stack(losses).mean().item()}

    def export(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
