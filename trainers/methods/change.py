"""Train the style-change model on PAN's documents, one-author documents and splices."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from torch.nn.functional import binary_cross_entropy_with_logits

from lusr_core.changes.calibration import DEFAULT_BOUNDARY_RATE
from lusr_core.changes.layout import WINDOW_SENTENCES
from lusr_core.datasets.pan import PanDocument, by_level, first_drawn, read_pan
from lusr_core.records.metrics import confusion, macro_f1

from ..data.prose_corpora import check_kinds, read_labelled, read_prose
from ..data.prose_sampler import Example, ProseSampler
from ..data.sampler import check_sources
from ..loop import items_in_turn
from ..settings.change import ChangeRecipe
from .change_networks import FrozenNetwork, TunedNetwork

Kinds = dict[Callable[[random.Random], Example], float]
"""How to draw each kind of document, and how often."""

_PAN_THRESHOLDS = np.arange(20, 71) / 100
# In prose, a boundary one sentence off is still found. Without this, doubt about the place would hide a sure change.
_NEIGHBOUR_TARGET = 0.5


class StyleChange:
    def __init__(self, recipe: ChangeRecipe, data: Path, accelerator: Accelerator) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        levels = by_level(read_pan([data / recipe.data.train]))
        focus = recipe.data.focus
        check_sources({*recipe.data.limits, *([focus.level] if focus else [])}, set(levels))
        levels = {level: first_drawn(own, recipe.data.limits.get(level)) for level, own in levels.items()}
        self.pan = [[_example(document) for document in own] for own in levels.values()]
        self.focused = self.pan[list(levels).index(focus.level)] if focus else []
        self.held_out_pan = {
            level: [_example(document) for document in first_drawn(own, recipe.data.validation_limit)]
            for level, own in by_level(read_pan([data / recipe.data.validation])).items()
        }
        prose = recipe.prose
        self.prose = read_prose(prose, prose.train, data, str(accelerator.device), "train")
        held_out = read_labelled(prose.validation, data)
        self.held_out_prose = ProseSampler(held_out, [], None, prose, prose.validation_share)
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

    def _kinds(self) -> Kinds:
        mixture = self.recipe.mixture
        check_kinds(self.prose, mixture.model_dump())
        check_kinds(self.held_out_prose, {})
        return {
            self._pan_window: mixture.pan,
            self.prose.one_author: mixture.one_author,
            self.prose.machine_splice: mixture.machine_splice,
            self.prose.author_splice: mixture.author_splice,
            self.prose.insertion: mixture.insertion,
            self.prose.several_hands: mixture.several_hands,
            self.prose.hybrid: mixture.hybrid,
        }

    def _pan_window(self, generator: random.Random) -> Example:
        return _window(generator.choice(generator.choice(self.pan)), generator)  # the levels alike

    def _batch(self, key: object, size: int) -> list[Example]:
        generator = random.Random(f"{self.recipe.seed}/{key}")
        return self._drawn(self.kinds, size, generator)

    def _drawn(self, kinds: Kinds, size: int, generator: random.Random) -> list[Example]:
        drawn = [draw(generator) for draw in generator.choices(list(kinds), list(kinds.values()), k=size)]
        most = self.recipe.prose.most_sentences
        return [each.cut(most, generator) if most and not each.is_pan else each for each in drawn]

    def _batch_in_turn(self, number: int, size: int) -> list[Example]:
        """PAN's share of the batch goes through its documents in order, and the prose is drawn."""
        seed, documents = self.recipe.seed, [each for own in self.pan for each in own]
        generator = random.Random(f"{seed}/{number}")
        share = self.recipe.mixture.pan / sum(self.kinds.values())
        places = range(round(number * size * share), round((number + 1) * size * share))
        pan = _in_turn(documents, places, seed, generator)
        prose = {draw: weight for draw, weight in self.kinds.items() if draw != self._pan_window}
        return pan + (self._drawn(prose, size - len(pan), generator) if len(pan) < size else [])

    def initialise(self) -> None:
        self.model.eval()
        batch = self._batch("centre", self.recipe.training.centre_windows)
        self.head.standardise([sentence for document in self.network.read(batch) for sentence in document])

    def loss(self, model: torch.nn.Module, key: tuple[int, int]) -> torch.Tensor:
        batch = self._own_batch(*key)
        return _loss(self.network.odds(model, batch), batch)

    def _own_batch(self, step: int, index: int) -> list[Example]:
        """This process's documents. The other steps go on after those of the focus as if it had not been."""
        settings, focus, seed = self.recipe.training, self.recipe.data.focus, self.recipe.seed
        processes, process = self.accelerator.num_processes, self.accelerator.process_index
        size = processes * settings.batch_size
        if focus and step >= focus.after_step + focus.steps:
            step -= focus.steps
        elif focus and step >= focus.after_step:
            number = (step - focus.after_step) * settings.accumulation + index
            places, generator = range(number * size, (number + 1) * size), random.Random(f"{seed}/focus/{number}")
            return _shared_out(_in_turn(self.focused, places, seed, generator), processes)[process]
        if self.recipe.data.in_turn:
            return _shared_out(self._batch_in_turn(step * settings.accumulation + index, size), processes)[process]
        return self._batch((step, index, process), settings.batch_size)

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


def _in_turn(documents: Sequence[Example], places: range, seed: int, generator: random.Random) -> list[Example]:
    return [_window(document, generator) for document in items_in_turn(documents, places, seed)]


def _shared_out(examples: Sequence[Example], processes: int) -> list[list[Example]]:
    """About as much text for each process, so that none waits for another."""

    def length(*own: Example) -> int:
        return sum(len(sentence) for example in own for sentence in example.sentences)

    shares: list[list[Example]] = [[] for _ in range(processes)]
    for example in sorted(examples, key=length, reverse=True):
        min(shares, key=lambda own: length(*own)).append(example)
    return shares


def _window(whole: Example, generator: random.Random) -> Example:
    first = generator.randint(0, max(0, len(whole.sentences) - WINDOW_SENTENCES))
    stop = first + WINDOW_SENTENCES
    return Example(whole.sentences[first:stop], whole.changes[first : stop - 1], is_pan=True)


def _targets(example: Example) -> np.ndarray:
    changes = np.array([0, *example.changes, 0], dtype=np.float32)
    near = 0 if example.is_pan else _NEIGHBOUR_TARGET * np.maximum(changes[:-2], changes[2:])
    return np.maximum(changes[1:-1], near)


def _loss(odds: Sequence[torch.Tensor], examples: Sequence[Example]) -> torch.Tensor:
    joined = torch.cat(list(odds))
    return binary_cross_entropy_with_logits(
        joined, torch.from_numpy(np.concatenate([*map(_targets, examples)])).to(joined)
    )
