import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from .. import __version__
from ..errors import LusrError
from ..extras import MissingExtraError, explained
from ..locations import TRAINERS_PACKAGE
from . import (
    accounts,
    attribution,
    calibrate,
    changes,
    cluster,
    drafts,
    embed,
    examine,
    export,
    extract,
    match,
    overlap,
    score,
    serve,
)
from .output import warn, write_any_character

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

_DLL_FAILURE = re.compile(r'DLL load failed|Error loading ".*\.dll"')
_NEEDS_RUNTIME = (
    "Most likely the Microsoft Visual C++ runtime is missing or too old. ONNX Runtime and torch need it. "
    "Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe, and start LUSR again."
)

_TRAINING = import_module(f"{TRAINERS_PACKAGE}.commands")
_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Commands for checking texts": [
        serve.serve,
        score.score,
        examine.examine,
        drafts.drafts,
        match.match,
        attribution.family,
        attribution.verify,
        changes.changes,
        overlap.overlap,
        cluster.cluster,
        accounts.accounts,
        accounts.share,
        calibrate.calibrate,
        *_TRAINING.FOR_USERS,
        embed.embed,
        export.export,
        extract.extract,
    ],
    "Commands for research": _TRAINING.FOR_RESEARCH,
}
for group, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=group)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _lusr(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
    precision: Annotated[
        str | None,
        typer.Option(help="fp32 for the exact path, or bf16 or fp16. By default, the fastest. Give it before COMMAND."),
    ] = None,
) -> None:
    """Judge whether a text is machine-written, whose it resembles, and where its style changes, on this computer."""
    if precision is not None:
        _use_precision(precision, context)


def _use_precision(precision: str, context: typer.Context) -> None:
    """Through the environment, so that it reaches every model that the command loads, in any process."""
    from ..models.config import PRECISION_VARIABLE, asked_precision

    asked_precision(precision)
    before = os.environ.get(PRECISION_VARIABLE, "")
    os.environ[PRECISION_VARIABLE] = precision
    context.call_on_close(lambda: os.environ.update({PRECISION_VARIABLE: before}))


def main(arguments: list[str] | None = None) -> None:
    write_any_character()
    try:
        app(arguments, prog_name="lusr")
    except Exception as error:
        if failure := _dll_failure(error):
            warn(f"Error: {failure}\n{_NEEDS_RUNTIME}")
        elif isinstance(missing := explained(error), MissingExtraError):
            warn(f"Error: {missing}")
            sys.exit(missing.status)
        elif isinstance(error, LusrError | OSError):
            warn(f"Error: {error}")
        else:
            raise
        sys.exit(1)


def _dll_failure(error: BaseException | None) -> BaseException | None:
    """Python's or torch's, which a library that imports them lazily may have wrapped in an error of its own."""
    while error and not (isinstance(error, ImportError | OSError) and _DLL_FAILURE.search(str(error))):
        error = error.__cause__
    return error
