"""The record of one protocol: several models' figures on the same texts."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from ..errors import InputError
from ..storage import StoredModel
from .metrics import Estimate

Figures = dict[str, dict[str, Estimate]]
"""By table, then by column."""


class BenchmarkEntry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    model: str
    """As it was given to `--detector`."""
    weights_hash: str | None = None
    figures: Figures


class Benchmark(StoredModel):
    FORMAT = "lusr-benchmark"

    protocol: str
    corpus: str
    description: str
    entries: list[BenchmarkEntry] = Field(default_factory=list)

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(table for entry in self.entries for table in entry.figures))

    def resumed(self, path: Path) -> Self:
        """The record in the file, which must be of the same trial, or else this one."""
        if not path.exists():
            return self
        earlier = self.load(path)
        if earlier.model_copy(update={"entries": []}) != self:
            raise InputError(f"{path} holds figures for other texts or settings. Choose another --out.")
        return earlier

    def with_entry(self, entry: BenchmarkEntry) -> Self:
        by_name = {each.name: each for each in [*self.entries, entry]}
        return self.model_copy(update={"entries": list(by_name.values())})
