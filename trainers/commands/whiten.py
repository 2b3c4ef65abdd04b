from pathlib import Path
from typing import Annotated

import typer

from lusr_core.cli.options import Device, Limit
from lusr_core.cli.output import share_bar, warn
from lusr_core.errors import InputError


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
        bool, typer.Option("--by-author", help="The corpora name authors. Keep what tells them apart.")
    ] = False,
    generators: Annotated[
        list[Path] | None, typer.Option(help="With --by-author: labelled corpora, whose generators are told apart too.")
    ] = None,
) -> None:
    """Centre and whiten an encoder's style vectors on human text."""
    from lusr_core.datasets.corpus import read_corpus
    from lusr_core.models.hub import locate
    from lusr_core.models.torch.style_encoder import StyleEncoder
    from lusr_core.models.weight_folders import CARD_PARTS, ENCODER_PARTS, REFERENCE_PARTS, weight_folder
    from lusr_core.records.training import WHITENING_RECORD_FILE, copy_training_record
    from lusr_core.report.model_card import write_style_card

    from ..data.authors import read_authors
    from ..data.voices import draw_authors, draw_generators
    from ..methods.style_space import embed_reference, fit_projection, fit_whitening, read_humans

    if generators and not by_author:
        raise InputError("--generators needs --by-author.")
    parts = (*ENCODER_PARTS, *REFERENCE_PARTS, *CARD_PARTS, WHITENING_RECORD_FILE)
    output = weight_folder(out, *parts, marks=[WHITENING_RECORD_FILE])
    output.check()
    reference_rows = read_humans(reference or [], reference_limit or limit)
    labelled = list(draw_generators(read_corpus(generators))) if generators else []
    if generators and not labelled:
        raise InputError("--generators needs a domain with 20 texts by a named generator, and others to compare with.")
    encoder = StyleEncoder.from_pretrained(model, device=device, layers=layer)
    with share_bar("Whitening"):
        if by_author:
            authors = list(draw_authors(read_authors(corpus, "train"), limit))
            record = fit_projection(encoder, authors, labelled, strength)
        else:
            record = fit_whitening(encoder, read_humans(corpus, limit), strength)
    with share_bar("Embedding the reference"):
        humans = embed_reference(encoder, reference_rows) if reference else None
    with output.writing() as new:
        record.save(new / WHITENING_RECORD_FILE)
        encoder.save_pretrained(new)
        if humans:
            humans.save(new)
        copy_training_record(locate(model), new)
        write_style_card(new, encoder.weights_hash)
    warn(f"Saved. Use it with --model {out}")
