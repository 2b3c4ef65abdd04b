"""Train the style encoder and its projection to tell writers apart, to tell generators, and to put style first."""

import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from torch.nn.functional import normalize

from lusr_core.datasets.corpus import read_corpus
from lusr_core.models.torch.style_encoder import StyleEncoder

from ..data.authors import Split
from ..data.contrast_sampler import GeneratorCells, WriterCells, read_pieces, short_sentences
from ..data.pair_sampler import PairBatch, PairSampler
from ..data.pairs import read_pairs
from ..data.sampler import check_sources
from ..data.style_rules import RulePairs
from ..data.subjects import UncommonWordSwapper
from ..run import trainable_encoder
from ..settings.contrast import ContrastLoss
from ..settings.recipe import ContrastRecipe
from .losses import paraphrase_contrast_loss, supervised_contrastive_loss
from .style_network import StyleNetwork

_SAMPLED_TEXTS = 4000


@dataclass(frozen=True)
class ContrastBatch:
    writers: list[str]
    labelled: list[tuple[str, str | None]]
    rules: PairBatch
    paraphrases: PairBatch

    @property
    def parts(self) -> list[list[str]]:
        pairs = (side for each in (self.rules, self.paraphrases) for side in (each.texts, each.paraphrases))
        return [self.writers, [text for text, _ in self.labelled], *pairs]


class _Batches:
    def __init__(self, recipe: ContrastRecipe, data: Path, split: Split) -> None:
        self._recipe, settings, training = recipe, recipe.data, split == "train"
        pieces = read_pieces(data, settings, split)
        labelled = read_corpus(data / path for path in (settings.train if training else settings.validation))
        self._writers, generators = WriterCells(pieces, settings), GeneratorCells(labelled, settings)
        self._generators, machines = generators, [row for own in generators.machines for row in own]
        sample = random.Random(0).sample(pieces, min(len(pieces), _SAMPLED_TEXTS))
        self._rules = RulePairs(list(short_sentences(sample)))
        swaps = training and settings.swapped_words
        self._swapper = UncommonWordSwapper([piece.text for piece in sample], swaps) if swaps else None
        pairs = read_pairs([data / (recipe.pairs.train if training else recipe.pairs.validation)])
        self._pairs = PairSampler(pairs, recipe.pairs, recipe.seed)
        self.generator_names = sorted({row.generator for row in machines if row.generator})
        self.sources = Counter(piece.source for piece in pieces) + Counter(row.source for row in machines)
        self.sources += Counter({f"{name} (pairs)": count for name, count in self._pairs.sources.items()})

    def batch(self, key: object) -> ContrastBatch:
        generator = random.Random(f"{self._recipe.seed}/{key}")
        words = generator.randint(*self._recipe.data.passage_words)
        passages = self._writers.batch(words, generator)
        return ContrastBatch(
            [self._swapper.swap(each, generator) for each in passages] if self._swapper else passages,
            self._generators.batch(self._recipe.training.batch_size, words, generator),
            self._rules.batch(self._recipe.data.rule_pairs, generator),
            self._pairs.batch(key, self._recipe.data.paraphrase_pairs),
        )


class ContrastNetwork(StyleNetwork):
    def __init__(self, encoder: StyleEncoder, generators: list[str], settings: ContrastLoss) -> None:
        super().__init__(encoder, generators, settings.temperature)

    def forward(self, batch: ContrastBatch) -> dict[str, torch.Tensor]:
        pooled = self.encoder([text for part in batch.parts for text in part])
        with torch.autocast(pooled.device.type, enabled=False):
            writers, labelled, *pairs = normalize(self.projection(pooled), dim=1).split(list(map(len, batch.parts)))
            temperature, who = self.temperature, torch.arange(len(writers), device=pooled.device) // 2
            people = writers[::4]
            names = [*(name for _, name in batch.labelled), *[None] * len(people)]
            terms = {
                "writers": supervised_contrastive_loss(writers, who, temperature),
                "generators": self.generator_loss(torch.cat([labelled, people]), names),
                "paraphrases": paraphrase_contrast_loss(pairs[2], pairs[3], temperature),
            }
            rules = paraphrase_contrast_loss(pairs[0], pairs[1], temperature) if len(pairs[0]) else pooled.new_zeros(())
        return terms | {"rules": rules}


class Contrast:
    def __init__(self, recipe: ContrastRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        self._train, self._validation = _Batches(recipe, data, "train"), _Batches(recipe, data, "validation")
        self.sources, self.examples = self._train.sources, self._train.sources.total()
        check_sources(set(recipe.data.source_weights), set(self.sources))
        encoder = trainable_encoder(recipe.model, recipe.training, accelerator)
        self.network = ContrastNetwork(encoder, self._train.generator_names, recipe.loss).to(accelerator.device)
        self.model: torch.nn.Module = self.network

    @torch.no_grad()
    def initialise(self) -> None:
        """Standardise the vectors, and start the prototypes where machine text lies."""
        self.model.eval()
        network, rows = self.network, list[tuple[str, str | None]]()
        while len(rows) < self.recipe.training.centre_windows:
            batch = self._train.batch(("centre", len(rows)))
            rows += [*batch.labelled, *((text, None) for text in batch.writers)]
        pooled = network.encoder.encode_windows([text for text, _ in rows]).to(network.offset.device)
        network.standardise(pooled, torch.tensor([name is not None for _, name in rows]))

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        return self._total(model(self._train.batch((*key, self.accelerator.process_index))))

    def validate(self) -> dict[str, float]:
        found = [self.network(self._validation.batch(n)) for n in range(self.recipe.training.validation_batches)]
        means = {name: torch.stack([terms[name] for terms in found]).mean() for name in found[0]}
        return {"validation_loss": self._total(means).item()} | {f"{name}_loss": means[name].item() for name in means}

    def export(self, folder: Path) -> None:
        self.network.save_encoder(folder)

    def _total(self, terms: dict[str, torch.Tensor]) -> torch.Tensor:
        weights = self.recipe.loss
        extra = weights.rule_weight * terms["rules"] + weights.paraphrase_weight * terms["paraphrases"]
        return terms["writers"] + weights.generator_weight * terms["generators"] + extra
