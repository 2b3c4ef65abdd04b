from pathlib import Path
from typing import Annotated

import typer

from .options import Model
from .output import warn


def export(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The folder to write.")], model: Model = None
) -> None:
    """Write the style encoder so that `SentenceTransformer(FOLDER)` loads it, with no LUSR code."""
    from ..models.torch.sentence_export import export_folder, export_sentence_transformer
    from ..models.torch.style_encoder import StyleEncoder

    output = export_folder(out)
    output.check()
    encoder = StyleEncoder.from_pretrained(model, device="cpu", precision="fp32")
    with output.writing() as new:
        export_sentence_transformer(encoder, new)
    warn(f"Wrote {out}. Load it with sentence_transformers.SentenceTransformer.")
