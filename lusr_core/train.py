"""Choose the trainer that a recipe names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from accelerate import Accelerator

from .research.trainers.classifier import BinaryClassifier
from .research.trainers.protonet import ProtoNet
from .research.trainers.punctuation import PunctuationPretraining
from .research.trainers.sentence_pairs import SentencePairs
from .training.change import StyleChange
from .training.deepsvdd import DeepSvdd
from .training.inversion import Inversion
from .training.loop import Method
from .training.recipe import Recipe
from .training.run import run_method
from .training.run_folder import Progress
from .training.tagger import Tagger

_METHODS: dict[str, Callable[[Any, Path, Accelerator], Method]] = {
    "deepsvdd": DeepSvdd,
    "inversion": Inversion,
    "classifier": BinaryClassifier,
    "protonet": ProtoNet,
    "change": StyleChange,
    "punctuation": PunctuationPretraining,
    "sentence-pairs": SentencePairs,
    "tagger": Tagger,
}


def train_recipe(
    recipe: Recipe, data: Path, out: Path, *, device: str | None = None, stop_at: int | None = None
) -> Progress:
    """Run or resume any recipe. The best weights so far are in `out/weights`."""
    return run_method(_METHODS[recipe.method], recipe, data, out, device=device, stop_at=stop_at)
