from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson, Device, Inputs, Model, TextColumn
from .output import print_json, print_table, warn, with_progress


def embed(
    inputs: Inputs,
    out: Annotated[Path, typer.Option(help="The .npy file to write: one row a document, NaN if it has no text.")],
    as_json: AsJson = False,
    text_column: TextColumn = None,
    model: Model = None,
    device: Device = None,
) -> None:
    """Write one style vector a document, as `match` compares them."""
    import numpy as np

    from ..documents import read_documents
    from ..encoder.style_encoder import StyleEncoder
    from ..text.normalise import normalise
    from ..text.screening import EMPTY

    out.parent.mkdir(parents=True, exist_ok=True)
    encoder = StyleEncoder.from_pretrained(model, device=device)
    rows, vectors = [], []
    for index, document in enumerate(with_progress(read_documents(inputs, text_column=text_column), "Embedding")):
        reason = document.reason or (None if normalise(document.text) else EMPTY)
        vectors.append(np.full(encoder.dimensions, np.nan) if reason else encoder.encode(document.text))
        rows.append({"id": document.id, "author": document.author, "reason": reason, "row": index})
        if as_json:
            print_json(rows[-1])
    with out.open("wb") as file:
        np.save(file, np.array(vectors, dtype=np.float32))
    if not as_json:
        print_table([{"Row": row["row"], "Document": row["id"], "Not embedded because": row["reason"]} for row in rows])
    warn(f"Wrote {len(vectors)} x {encoder.dimensions} values to {out}")
