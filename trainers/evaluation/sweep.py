"""The punctuation paper's runs, in its order: the grid, pretraining, the frozen layers, and the best again by seed."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any, TypeVar

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from lusr_core.datasets.pan import LEVELS, PanDocument
from lusr_core.errors import InputError
from lusr_core.records.training import TRAINING_FILE, TrainingRecord
from lusr_core.storage import StoredModel, describe_invalid
from lusr_core.text.markers import MARKERS, Marker

from ..baselines.pair_classifier import PairClassifier
from ..loop import Method
from ..methods.pan_pairs import read_level
from ..methods.punctuation import PunctuationPretraining
from ..methods.sentence_pairs import SentencePairs
from ..run import run_method
from ..settings.change import PairRecipe, PunctuationRecipe
from ..settings.common import Section
from ..settings.recipe import read_recipe, read_toml

Stage = TypeVar("Stage", PairRecipe, PunctuationRecipe)

_OUTCOME_FILE = "outcome.json"


class Claim(Section):
    """A setting that is fixed beforehand, in place of the search for a level's best."""

    marker: Marker
    frozen_layers: list[NonNegativeInt] = Field(min_length=1)
    """The first is repeated for every seed, with a pretraining of its own."""


class SweepRecipe(Section):
    classifiers: list[Path] = Field(min_length=1)
    """A sentence-pairs recipe for each encoder of the grid. Recipes are relative to this file."""
    pretraining: Path
    test: Path
    """Relative to the data folder. It is reported, and chooses nothing."""
    test_limit: PositiveInt | None = None
    levels: list[str] = Field(default=list(LEVELS), min_length=1)
    markers: list[Marker] = Field(default=list(MARKERS), min_length=1)
    learning_rates: list[PositiveFloat] = Field(min_length=1)
    seeds: list[NonNegativeInt] = Field(min_length=2)
    frozen_layers: list[NonNegativeInt] = Field(min_length=1)
    claims: dict[str, Claim] = Field(default_factory=dict)
    """By level."""
    probe_sentences: PositiveInt = 2000


class Outcome(StoredModel):
    """Written last, so it marks a run as done."""

    FORMAT = "lusr-sweep-outcome"

    settings: dict[str, Any]
    validation_loss: float
    probabilities: list[float]
    """At the test documents' gaps."""


@dataclass(frozen=True)
class Run:
    weights: Path
    validation_f1: float
    probabilities: np.ndarray


@dataclass(frozen=True)
class LevelRuns:
    level: str
    test: list[PanDocument]
    grid: dict[tuple[str, float], list[Run]]
    """By classifier and learning rate, one a seed."""
    base: PairRecipe
    baseline: list[Run]
    frozen: dict[tuple[Marker, int], Run]
    """By marker and frozen layers, with the first seed."""
    best: tuple[Marker, int]
    pretrained: list[Run]


