"""The files of a sentence tagger, which can be found and read without torch."""

from pathlib import Path

from pydantic import PositiveInt

from ..errors import WeightsError
from ..models.stored_encoder import encoder_files
from ..storage import StoredModel
from .evidence_head import EVIDENCE_CONFIG_FILE, EVIDENCE_FILE

TAGGER_CONFIG_FILE = "tagger.json"
TAGGER_FILE = "tagger.safetensors"
# A longer window is read in pieces. Training sees no rows much past this length.
MOST_TOKENS = 176


class TaggerConfig(StoredModel):
    FORMAT = "lusr-sentence-tagger"
    ERROR = WeightsError

    backbone: str
    """Its tokenizer and its embedding layer are used as they are."""
    embeddings_hash: str
    layers: PositiveInt

    def check_embeddings(self, found: str, folder: Path) -> None:
        if found != self.embeddings_hash:
            raise WeightsError(f"The copy of {self.backbone} is not the one that {folder} was trained on.")


def holds_shared_encoder(folder: Path) -> bool:
    return (folder / EVIDENCE_CONFIG_FILE).is_file()


def tagger_files(folder: Path) -> list[Path]:
    """Of either kind of tagger. The first changes with any weight."""
    if holds_shared_encoder(folder):
        return [folder / EVIDENCE_CONFIG_FILE, *encoder_files(folder, [EVIDENCE_FILE])]
    return [folder / TAGGER_FILE, folder / TAGGER_CONFIG_FILE]
