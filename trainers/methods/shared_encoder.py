"""Train one encoder for detection and for style, from weights that paraphrase inversion made."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from sklearn.metrics import roc_auc_score

from lusr_core.datasets.rows import grouped
from lusr_core.signals.families import HUMAN

from ..collapse import checked_spread
from ..data.sentence_mix import SentenceMix, read_texts
from ..data.tagger_windows import SentenceSampler, window_of
from ..data.window_batches import BatchesAhead, WindowBatch
from ..data.writer_windows import WriterSampler
from ..loop import batch_number
from ..run import trainable_encoder
from ..settings.encoder import EncoderRecipe
from .shared_network import BatchReading, SharedNetwork

# On single windows, too few people pass 1% for a steady threshold.
_TRANSFER_FALSE_ALARMS = 0.02
_FITTING_WINDOWS = 96


class SharedEncoder:
    def __init__(self, recipe: EncoderRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        settings, writers = recipe.data, recipe.writers
        self._encoder = trainable_encoder(recipe.model, recipe.training, accelerator)
        with accelerator.local_main_process_first():
            mix = SentenceMix.for_training(settings, data)
            known = [*read_texts(settings, writers.train, data), *read_texts(settings, writers.authors, data, True)]
            self._samplers = WriterSampler(known, writers), SentenceSampler(mix, recipe.windows)
            held_out = (
                WriterSampler(read_texts(settings, writers.validation, data), writers),
                SentenceSampler(SentenceMix(settings, settings.validation, data), recipe.windows),
            )
            self._transfer = self._transfer_batches(data) if recipe.transfer.corpora else {}
        self._validation = [
            self._batch(*held_out, f"validation {n}") for n in range(recipe.training.validation_batches)
        ]
        self._batches = BatchesAhead(self._training_batch, accelerator.num_processes, recipe.windows.workers)
        generators = {str(text.generator) for own in mix.texts.values() for text in own if text.is_generated}
        self.network = SharedNetwork(self._encoder, sorted(generators), recipe).to(accelerator.device)
        self.model: torch.nn.Module = self.network
        self.sources: Counter[str] = mix.sources
        self.examples = self.sources.total()

    def initialise(self) -> None:
        self.model.eval()
        starts = range(0, self.recipe.training.centre_windows, _FITTING_WINDOWS)
        self.network.place([self._batch(*self._samplers, f"centres {start}", _FITTING_WINDOWS) for start in starts])

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        return self._total(model(self._batches.take(batch_number(key, self.recipe.training, self.accelerator))))

    def validate(self) -> dict[str, float]:
        readings = [(batch, self.network.read(batch)) for batch in self._validation]
        losses = [self.network.losses(*each) for each in readings]
        means = {name: torch.stack([terms[name] for terms in losses]).mean() for name in losses[0]}
        scores = np.concatenate([self._evidence(reading).max(axis=1) for _, reading in readings])
        is_machine = [number > 0 for batch in self._validation for number in batch.classes]
        sizes = torch.cat([reading.sizes for _, reading in readings]).cpu()
        return {
            "validation_loss": self._total(means).item(),
            **{f"{name}_loss": mean.item() for name, mean in means.items()},
            "validation_auroc": 100 * float(roc_auc_score(is_machine, scores, sample_weight=sizes)),
            "spread": checked_spread(torch.cat([reading.windows for _, reading in readings]), self.network.scale),
            **(self._transfer_figures() if self._transfer else {}),
        }

    def export(self, folder: Path) -> None:
        self.network.save(folder)

    def _total(self, terms: dict[str, torch.Tensor]) -> torch.Tensor:
        weights = self.recipe.loss
        style = weights.writer_weight * terms["writers"] + weights.generator_weight * terms["generators"]
        return terms["detection"] + style

    def _training_batch(self, number: int) -> WindowBatch:
        return self._batch(*self._samplers, f"{self.recipe.seed} {number}")

    def _batch(self, writers: WriterSampler, sampler: SentenceSampler, seed: str, size: int = 0) -> WindowBatch:
        generator, words = random.Random(seed), self.recipe.windows.words
        places = range(size or self.recipe.training.batch_size)
        drawn = [sampler.draw(generator.randint(*words), place % 2 == 0, generator) for place in places]
        return WindowBatch.of(self._encoder, writers.draw(generator), drawn)

    def _transfer_batches(self, data: Path) -> dict[tuple[str, str], WindowBatch]:
        """By source and family, with one window of each text that is drawn."""
        settings, generator = self.recipe.transfer, random.Random(0)
        batches = {}
        for family, texts in SentenceMix(self.recipe.data, settings.corpora, data).texts.items():
            for source, own in grouped(texts, lambda text: text.source).items():
                drawn = generator.sample(own, min(len(own), settings.human if family == HUMAN else settings.machine))
                windows = [window_of(text, family, settings.words, generator) for text in drawn]
                batches[source, family] = WindowBatch.of(self._encoder, [], windows)
        return batches

    def _transfer_figures(self) -> dict[str, float]:
        scores = {key: self._window_scores(batch) for key, batch in self._transfer.items()}
        human = np.concatenate([scores.pop(key) for key in list(scores) if key[1] == HUMAN])
        threshold = np.quantile(human, 1 - _TRANSFER_FALSE_ALARMS)
        caught = {f"caught_{'_'.join(key)}": 100 * float(np.mean(own > threshold)) for key, own in scores.items()}
        aurocs = [_auroc(human, own) for own in scores.values()]
        return {
            "transfer_auroc": float(np.mean(aurocs)),
            "transfer_caught": float(np.mean([*caught.values()])),
            **caught,
        }

    def _window_scores(self, batch: WindowBatch) -> np.ndarray:
        """The mean evidence for each window's likeliest family."""
        reading = self.network.read(batch)
        sizes, evidence = reading.sizes.cpu().numpy(), self._evidence(reading)
        totals = np.array([np.bincount(batch.windows, sizes * own) for own in evidence.T])
        return totals.max(axis=0) / np.bincount(batch.windows, sizes)

    def _evidence(self, reading: BatchReading) -> np.ndarray:
        return self.network.head().evidence(reading.sentences.cpu().numpy())


def _auroc(human: np.ndarray, machine: np.ndarray) -> float:
    return 100 * float(roc_auc_score([0] * len(human) + [1] * len(machine), np.concatenate([human, machine])))
