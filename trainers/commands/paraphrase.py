from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from lusr_core.cli.options import Device, Inputs, TextColumn
from lusr_core.cli.output import warn, with_progress


def paraphrase(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(help="The JSON Lines file to write, or to go on with.")],
    recipe: Annotated[
        Path | None, typer.Option(help="TOML settings, as in trainers/paper/paraphrasers. Options override it.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="An instruction model's hub name or folder.")] = None,
    prompt: Annotated[str | None, typer.Option(help="The request, with {text} where the text goes.")] = None,
    count: Annotated[int | None, typer.Option(help="Paraphrases to ask for, for each text. By default 5.")] = None,
    attack: Annotated[bool, typer.Option("--attack", help="Paraphrase machine texts into a labelled corpus.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many texts.")] = None,
    text_column: TextColumn = None,
    device: Device = None,
) -> None:
    """Make training pairs, or paraphrase attacks. Running the same command again goes on where it stopped."""
    from ..paraphrasing.job import paraphrase_corpus, read_originals
    from ..paraphrasing.recipe import read_paraphrase_recipe

    settings = read_paraphrase_recipe(recipe, model=model, prompt=prompt, count=count, attack=attack or None)
    originals = islice(read_originals(inputs, settings, text_column, warn), limit)
    progress = paraphrase_corpus(with_progress(originals, "Paraphrasing", limit), settings, out, device)
    dropped = ", ".join(f"{reason} {number}" for reason, number in progress.dropped.most_common())
    warn(f"{out} has {progress.kept:,} paraphrases of {progress.texts:,} texts. Dropped: {dropped or 'none'}.")
