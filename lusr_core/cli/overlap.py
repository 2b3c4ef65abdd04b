from typing import Annotated

import typer

from ..text.warnings import counted
from .options import AsJson, AuthorColumn, Inputs, Prompt, TextColumn, read_prompt
from .output import print_json_rows, print_table, share_bar, warn, with_progress


def overlap(
    inputs: Inputs,
    as_json: AsJson = False,
    prompt: Prompt = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    passages: Annotated[bool, typer.Option("--passages", help="Show each pair's passages side by side.")] = False,
) -> None:
    """Name the pairs and groups of texts that share passages, even after light rewording."""
    from ..documents.roster import with_classroom_names
    from ..documents.writers import writer_keys
    from ..jobs.source import Corpus
    from ..overlap.search import find_overlaps
    from ..report.overlaps import CAUTION, counted_sharings, pair_rows, passage_rows, shared_pairs, sharings

    corpus = Corpus(inputs, text_column, author_column=author_column)
    documents = with_classroom_names(list(with_progress(corpus.documents(), "Reading")))
    with share_bar("Comparing"):
        found = find_overlaps(documents, prompt=read_prompt(prompt), writers=writer_keys(documents))
    if as_json:
        print_json_rows(result.to_dict() for result in found)
        return
    pairs = shared_pairs(found)
    print_table(pair_rows(pairs))
    for sharing in sharings(pairs) if passages else ():
        print()
        print_table(passage_rows(sharing.closest))
    for result in found:
        for line in [f"Not compared. {result.reason}"] if result.reason else result.warnings:
            warn(f"{result.id}: {line}")
    compared = sum(not result.reason for result in found)
    warn(f"{counted(compared, 'text')} compared: {counted_sharings(sharings(pairs))} with shared passages.")
    if pairs:
        warn(CAUTION)
