"""Compare detector recipes on human sources and generators that each run was kept from."""

import random
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt, ValidationError

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.errors import InputError
from lusr_core.prepared import PreparedDocument
from lusr_core.storage import StoredModel, describe_invalid
from lusr_core.text.screening import MIN_WORDS

from ..data.sampler import is_by
from ..methods.deepsvdd import train_detector
from ..settings.common import Section
from ..settings.recipe import DetectorRecipe, merge_settings, read_toml

_SCORES_FILE = "scores.json"
_WINDOWS_OF_A_TEXT = 4

_ScoreWindows = Callable[[list[str]], list[float]]


class Fold(Section):
    sources: list[str] = Field(min_length=1)
    generators: list[str] = Field(min_length=1)
    """`*` is a wildcard."""


class HoldOutPlan(Section):
    recipe: Path
    """Relative to this file."""
    limit: PositiveInt = 500
    """Texts to score for each human source and each kind of machine text."""
    folds: dict[str, Fold] = Field(min_length=1)
    candidates: dict[str, dict[str, Any]] = Field(min_length=1)
    """Each is the settings in which it differs from the recipe."""


class FoldScores(StoredModel):
    """The scores of single windows. Written last, so it marks a run as done."""

    FORMAT = "lusr-hold-out-scores"

    settings: dict[str, Any]
    familiar: list[float]
    """Validation humans from the sources that were trained on."""
    human: dict[str, list[float]]
    """By held-out source."""
    machine: dict[str, list[float]]
    """By kind."""


class HoldOut:
    def __init__(self, path: Path, data: Path, out: Path, device: str | None, announce: Callable[[str], None]) -> None:
        try:
            self.plan = HoldOutPlan.model_validate(read_toml(path))
            base = read_toml(path.parent / self.plan.recipe)
            self.recipes = {
                name: DetectorRecipe.model_validate(merge_settings(base, changes))
                for name, changes in self.plan.candidates.items()
            }
        except ValidationError as error:
            raise InputError(f"The plan {path} is not valid: {describe_invalid(error)}.") from error
        self.data, self.out, self.device, self.announce = data, out, device, announce

    def run(self, candidate: str) -> list[FoldScores]:
        if candidate not in self.recipes:
            raise InputError(f"The plan has no candidate called {candidate!r}. It has: {'; '.join(self.recipes)}.")
        name = "-".join("".join(letter if letter.isalnum() else " " for letter in candidate.lower()).split())
        return [
            self._run(self.out / f"{name}-fold{number}", self.recipes[candidate], fold)
            for number, fold in enumerate(self.plan.folds.values(), start=1)
        ]

    def _run(self, folder: Path, recipe: DetectorRecipe, fold: Fold) -> FoldScores:
        held_out = {
            "held_out_sources": recipe.data.held_out_sources + fold.sources,
            "held_out_generators": recipe.data.held_out_generators + fold.generators,
        }
        recipe = recipe.model_copy(update={"data": recipe.data.model_copy(update=held_out)})
        settings = recipe.as_record() | {"limit": self.plan.limit}
        if not (folder / _SCORES_FILE).is_file():
            self.announce(f"Training {folder}")
            train_detector(recipe, self.data, folder, device=self.device)
            scorer = ZeroShotDetector.from_pretrained(folder / "weights", device=self.device).raw_scores
            FoldScores(settings=settings, **self._score(scorer, recipe, fold)).save(folder / _SCORES_FILE)
            for checkpoint in folder.glob("checkpoint-*"):
                shutil.rmtree(checkpoint)
        scores = FoldScores.load(folder / _SCORES_FILE)
        if scores.settings != settings:
            raise InputError(f"{folder} holds a run with other settings. Choose another --out folder.")
        return scores

    def _score(self, scorer: _ScoreWindows, recipe: DetectorRecipe, fold: Fold) -> dict[str, Any]:
        def scores(rows: Iterable[LabelledText], times: int = 1) -> list[float]:
            return scorer(_windows(list(rows), times * self.plan.limit))

        validation = read_corpus([self.data / recipe.data.validation])
        kept_out = [
            row for row in read_corpus([self.data / recipe.data.train]) + validation if row.source in fold.sources
        ]
        humans = grouped((row for row in kept_out if row.label == "human"), lambda row: row.source)
        unedited = [
            row for row in validation if row.label == "machine" and row.is_unedited and row.variant != "rewritten"
        ]
        machines = {
            "Held-out generators": [row for row in unedited if is_by(row, fold.generators)],
            "Held-out sources": [row for row in unedited if row.source in fold.sources],
            "Paraphrased": [row for row in validation if row.variant == "paraphrased"],
            "Polished": [row for row in validation if row.is_polished],
        }
        familiar = [
            row for row in validation if row.label == "human" and row.source not in recipe.data.held_out_sources
        ]
        return {
            "familiar": scores(familiar, times=3),
            "human": {source: found for source, rows in humans.items() if (found := scores(rows))},
            "machine": {kind: found for kind, rows in machines.items() if (found := scores(rows))},
        }


def _windows(rows: list[LabelledText], limit: int) -> list[str]:
    """Single windows, not documents: whole texts are so seldom wrong that recipes could not be told apart."""
    generator, windows = random.Random(0), []
    for row in generator.sample(rows, min(limit, len(rows))):
        own = [window.text for window in PreparedDocument(row.own_text).windows if window.words >= MIN_WORDS]
        windows += generator.sample(own, min(_WINDOWS_OF_A_TEXT, len(own)))
    return windows