class Sweep:
    def __init__(self, path: Path, data: Path, out: Path, device: str | None, announce: Callable[[str], None]) -> None:
        try:
            self.recipe = SweepRecipe.model_validate(read_toml(path))
        except ValidationError as error:
            raise InputError(f"The sweep {path} is not valid: {describe_invalid(error)}.") from error
        self.classifiers = {file.stem: _read(path.parent / file, PairRecipe) for file in self.recipe.classifiers}
        self.pretraining = _read(path.parent / self.recipe.pretraining, PunctuationRecipe)
        self.data, self.out, self.device, self.announce = data, out, device, announce

    def run_level(self, level: str) -> LevelRuns:
        """Every choice goes by validation F1."""
        recipe = self.recipe
        test = read_level(self.data / recipe.test, level, recipe.test_limit)

        def by_seed(name: str, settings: PairRecipe, seeds: list[int]) -> list[Run]:
            return [self._run(f"{name}-seed{seed}", settings.model_copy(update={"seed": seed}), test) for seed in seeds]

        points = {
            (name, rate): _changed(each, data={"level": level}, training={"learning_rate": rate})
            for (name, each), rate in product(self.classifiers.items(), recipe.learning_rates)
        }
        grid = {(name, rate): by_seed(f"{name}-{rate:g}", each, recipe.seeds) for (name, rate), each in points.items()}
        chosen = max(grid, key=lambda point: mean(run.validation_f1 for run in grid[point]))
        base, claim, first_seed = points[chosen], recipe.claims.get(level), recipe.seeds[0]

        def fine_tune(marker: Marker, layers: int, seed: int) -> Run:
            encoder = self._pretrained(base, marker, seed if claim else None)
            settings = _changed(base, model={"encoder": str(encoder.resolve()), "frozen_layers": layers})
            return by_seed(f"{marker}-frozen{layers}", settings, [seed])[0]

        markers, depths = ([claim.marker], claim.frozen_layers) if claim else (recipe.markers, recipe.frozen_layers)
        frozen = {choice: fine_tune(*choice, first_seed) for choice in product(markers, depths)}
        best = next(iter(frozen)) if claim else max(frozen, key=lambda choice: frozen[choice].validation_f1)
        pretrained = [fine_tune(*best, seed) for seed in recipe.seeds]
        return LevelRuns(level, test, grid, base, grid[chosen], frozen, best, pretrained)

    def _pretrained(self, base: PairRecipe, marker: Marker, seed: int | None) -> Path:
        """Without a seed, the pretraining keeps its recipe's."""
        model = base.model.model_dump(include={"encoder", "layers"}) | {"adapter": base.model.adapter}
        level = base.data.level
        settings = _changed(self.pretraining, model=model, data={"level": level}, pretraining={"marker": marker})
        if seed is None:
            return self._run(f"{marker}-pretraining", settings, []).weights
        return self._run(f"{marker}-pretraining-seed{seed}", settings.model_copy(update={"seed": seed}), []).weights

    def _run(self, name: str, recipe: PairRecipe | PunctuationRecipe, test: list[PanDocument]) -> Run:
        folder = self.out / recipe.data.level / name
        settings = recipe.as_record() | self.recipe.model_dump(mode="json", include={"test", "test_limit"})
        if not (folder / _OUTCOME_FILE).is_file():
            self.announce(f"Training {folder}")
            method: Callable[..., Method] = SentencePairs if isinstance(recipe, PairRecipe) else PunctuationPretraining
            run_method(method, recipe, self.data, folder, device=self.device)
            losses = [
                line["validation_loss"] for line in TrainingRecord.load(folder / "weights" / TRAINING_FILE).validation
            ]
            pairs = [pair for document in test for pair in document.pairs]
            found = PairClassifier(folder / "weights", self.device).probabilities(pairs).tolist() if pairs else []
            Outcome(settings=settings, validation_loss=min(losses), probabilities=found).save(folder / _OUTCOME_FILE)
            for checkpoint in folder.glob("checkpoint-*"):  # three times the weights' size, and of no more use
                shutil.rmtree(checkpoint)
        outcome = Outcome.load(folder / _OUTCOME_FILE)
        if outcome.settings != settings:
            raise InputError(f"{folder} holds a run with other settings. Choose another --out folder.")
        return Run(folder / "weights", 100 * (1 - outcome.validation_loss), np.array(outcome.probabilities))


def _read(path: Path, kind: type[Stage]) -> Stage:
    recipe = read_recipe(path)
    if not isinstance(recipe, kind):
        raise InputError(
            f"The sweep needs sentence-pairs classifiers and punctuation pretraining; {path} is {recipe.method}."
        )
    return recipe


def _changed(recipe: Stage, **sections: dict[str, Any]) -> Stage:
    return recipe.model_copy(
        update={name: getattr(recipe, name).model_copy(update=own) for name, own in sections.items()}
    )
