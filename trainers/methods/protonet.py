"""Train the ProtoNet baseline (Snell et al. 2017): episodes whose classes are people and several generators."""

import random
from collections import Counter, defaultdict
from pathlib import Path

import torch
from accelerate import Accelerator

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.errors import InputError
from lusr_core.models.torch.whitening import Whitening
from lusr_core.signals.sphere_head import SphereHead

from ..data.cleaning import clean
from ..data.sampler import usable_windows
from ..run import trainable_encoder
from ..settings.recipe import ProtoNetRecipe
from .losses import prototype_loss

_ATTEMPTS = 200
_PEOPLE = ""


class EpisodeSampler:
    """Each episode stays within one domain. It depends on the seed and its key alone."""

    def __init__(self, rows: list[LabelledText], recipe: ProtoNetRecipe) -> None:
        self._seed, self._ways, self._words = recipe.seed, recipe.episodes.ways, recipe.data.window_words
        self._texts = recipe.training.batch_size // self._ways
        domains: dict[str | None, dict[str, list[LabelledText]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            if row.label == "human":
                domains[row.domain][_PEOPLE].append(row)
            elif row.generator and not row.is_polished:
                domains[row.domain][row.generator].append(row)
        large = [{name: each for name, each in d.items() if len(each) >= self._texts} for d in domains.values()]
        self._domains = [classes for classes in large if _PEOPLE in classes and len(classes) >= self._ways]
        self.sources = Counter(
            row.source for classes in self._domains for members in classes.values() for row in members
        )

    def episode(self, key: object) -> list[str]:
        """The windows of one class, then of the next."""
        generator = random.Random(f"{self._seed}/{key}")
        for classes in generator.choices(self._domains, k=_ATTEMPTS) if self._domains else []:
            words = generator.randint(*self._words)
            names = [_PEOPLE, *generator.sample(sorted(classes.keys() - {_PEOPLE}), self._ways - 1)]
            windows = [window for name in names for window in self._draw(classes[name], words, generator)]
            if len(windows) == self._ways * self._texts:
                return windows
        raise InputError(f"No domain has people and {self._ways - 1} generators with {self._texts} usable texts each.")

    def _draw(self, rows: list[LabelledText], words: int, generator: random.Random) -> list[str]:
        windows = []
        for row in generator.sample(rows, min(len(rows), 3 * self._texts)):
            if usable := usable_windows(clean(row), words):
                windows.append(generator.choice(usable))
            if len(windows) == self._texts:
                break
        return windows


class ProtoNet:
    def __init__(self, recipe: ProtoNetRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        self.train_sampler = EpisodeSampler(read_corpus([data / recipe.data.train]), recipe)
        self.validation_sampler = EpisodeSampler(read_corpus([data / recipe.data.validation]), recipe)
        self.sources = self.train_sampler.sources
        self.examples = self.sources.total()
        self.encoder = trainable_encoder(recipe.model, recipe.training, accelerator)
        self.sphere = SphereHead(self.encoder.dimensions, projection=None).to(accelerator.device)
        self.model: torch.nn.Module = torch.nn.Sequential(self.encoder, self.sphere)

    def initialise(self) -> None:
        self.model.eval()
        episodes = range(max(1, self.recipe.training.centre_windows // self.recipe.training.batch_size))
        windows = [window for index in episodes for window in self.train_sampler.episode(("centre", index))]
        self.sphere.standardise(self.encoder.encode_windows(windows))

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        return self._objective(model(self.train_sampler.episode((*key, self.accelerator.process_index))))

    def validate(self) -> dict[str, float]:
        indices = range(self.recipe.training.validation_batches)
        losses = [self._objective(self.model(self.validation_sampler.episode(index))).item() for index in indices]
        return {"validation_loss": sum(losses) / len(losses)}

    def export(self, folder: Path) -> None:
        """The standardisation goes with the weights, so that they compare texts as they were trained to."""
        self.encoder.whitening = Whitening(self.sphere.offset.cpu(), self.sphere.scale.reciprocal().diag().cpu())
        self.encoder.save_pretrained(folder)

    def _objective(self, vectors: torch.Tensor) -> torch.Tensor:
        settings = self.recipe.episodes
        return prototype_loss(vectors.unflatten(0, (settings.ways, -1)), settings.shots, settings.temperature)
