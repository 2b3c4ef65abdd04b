"""Train the sentence tagger."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from sklearn.metrics import roc_auc_score
from torch.nn.utils.rnn import pad_sequence

from lusr_core.signals.families import FAMILIES
from lusr_core.signals.tagger_files import TAGGER_CONFIG_FILE
from lusr_core.signals.tagger_network import TaggerNetwork

from ..data.sentence_mix import SentenceMix
from ..data.tagger_windows import CLASSES, SentenceSampler
from ..loop import batch_number
from ..settings.sentences import TaggerRecipe
from .sentence_losses import family_loss

_WORDS_A_TOKEN = 0.9


@dataclass(frozen=True)
class _Batch:
    tokens: torch.Tensor
    sentences: torch.Tensor
    """Each token's sentence, counted from 1 over the whole batch. 0 is for padding and special tokens."""
    classes: torch.Tensor
    """Of each sentence."""


class Tagger:
    def __init__(self, recipe: TaggerRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        start, settings = recipe.model, recipe.data
        with accelerator.local_main_process_first():
            if (Path(start.encoder) / TAGGER_CONFIG_FILE).is_file():
                self.network = TaggerNetwork.load(Path(start.encoder), start.dropout)
            else:
                self.network = TaggerNetwork(start.encoder, start.layers, start.dropout)
            mix = SentenceMix.for_training(settings, data)
            held_out = SentenceSampler(SentenceMix(settings, settings.validation, data), recipe.windows)
        if accelerator.device.type == "cpu":  # in bf16, the fused kernel's backward pass would take half of each step
            self.network.model.set_attn_implementation("eager")
        self.model: torch.nn.Module = self.network
        self._sampler = SentenceSampler(mix, recipe.windows)
        self._validation = [
            self._batch(held_out, f"validation {number}") for number in range(recipe.training.validation_batches)
        ]
        self.sources = mix.sources
        self.examples = self.sources.total()

    def initialise(self) -> None:
        """The network is ready as it is built."""

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        number = batch_number(key, self.recipe.training, self.accelerator)
        batch = self._batch(self._sampler, f"{self.recipe.seed} {number}")
        return family_loss(*self._read(model, batch), batch.classes)

    def validate(self) -> dict[str, float]:
        evidence, sizes = map(
            torch.cat, zip(*(self._read(self.model, batch) for batch in self._validation), strict=True)
        )
        classes = torch.cat([batch.classes for batch in self._validation])
        auroc = roc_auc_score((classes > 0).cpu(), evidence.logsumexp(dim=1).cpu(), sample_weight=sizes.cpu())
        return {"validation_loss": family_loss(evidence, sizes, classes).item(), "validation_auroc": 100 * float(auroc)}

    def export(self, folder: Path) -> None:
        self.network.save(folder)

    def _read(self, model: torch.nn.Module, batch: _Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """Each sentence's mean evidence, and its number of tokens."""
        evidence = model(batch.tokens, batch.tokens != self.network.tokenizer.pad_token_id).flatten(0, 1)
        places = batch.sentences.flatten()
        sizes = places.bincount(minlength=len(batch.classes) + 1)
        totals = evidence.new_zeros(len(sizes), len(FAMILIES)).index_add(0, places, evidence)
        return totals[1:] / sizes[1:, None], sizes[1:]

    def _batch(self, sampler: SentenceSampler, seed: str) -> _Batch:
        """Windows are cut to one length, so that little time goes on padding."""
        generator, tokenizer = random.Random(seed), self.network.tokenizer
        length = generator.randint(*self.recipe.windows.tokens)
        opening, closing = tokenizer("")["input_ids"]
        rows, places, classes = [], [], []
        for number in range(self.recipe.training.batch_size):
            window = sampler.draw(round(_WORDS_A_TOKEN * length), number % 2 == 0, generator).sentences
            texts = [(" " if index else "") + text for index, (text, _) in enumerate(window)]
            encoded = tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
            row, place = [opening], [0]
            for tokens, (_, label) in zip(encoded, window, strict=True):
                if kept := tokens[: length - len(row)]:
                    classes.append(CLASSES[label])
                    row += kept
                    place += [len(classes)] * len(kept)
            rows.append(torch.tensor([*row, closing]))
            places.append(torch.tensor([*place, 0]))
        parts = pad_sequence(rows, True, tokenizer.pad_token_id), pad_sequence(places, True), torch.tensor(classes)
        return _Batch(*(part.to(self.accelerator.device) for part in parts))
