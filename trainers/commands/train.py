import os
from pathlib import Path
from typing import Annotated

import typer

from lusr_core.cli.options import Device
from lusr_core.cli.output import warn
from lusr_core.errors import InputError

_NEXT = {
    "deepsvdd": "Next, run `lusr calibrate`.",
    "inversion": "Next, run `lusr whiten`.",
    "contrast": "Next, run `lusr whiten --by-author`.",
    "classifier": "Use it with --detector classifier:FOLDER.",
    "protonet": "Use it with --model.",
    "change": "Next, run `lusr calibrate --changes`.",
    "punctuation": "Next, train a sentence-pairs recipe with --model.",
    "sentence-pairs": "Measure it with `lusr evaluate --protocol pan --detector pairs:FOLDER`.",
    "encoder": "Next, name it as the tagger in a fusion recipe.",
    "tagger": "Next, name it in a fusion recipe.",
}


def train(
    recipe: Annotated[Path, typer.Argument(help="A TOML recipe, such as trainers/cpu/detector.toml.")],
    data: Annotated[Path, typer.Option(help="The folder that the recipe's corpus paths start from.")] = Path(),
    out: Annotated[Path | None, typer.Option(help="The run's folder. By default runs/<recipe name>.")] = None,
    model: Annotated[str | None, typer.Option(help="A folder or hub name, in place of the recipe's encoder.")] = None,
    stop_at: Annotated[int | None, typer.Option(min=1, help="Pause after this step.")] = None,
    device: Device = None,
) -> None:
    """Train the model that a recipe describes. The same command resumes from the last checkpoint."""
    from lusr_core.models.weight_folders import TRAINED_PARTS, weight_folder
    from lusr_core.report.model_card import write_model_card
    from lusr_core.storage import OutputFile

    from ..settings.recipe import FittingRecipe, read_recipe
    from ..train import train_recipe

    out = out or Path("runs") / recipe.stem
    weight_folder(out / "weights", *TRAINED_PARTS).check()
    OutputFile(out / "log.jsonl", rb'\{"step": ').check()
    OutputFile(out / "curves.html", rb'.*src="plotly.min.js"').check()
    settings = read_recipe(recipe)
    if model and isinstance(settings, FittingRecipe):
        raise InputError(f"The {settings.method} method has no encoder for --model to replace.")
    if model:
        settings = settings.model_copy(update={"model": settings.model.model_copy(update={"encoder": model})})
    progress = train_recipe(settings, data, out, device=device, stop_at=stop_at)
    if os.environ.get("RANK", "0") != "0":
        return
    if settings.method == "stretches":
        warn(f"Saved {out / 'weights'}. {_NEXT['change']}")
        return
    if isinstance(settings, FittingRecipe):
        write_model_card(out / "weights")
        warn(f"The detector is calibrated. Use it with --model {out / 'weights'}")
        return
    if progress.best_step and settings.method == "deepsvdd":
        write_model_card(out / "weights")
    if progress.finished:
        warn(f"Kept step {progress.best_step} of {progress.step} in {out / 'weights'}. {_NEXT[settings.method]}")
    else:
        warn(f"Paused after step {progress.step}. Run the command again, without --stop-at, to go on.")
