import sys
from typing import Annotated

import typer

from .. import __version__
from ..errors import LusrError
from . import (
    calibrate,
    changes,
    embed,
    evaluate,
    extract,
    hold_out,
    match,
    paraphrase,
    probe,
    sample_authors,
    score,
    serve,
    sweep,
    train,
    whiten,
)
from .output import warn

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

for command in (
    serve.serve,
    score.score,
    match.match,
    changes.changes,
    embed.embed,
    extract.extract,
    train.train,
    sweep.sweep,
    hold_out.hold_out,
    calibrate.calibrate,
    whiten.whiten,
    evaluate.evaluate,
    probe.probe,
    sample_authors.sample_authors,
    paraphrase.paraphrase,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _lusr(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Judge whether a text is machine-written, whose it resembles, and where its style changes, on this computer."""


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="lusr")
    except (LusrError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
