"""Labelled corpora: JSON Lines with `text` and `label`, gzipped or not."""

import gzip
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from ..errors import InputError
from ..storage import describe_invalid

_SUFFIXES = (".jsonl", ".jsonl.gz")


class LabelledText(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    label: Literal["human", "machine"]
    source: str = ""
    domain: str | None = None
    generator: str | None = None
    variant: str = "original"
    human_prefix_chars: int | None = None

    @property
    def is_polished(self) -> bool:
        return self.variant.startswith("polished")

    @property
    def own_text(self) -> str:
        """The text without the human opening that a model was asked to continue."""
        return self.text[self.human_prefix_chars or 0 :] if self.label == "machine" else self.text


def read_corpus(paths: Iterable[Path]) -> list[LabelledText]:
    """Every row of the files and folders. A bad row is an error: a figure must not rest on part of a corpus."""
    return [row for path in paths for file in _corpus_files(path) for row in _rows(file)]


def sample_corpus(rows: list[LabelledText], limit: int | None, seed: int = 0) -> list[LabelledText]:
    """At most `limit` rows of each label in each source. A source's draw does not depend on the others."""
    cells: dict[tuple[str, str], list[LabelledText]] = defaultdict(list)
    for row in rows:
        cells[row.source, row.label].append(row)
    return [
        row
        for key, cell in cells.items()
        for row in (random.Random(f"{seed}{key}").sample(cell, limit) if limit and len(cell) > limit else cell)
    ]


def _corpus_files(path: Path) -> list[Path]:
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.name.endswith(_SUFFIXES))
    else:
        files = [file for file in (path, *(Path(f"{path}{suffix}") for suffix in _SUFFIXES)) if file.is_file()][:1]
    if not files:
        raise InputError(f"There is no corpus at {path}: expected a .jsonl or .jsonl.gz file, or a folder of them.")
    return files


def _rows(file: Path) -> Iterator[LabelledText]:
    opener = gzip.open if file.suffix == ".gz" else open
    try:
        with opener(file, "rt", encoding="utf-8-sig", newline="\n") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.strip():
                    continue
                try:
                    row = LabelledText.model_validate_json(line)
                except ValidationError as error:
                    raise InputError(f"{file}, line {number}: {describe_invalid(error)}.") from error
                yield row if row.source else row.model_copy(update={"source": file.name.partition(".")[0]})
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {file} as UTF-8 JSON Lines: {error}.") from error
