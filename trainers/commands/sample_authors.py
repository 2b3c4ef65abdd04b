import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from lusr_core.cli.options import Device
from lusr_core.cli.output import warn, with_progress


def sample_authors(
    corpus: Annotated[list[Path], typer.Argument(help="JSON Lines with `author` and `text`, or Reddit MUD's files.")],
    out: Annotated[Path, typer.Option(help="The JSON Lines file to write, for `lusr paraphrase`.")],
    authors: Annotated[int, typer.Option(min=1, help="How many authors to keep.")] = 63_184,
    texts: Annotated[int, typer.Option(min=1, help="How many texts to keep of each.")] = 16,
    tokens: Annotated[tuple[int, int], typer.Option(help="The fewest and most tokens in a text.")] = (32, 128),
    split: Annotated[
        Literal["train", "validation", "test"] | None, typer.Option(help="Draw only from this part of the authors.")
    ] = None,
    encoder: Annotated[str, typer.Option(help="What embeds the authors. The paper uses `luar`.")] = "encoder",
    tokenizer: Annotated[
        str, typer.Option(help="What counts the tokens. The default counts as roberta-large does.")
    ] = "distilbert/distilroberta-base",
    seed: Annotated[int, typer.Option(min=0)] = 0,
    device: Device = None,
) -> None:
    """Cluster authors by style, and keep a few texts each of a sample from every cluster."""
    import numpy as np

    from lusr_core.models.torch.pretrained import load_tokenizer
    from lusr_core.records.metrics import unit_rows
    from lusr_core.storage import OutputFile

    from ..baselines.embedders import load_embedder
    from ..data.author_sampling import cluster_authors, eligible_authors, stratified_sample
    from ..data.authors import read_authors

    output = OutputFile(out, rb'\{"id": ', opening_is_proof=False)
    output.check()
    counter = load_tokenizer(tokenizer)
    rows = with_progress(read_authors(corpus, split), "Reading")
    eligible = list(
        eligible_authors(rows, lambda text: len(counter.tokenize(text, verbose=False)), texts, tokens, seed).values()
    )
    embedder = load_embedder(encoder, device)
    vectors = [embedder.encode([row.text for row in own]).mean(axis=0) for own in with_progress(eligible, "Embedding")]
    clusters = cluster_authors(unit_rows(np.stack(vectors)), seed)
    chosen = stratified_sample(clusters, authors, seed)
    with output.writing() as new, new.open("w", encoding="utf-8") as file:
        for index in chosen:
            for number, row in enumerate(eligible[index], start=1):
                fields = {"id": f"{row.author}-{number}", **row.model_dump(), "cluster": clusters[index]}
                file.write(json.dumps(fields) + "\n")
    warn(f"Kept {len(chosen):,} of {len(eligible):,} eligible authors, from {len(set(clusters)):,} clusters, in {out}.")
