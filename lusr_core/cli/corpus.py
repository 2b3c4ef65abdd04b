"""What commands share for a corpus: the engine, and the file that a killed run goes on with."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError
from .output import count_bar, warn

if TYPE_CHECKING:
    from ..jobs.job import CorpusProgress
    from ..jobs.source import Corpus
    from ..jobs.tasks import Engine, Task


class EngineName(StrEnum):
    LOCAL = "local"
    RAY = "ray"


_PANEL = "Corpora"

EngineChoice = Annotated[
    EngineName, typer.Option("--engine", help="This process, or Ray Data, which is an extra.", rich_help_panel=_PANEL)
]
RayAddress = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="A Ray cluster. By default a local Ray is started.", rich_help_panel=_PANEL),
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, help="Ray's actors, each with a model. By default one a GPU, or core.", rich_help_panel=_PANEL),
]
Restart = Annotated[
    bool, typer.Option("--restart", help="Start afresh, in place of an earlier run's --out.", rich_help_panel=_PANEL)
]


def choose_engine(name: EngineName, address: str | None, workers: int | None, inputs: list[str]) -> "Engine":
    from ..jobs.ray_engine import RayEngine
    from ..jobs.source import has_a_pipe
    from ..jobs.tasks import in_this_process

    if name is EngineName.LOCAL:
        if address or workers:
            raise InputError("--ray-address and --workers need --engine ray.")
        return in_this_process
    if has_a_pipe(inputs):
        raise InputError("Ray may have to read the input twice, so it takes no pipe. Save the input to a file.")
    return RayEngine(address, workers)


def write_rows(
    corpus: "Corpus",
    task: "Task",
    engine: "Engine",
    out: Path,
    restart: bool,
    description: str,
    on_rows: Callable[[Iterator[dict[str, Any]]], None] | None,
) -> "CorpusProgress":
    from ..jobs.job import CorpusJob

    job = CorpusJob(corpus, task, out)
    try:
        with count_bar(description) as on_count:
            return job.run(engine, restart=restart, on_progress=on_count, on_rows=on_rows)
    except KeyboardInterrupt:
        warn("Stopped. The same command goes on from here.")
        raise
