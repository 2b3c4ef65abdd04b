from pathlib import Path
from typing import Annotated

import typer

from .options import Device, Limit, check_out_folder
from .output import share_bar, warn


def whiten(
    corpus: Annotated[list[Path], typer.Argument(help="Labelled corpora. Their human texts are used.")],
    model: Annotated[str, typer.Option(help="Trained weights, or any hub encoder.")],
    out: Annotated[Path, typer.Option(help="The folder for the whitened weights.")],
    strength: Annotated[float, typer.Option(min=0, max=1, help="0 only centres, and 1 whitens.")] = 0.5,
    layer: Annotated[list[int] | None, typer.Option(min=1, help="A layer to pool. Repeat it for their mean.")] = None,
    reference: Annotated[
        list[Path] | None, typer.Option(help="Held-out corpora, whose human texts `match` states its rates among.")
    ] = None,
    limit: Limit = None,
    reference_limit: Annotated[int | None, typer.Option(min=1, help="--limit for the reference alone.")] = None,
    device: Device = None,
    by_author: Annotated[
        bool, typer.Option("--by-author", help="The corpora name authors. Shrink what varies within one's work.")
    ] = False,
) -> None:
    """Centre and whiten an encoder's style vectors on human text."""
    from ..datasets.authors import read_authors
    from ..encoder.hub import locate
    from ..encoder.style_encoder import StyleEncoder
    from ..match.reference_humans import REFERENCE_FILE
    from ..report.model_card import write_style_card
    from ..training.record import WHITENING_RECORD_FILE, copy_training_record
    from ..training.style_space import (
        draw_by_author,
        embed_reference,
        fit_whitening,
        read_humans,
        shrink_within_authors,
    )

    check_out_folder(out, WHITENING_RECORD_FILE)
    reference_rows = read_humans(reference or [], reference_limit or limit)
    encoder = StyleEncoder.from_pretrained(model, device=device, layers=layer)
    with share_bar("Whitening") as on_batch:
        if by_author:
            authors = draw_by_author(read_authors(corpus, "train"), limit)
            record = shrink_within_authors(encoder, authors, strength, on_batch)
        else:
            record = fit_whitening(encoder, read_humans(corpus, limit), strength, on_batch)
    with share_bar("Embedding the reference") as on_batch:
        humans = embed_reference(encoder, reference_rows, on_batch) if reference else None
    record.save(out / WHITENING_RECORD_FILE)
    encoder.save_pretrained(out)
    if humans:
        humans.save(out)
    else:
        (out / REFERENCE_FILE).unlink(missing_ok=True)
    copy_training_record(locate(model), out)
    write_style_card(out, encoder.weights_hash)
    warn(f"Saved. Use it with --model {out}")
