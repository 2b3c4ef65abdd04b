"""A named set of known texts, and its file."""

import base64
import binascii
import hashlib
import json
import re
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..storage import StoredModel


class SupportText(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str | int
    text: str


class SupportSet(StoredModel):
    """Known texts under one name, with their vectors. It keeps the texts, so that other weights can embed them."""

    FORMAT = "lusr-support-set"

    name: str = Field(min_length=1)
    weights_hash: str
    texts: list[SupportText] = Field(min_length=1, repr=False)
    packed_vectors: str = Field(repr=False)
    """Base64 of little-endian float32, one row a text."""

    @model_validator(mode="after")
    def _vectors_fit(self) -> "SupportSet":
        try:
            usable = self.vectors.size > 0 and np.isfinite(self.vectors).all()
        except (binascii.Error, ValueError):
            usable = False
        if not usable:
            raise ValueError("the vectors do not fit the texts")
        return self

    @property
    def vectors(self) -> np.ndarray:
        """The style vectors, one row a text."""
        return np.frombuffer(base64.b64decode(self.packed_vectors), dtype="<f4").reshape(len(self.texts), -1)

    @property
    def digest(self) -> str:
        """A hash of the name and the texts. It stays the same when other weights embed them."""
        content = [self.name, [(known.id, known.text) for known in self.texts]]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()

    @property
    def file_name(self) -> str:
        """A safe name. The hash keeps apart two sets whose names differ only in what a file name cannot hold."""
        stem = re.sub(r"[^a-z0-9_-]+", "-", self.name.lower()).strip("-")[:60]
        if stem != self.name:
            stem = f"{stem or 'set'}-{hashlib.sha256(self.name.encode()).hexdigest()[:6]}"
        return f"{stem}.support.json"


def pack_vectors(vectors: np.ndarray) -> str:
    return base64.b64encode(vectors.astype("<f4").tobytes()).decode()


def is_support_file(path: str | Path) -> bool:
    if not Path(path).is_file():
        return False
    with open(path, "rb") as file:
        return re.match(rb'\s*\{\s*"format":\s*"lusr-support-set"', file.read(100)) is not None
