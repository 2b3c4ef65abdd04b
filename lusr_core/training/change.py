"""Train the style-change model on PAN's documents, one-author documents and splices."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from torch.nn.functional import binary_cross_entropy_with_logits

from ..changes.calibration import DEFAULT_BOUNDARY_RATE
from ..changes.head import WINDOW_SENTENCES
from ..datasets.authors import read_authors
from ..datasets.corpus import read_corpus
from ..datasets.pan import PanDocument, by_level, first_drawn, read_pan
from ..encoder.embedders import load_embedder
from ..errors import InputError
from ..evaluation.metrics import confusion, macro_f1
from .change_networks import FrozenNetwork, TunedNetwork
from .change_recipes import ChangeRecipe
from .prose_sampler import Example, ProseSampler
from .sampler import check_sources

_PAN_THRESHOLDS = np.arange(20, 71) / 100
# In prose, a boundary one sentence off is still found. Without this, doubt about the place would hide a sure change.
_NEIGHBOUR_TARGET = 0.5


class StyleChange:
    def __init__(self, recipe: ChangeRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        levels = by_level(read_pan([data / recipe.data.train]))
        check_sources(set(recipe.data.limits), set(levels))
        levels = {level: first_drawn(own, recipe.data.limits.get(level)) for level, own in levels.items()}
        self.pan = [[_example(document) for document in own] for own in levels.values()]
        self.held_out_pan = {
            level: [_example(document) for document in first_drawn(own, recipe.data.validation_limit)]
            for level, own in by_level(read_pan([data / recipe.data.validation])).items()
        }
        with accelerator.local_main_process_first():
            self.prose, self.held_out_prose = _prose_samplers(recipe, data, str(accelerator.device))
            self.kinds = self._kinds()
        self.network = (
            TunedNetwork(recipe, accelerator)
            if recipe.model.adapter
            else FrozenNetwork(recipe, accelerator, self._sentences())
        )
        self.sources = Counter({f"PAN {level}": len(own) for level, own in levels.items()}) + self.prose.sources
        self.examples = self.sources.total()
        self.encoder, self.head = self.network.encoder, self.network.head
        self.model: torch.nn.Module = self.network.model

    def _sentences(self) -> list[str]:
        pan = [each for own in (*self.held_out_pan.values(), *self.pan) for each in own]
        return [*self.held_out_prose.sentences(), *self.prose.sentences(), *(s for e in pan for s in e.sentences)]

    def _kinds(self) -> dict[Callable[[random.Random], Example], float]:
        mixture = self.recipe.mixture
        for prose in (self.prose, self.held_out_prose):
            if not prose.solos or not prose.twins:
                raise InputError(
                    "Both labelled corpora need human texts of six sentences or more, some with a machine text in "
                    "their `group`."
                )
        if mixture.author_splice and not self.prose.strangers:
            raise InputError("mixture.author_splice needs prose.authors, with several authors' texts of six sentences.")
        return {
            self._pan_window: mixture.pan,
            self.prose.one_author: mixture.one_author,
            self.prose.machine_splice: mixture.machine_splice,
            self.prose.author_splice: mixture.author_splice,
        }

    def _pan_window(self, generator: random.Random) -> Example:
        whole = generator.choice(generator.choice(self.pan))  # the levels alike, whatever their limits
        first = generator.randint(0, max(0, len(whole.sentences) - WINDOW_SENTENCES))
        stop = first + WINDOW_SENTENCES
        return Example(whole.sentences[first:stop], whole.changes[first : stop - 1], is_pan=True)

    def _batch(self, key: object, size: int) -> list[Example]:
        generator = random.Random(f"{self.recipe.seed}/{key}")
        return [draw(generator) for draw in generator.choices(list(self.kinds), list(self.kinds.values()), k=size)]

    def initialise(self) -> None:
        self.model.eval()
        batch = self._batch("centre", self.recipe.training.centre_windows)
        self.head.standardise([sentence for document in self.network.read(batch) for sentence in document])

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        batch = self._batch((*key, self.accelerator.process_index), self.recipe.training.batch_size)
        return _loss(self.network.odds(model, batch), batch)

    def validate(self) -> dict[str, float]:
        """Also sets PAN's operating point: the one threshold with the best mean F1 over the levels."""
        figures: dict[str, float] = {}
        losses, scores = [], []
        for examples in self.held_out_pan.values():
            odds = self._read(examples)
            losses.append(_loss(odds, examples).item())
            truth, chances = [label for each in examples for label in each.changes], torch.cat(odds).sigmoid().numpy()
            scores.append([macro_f1(confusion(truth, chances > threshold)) for threshold in _PAN_THRESHOLDS])
        best = int(np.mean(scores, axis=0).argmax())
        self.head.pan_threshold = figures["pan_threshold"] = float(_PAN_THRESHOLDS[best])
        figures |= {f"f1_{level}": own[best] for level, own in zip(self.held_out_pan, scores, strict=True)}
        prose_loss, figures["splices_found"] = self._validate_prose()
        return {"validation_loss": float(np.mean([*losses, prose_loss])), "prose_loss": prose_loss, **figures}

    def _validate_prose(self) -> tuple[float, float]:
        """The loss, and the percentage of splices with a likeliest gap that is near and beats most honest texts'."""
        generator, settings = random.Random(0), self.recipe.training
        count = settings.validation_batches * settings.batch_size
        honest = [self.held_out_prose.one_author(generator) for _ in range(count)]
        spliced = [self.held_out_prose.machine_splice(generator) for _ in range(count)]
        odds = self._read(honest + spliced)
        threshold = np.quantile([each.max() for each in odds[:count]], 1 - DEFAULT_BOUNDARY_RATE)
        found = [
            bool(own.max() > threshold and _targets(example)[own.argmax()])
            for own, example in zip(odds[count:], spliced, strict=True)
        ]
        return _loss(odds, honest + spliced).item(), 100 * float(np.mean(found))

    def _read(self, examples: Sequence[Example]) -> list[torch.Tensor]:
        return self.head.read(self.network.read(examples), examples[0].is_pan)

    def export(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.head.save(folder, self.encoder.weights_hash)


def _example(document: PanDocument) -> Example:
    return Example(document.sentences, list(document.changes), is_pan=True)


def _prose_samplers(recipe: ChangeRecipe, data: Path, device: str) -> tuple[ProseSampler, ProseSampler]:
    settings = recipe.prose
    rows, held_out = (read_corpus([data / path]) for path in (settings.train, settings.validation))
    authored = list(read_authors((data / path for path in settings.authors), "train"))
    check_sources(set(settings.source_weights), {row.source for row in (*rows, *authored)})
    semantic = load_embedder(settings.semantic_encoder, device) if authored else None
    return (
        ProseSampler(rows, authored, semantic, settings),
        ProseSampler(held_out, [], None, settings, settings.validation_share),
    )


def _targets(example: Example) -> np.ndarray:
    changes = np.array([0, *example.changes, 0], dtype=np.float32)
    near = 0 if example.is_pan else _NEIGHBOUR_TARGET * np.maximum(changes[:-2], changes[2:])
    return np.maximum(changes[1:-1], near)


def _loss(odds: Sequence[torch.Tensor], examples: Sequence[Example]) -> torch.Tensor:
    joined = torch.cat(list(odds))
    return binary_cross_entropy_with_logits(
        joined, torch.from_numpy(np.concatenate([*map(_targets, examples)])).to(joined)
    )
