"""Choose the trainer that a recipe names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from accelerate import Accelerator

from lusr_core.errors import InputError
from lusr_core.models.weight_folders import TRAINED_PARTS, weight_folder

from .loop import Method
from .methods.change import StyleChange
from .methods.classifier import BinaryClassifier
from .methods.contrast import Contrast
from .methods.deepsvdd import DeepSvdd
from .methods.inversion import Inversion
from .methods.protonet import ProtoNet
from .methods.punctuation import PunctuationPretraining
from .methods.sentence_detectors import make_fused_detector, make_ngram_detector
from .methods.sentence_pairs import SentencePairs
from .methods.shared_encoder import SharedEncoder
from .methods.stretches import fit_stretches
from .methods.tagger import Tagger
from .run import run_method
from .run_folder import Progress
from .settings.recipe import FittingRecipe, Recipe

_METHODS: dict[str, Callable[[Any, Path, Accelerator], Method]] = {
    "deepsvdd": DeepSvdd,
    "inversion": Inversion,
    "contrast": Contrast,
    "classifier": BinaryClassifier,
    "protonet": ProtoNet,
    "change": StyleChange,
    "punctuation": PunctuationPretraining,
    "sentence-pairs": SentencePairs,
    "tagger": Tagger,
    "encoder": SharedEncoder,
}


def train_recipe(
    recipe: Recipe | FittingRecipe, data: Path, out: Path, *, device: str | None = None, stop_at: int | None = None
) -> Progress:
    """Run or resume any recipe. The best weights so far are in `out/weights`."""
    if isinstance(recipe, FittingRecipe):
        if stop_at:
            raise InputError(f"The {recipe.method} method has no steps to stop at.")
        with weight_folder(out / "weights", *TRAINED_PARTS).writing() as new:
            if recipe.method == "ngrams":
                make_ngram_detector(recipe, data, new)
            elif recipe.method == "stretches":
                fit_stretches(recipe, data, new, device)
            else:
                make_fused_detector(recipe, data, new, device)
        return Progress(recipe=recipe.as_record(), processes=1, finished=True)
    return run_method(_METHODS[recipe.method], recipe, data, out, device=device, stop_at=stop_at)
