"""The files of a sentence tagger, which can be found and read without torch."""

from pydantic import PositiveInt

from ..errors import WeightsError
from ..storage import StoredModel

TAGGER_CONFIG_FILE = "tagger.json"
TAGGER_FILE = "tagger.safetensors"
TAGGER_OUTPUT = "evidence"


class TaggerConfig(StoredModel):
    FORMAT = "lusr-sentence-tagger"
    ERROR = WeightsError

    backbone: str
    """Its tokenizer and its embedding layer are used as they are."""
    embeddings_hash: str
    layers: PositiveInt
