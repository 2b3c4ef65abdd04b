"""Choose the trainer that a recipe names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from accelerate import Accelerator

from .change import StyleChange
from .classifier import BinaryClassifier
from .deepsvdd import DeepSvdd
from .inversion import Inversion
from .loop import Method
from .protonet import ProtoNet
from .punctuation import PunctuationPretraining
from .recipe import Recipe
from .run import run_method
from .run_folder import Progress
from .sentence_pairs import SentencePairs

_METHODS: dict[str, Callable[[Any, Path, Accelerator], Method]] = {
    "deepsvdd": DeepSvdd,
    "inversion": Inversion,
    "classifier": BinaryClassifier,
    "protonet": ProtoNet,
    "change": StyleChange,
    "punctuation": PunctuationPretraining,
    "sentence-pairs": SentencePairs,
}


def train_recipe(
    recipe: Recipe, data: Path, out: Path, *, device: str | None = None, stop_at: int | None = None
) -> Progress:
    """Run or resume any recipe. The best weights so far are in `out/weights`."""
    return run_method(_METHODS[recipe.method], recipe, data, out, device=device, stop_at=stop_at)
