from pathlib import Path
from typing import Annotated

import typer

from .options import Model, check_out_folder
from .output import warn


def export(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The folder to write.")], model: Model = None
) -> None:
    """Write the style encoder so that `SentenceTransformer(FOLDER)` loads it, with no LUSR code."""
    check_out_folder(out, "modules.json")

    from ..encoder.sentence_export import export_sentence_transformer
    from ..encoder.style_encoder import StyleEncoder

    export_sentence_transformer(StyleEncoder.from_pretrained(model, device="cpu", precision="fp32"), out)
    warn(f"Wrote {out}. Load it with sentence_transformers.SentenceTransformer.")
