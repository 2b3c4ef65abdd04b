"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

INPUT_HELP = "Documents, tables, JSON Lines files, zips, folders, or - for standard input."
DETECTOR_HELP = (
    "entropy, rank, logrank, lrr, npr, fast-detectgpt, binoculars, dna-gpt, revise-detect, longformer, radar, "
    "remodetect, classifier, lusr; or an encoder: encoder, sbert, luar, cisr, msr, styledistance, protonet. "
    "NAME:MODEL,MODEL replaces its default models."
)

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help=INPUT_HELP, show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a document instead of a table.")]
TextColumn = Annotated[str | None, typer.Option(help="The column or JSON field that holds the text.")]
Model = Annotated[str | None, typer.Option(help="A folder or hub name, in place of the shipped weights.")]
Device = Annotated[str | None, typer.Option(help="cuda, mps or cpu. By default, the fastest present.")]
CalibrationFile = Annotated[
    Path | None, typer.Option(help="A file from `lusr calibrate`, in place of the model's own.")
]
Limit = Annotated[int | None, typer.Option(min=1, help="Draw at most this many texts of each label from each source.")]
