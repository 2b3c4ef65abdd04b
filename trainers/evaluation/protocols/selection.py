"""What a protocol is given, and how it draws its texts."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import first_words


@dataclass(frozen=True)
class Selection:
    corpus: list[Path]
    limit: int | None = None
    words: int | None = None
    trials: int = 1000
    train: list[Path] = field(default_factory=list)
    validation: list[Path] = field(default_factory=list)

    def cut(self, text: str) -> str:
        return first_words(normalise(text), self.words)

    def draw(self, rows: Iterable[LabelledText], key: object, times: int = 1) -> list[LabelledText]:
        """A seeded sample of `times` the limit, each with the text that is to be read, and none empty or repeated."""
        shuffled = list(rows)
        random.Random(str(key)).shuffle(shuffled)
        drawn: dict[str, LabelledText] = {}
        for row in shuffled:
            if self.limit and len(drawn) == times * self.limit:
                break
            if len((text := self.cut(row.own_text)).split()) > 1:
                drawn.setdefault(text, row.model_copy(update={"text": text, "human_prefix_chars": None}))
        return list(drawn.values())

    def describe(self, limit_of: str) -> str:
        subset = f"A seeded subset of at most {self.limit} {limit_of}. " if self.limit else ""
        return subset + (f"The first {self.words} words of each text." if self.words else "Whole texts.")
