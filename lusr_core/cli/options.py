"""Arguments that several commands share."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError

_FILE_NAME = re.compile(r"\S+\.\w{2,4}|[^\n]+\.(?i:txt|md|docx|odt|rtf|pdf|html)")
_COLUMN_HELP = "Give its name, how that starts, or its number."

INPUT_HELP = "Documents, tables, JSON Lines files, zips, folders, or - for standard input."
DETECTOR_HELP = (
    "entropy, rank, logrank, lrr, npr, fast-detectgpt, binoculars, dna-gpt, revise-detect, longformer, radar, "
    "remodetect, classifier, lusr; or an encoder: encoder, sbert, luar, cisr, msr, styledistance, protonet. "
    "NAME:MODEL,MODEL replaces its default models."
)

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help=INPUT_HELP, show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a document instead of a table.")]
TextColumn = Annotated[str | None, typer.Option(help=f"The column or JSON field that holds the text. {_COLUMN_HELP}")]
AuthorColumn = Annotated[str | None, typer.Option(help=f"The column or field that names the writer. {_COLUMN_HELP}")]
Model = Annotated[str | None, typer.Option(help="A folder or hub name, in place of the shipped weights.")]
Device = Annotated[str | None, typer.Option(help="cuda, mps or cpu. By default, CUDA if present, or else the CPU.")]
CalibrationFile = Annotated[
    Path | None, typer.Option(help="A file from `lusr calibrate`, in place of the model's own.")
]
Prompt = Annotated[
    str | None,
    typer.Option(metavar="TEXT|FILE", help="The assignment's prompt. Words copied from it are left out."),
]
FalseAlarmRate = Annotated[
    float | None, typer.Option(help="The share of human texts that may be flagged. By default 0.01, which is 1%.")
]
Fast = Annotated[
    bool, typer.Option("--fast", help="Use the n-gram experts alone, with their own calibration. They catch less.")
]
Limit = Annotated[int | None, typer.Option(min=1, help="Draw at most this many texts of each label from each source.")]


def read_prompt(given: str | None) -> str | None:
    """The text of the file that it names, or else the words themselves."""
    from ..documents import read_document

    if given is None or not (os.path.isfile(given) or _FILE_NAME.fullmatch(given)):
        return given
    return read_document(given).text


def check_outside(reports: Path, inputs: list[str]) -> None:
    if any(reports.resolve().is_relative_to(Path(given).resolve()) for given in inputs):
        raise InputError(f"{reports} is inside the input, where reports would be read as essays. Give another folder.")
