from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from .corpus import EngineChoice, EngineName, RayAddress, Restart, Workers, choose_engine, write_rows
from .options import AsJson, AuthorColumn, Device, Inputs, Model, TextColumn
from .output import pages_of, print_json_rows, print_table, warn

_OUT_HELP = (
    "The file to write, one row a document: .npy, with NaN for one without text; or .parquet or .jsonl, with ids. "
    "A run that was killed goes on."
)


def embed(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(help=_OUT_HELP)],
    as_json: AsJson = False,
    text_column: TextColumn = None,
    model: Model = None,
    device: Device = None,
    engine: EngineChoice = EngineName.LOCAL,
    ray_address: RayAddress = None,
    workers: Workers = None,
    restart: Restart = False,
    author_column: AuthorColumn = None,
) -> None:
    """Write one style vector a document, as `match` compares them."""
    from ..jobs.row_files import is_table
    from ..jobs.source import Corpus
    from ..jobs.tasks import EmbeddingTask

    chosen = choose_engine(engine, ray_address, workers, inputs)
    show = print_json_rows if as_json else None if is_table(out) else _print_row_names
    corpus = Corpus(inputs, text_column, author_column=author_column)
    done = write_rows(corpus, EmbeddingTask(model, device), chosen, out, restart, "Embedding", show)
    without = f" {done.without_result:,} have no vector, and say why." if done.without_result else ""
    warn(f"Wrote {done.position.documents:,} rows to {out}.{without}")


def _print_row_names(rows: Iterator[dict[str, Any]]) -> None:
    for page in pages_of(rows):
        print_table([{"Row": row["row"], "Document": row["id"], "Not embedded because": row["reason"]} for row in page])
