"""The files of a DeepSVDD head, which can be found and read without torch."""

from pathlib import Path
from typing import Self

from pydantic import PositiveInt

from ..errors import WeightsError
from ..storage import StoredModel

HEAD_CONFIG_FILE = "head.json"
HEAD_FILE = "head.safetensors"


class HeadConfig(StoredModel):
    FORMAT = "lusr-deepsvdd-head"
    ERROR = WeightsError

    encoder_hash: str
    projection: PositiveInt | None

    @classmethod
    def for_encoder(cls, folder: Path, encoder_hash: str) -> Self:
        config = cls.load(folder / HEAD_CONFIG_FILE)
        if config.encoder_hash != encoder_hash:
            raise WeightsError(f"The detector head in {folder} was made for another encoder.")
        return config
