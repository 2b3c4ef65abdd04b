"""Fine-tune the sentence-pair classifier on one of PAN's levels (punctuation paper, sections 4 and 6)."""

import re
from collections import Counter
from pathlib import Path

import torch
from accelerate import Accelerator
from torch.nn.functional import binary_cross_entropy_with_logits

from lusr_core.errors import InputError
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.records.metrics import confusion, macro_f1

from ..baselines.linear_head import LinearHead
from ..baselines.pair_classifier import PAIR_HEAD_FOLDER, pair_readings
from ..loop import batch_number
from ..run import trainable_encoder
from ..settings.change import PairRecipe
from .pan_pairs import epoch_batch, neighbours, read_level, undersample

_LAYER = re.compile(r"\blayers?\.(\d+)\.")


class SentencePairs:
    def __init__(self, recipe: PairRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        level = recipe.data.level
        self.pairs = undersample(neighbours(read_level(data / recipe.data.train, level)), recipe.seed)
        self.held_out = neighbours(read_level(data / recipe.data.validation, level, recipe.data.validation_limit))
        self.examples, self.sources = len(self.pairs), Counter({f"PAN {level}": len(self.pairs)})
        self.encoder = trainable_encoder(recipe.model, recipe.training, accelerator)
        if recipe.model.adapter is None:
            self.encoder.requires_grad_(True)
        freeze_layers(self.encoder, recipe.model.frozen_layers)
        self.head = LinearHead(self.encoder.dimensions).to(accelerator.device)
        self.model: torch.nn.Module = torch.nn.Sequential(self.encoder, self.head)

    def initialise(self) -> None:
        self.model.eval()
        batch = epoch_batch(self.pairs, 0, self.recipe.training.centre_windows, self.recipe.seed)
        self.head.sphere.standardise(self.encoder.encode_windows(pair_readings([pair.sentences for pair in batch])))

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        number = batch_number(key, self.recipe.training, self.accelerator)
        batch = epoch_batch(self.pairs, number, self.recipe.training.batch_size, self.recipe.seed)
        odds = model(pair_readings([pair.sentences for pair in batch]))
        return binary_cross_entropy_with_logits(odds, torch.tensor([pair.label for pair in batch]).to(odds))

    def validate(self) -> dict[str, float]:
        """The paper stops early on F1, so that is what the loss stands for here."""
        pooled = self.encoder.encode_windows(pair_readings([pair.sentences for pair in self.held_out]))
        found = (self.head(pooled.to(self.accelerator.device)) > 0).cpu().numpy()
        f1 = macro_f1(confusion([pair.label for pair in self.held_out], found))
        return {"validation_loss": 1 - f1 / 100, "validation_f1": f1}

    def export(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.head.save(folder / PAIR_HEAD_FOLDER, self.encoder.weights_hash)


def freeze_layers(encoder: StyleEncoder, count: int) -> None:
    if count > (depth := encoder.model.config.num_hidden_layers):
        raise InputError(f"frozen_layers is {count}, and the encoder has {depth} layers.")
    for name, parameter in encoder.model.named_parameters():
        layer = _LAYER.search(name)
        if (int(layer[1]) if layer else 0) < count:
            parameter.requires_grad_(False)
