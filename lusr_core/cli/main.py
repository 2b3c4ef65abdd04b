import sys
from typing import Annotated

import typer

from .. import __version__
from ..errors import LusrError
from . import calibrate, embed, evaluate, extract, match, paraphrase, sample_authors, score, serve, train, whiten
from .output import warn

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

for command in (
    serve.serve,
    score.score,
    match.match,
    embed.embed,
    extract.extract,
    train.train,
    calibrate.calibrate,
    whiten.whiten,
    evaluate.evaluate,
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
    """Judge whether a text is machine-written, and whose writing it resembles. Your texts stay on this computer."""


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="lusr")
    except (LusrError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
