"""Labelled corpora: JSON Lines with `text` and `label`, gzipped or not, or a published release."""

import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeVar

from .releases import labelled_fields
from .rows import Identifier, Row, validated


class LabelledText(Row):
    text: str
    label: Literal["human", "machine"]
    domain: str | None = None
    generator: str | None = None
    variant: str = "original"
    human_prefix_chars: int | None = None
    author: Identifier = None
    topic: Identifier = None
    group: Identifier = None
    """Shared by a human text and the machine texts made from its prompt."""
    native: bool | str | None = None
    """Whether English is the writer's first language, or which is."""

    @property
    def is_polished(self) -> bool:
        return self.variant.startswith("polished")

    @property
    def is_unedited(self) -> bool:
        """Wholly one writer's or one generator's words."""
        return self.variant in ("original", "few-shot", "evasive-prompt", "rewritten")

    @property
    def is_generated(self) -> bool:
        """A generator's text as it came, with no human text behind it."""
        return self.label == "machine" and self.is_unedited and self.variant != "rewritten"

    @property
    def is_essay(self) -> bool:
        return (self.domain or "").startswith("essay")

    @property
    def own_text(self) -> str:
        """The text without the human opening that a model was asked to continue."""
        return self.text[self.human_prefix_chars or 0 :] if self.label == "machine" else self.text


SomeText = TypeVar("SomeText", bound=LabelledText)


def read_corpus(paths: Iterable[Path]) -> list[LabelledText]:
    """Every row of the files and folders. A bad row is an error: a figure must not rest on part of a corpus."""
    return [
        validated(LabelledText, fields, file, number)
        for path in paths
        for file, number, fields in labelled_fields(path)
    ]


def corpus_name(paths: Iterable[Path]) -> str:
    """For records, which must not hold the paths of the computer that made them."""
    return ", ".join("/".join(path.resolve().parts[-2:]) for path in paths)


def sample_corpus(rows: list[SomeText], limit: int | None, seed: int = 0) -> list[SomeText]:
    """At most `limit` rows of each label in each source. A source's draw does not depend on the others."""
    cells: dict[tuple[str, str], list[SomeText]] = defaultdict(list)
    for row in rows:
        cells[row.source, row.label].append(row)
    return [
        row
        for key, cell in cells.items()
        for row in (random.Random(f"{seed}{key}").sample(cell, limit) if limit and len(cell) > limit else cell)
    ]
