"""PAN's multi-author corpora, in JSON Lines or in their published folders."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from ..errors import InputError
from ..text.sentences import read_lines
from .rows import Identifier, Row, grouped, read_rows, validated

LEVELS = ("easy", "medium", "hard")

_PROBLEM = re.compile(r"problem-(\d+)\.txt")
_BOILERPLATE_DOCUMENTS = 5


class PanDocument(Row):
    """Its `source` is its level."""

    id: Identifier = None
    text: str
    changes: list[Literal[0, 1]]

    @property
    def sentences(self) -> list[str]:
        text, spans = read_lines(self.text)
        return [text[start:end] for start, end in spans]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(pairwise(self.sentences))

    @model_validator(mode="after")
    def _one_label_a_gap(self) -> Self:
        if len(self.pairs) != len(self.changes):
            raise ValueError(f"{len(self.sentences)} lines need {len(self.pairs)} changes, not {len(self.changes)}")
        return self


def problem_files(folder: Path) -> list[Path]:
    """The `problem-N.txt` files in and below a folder, by folder and then by number."""
    found = [(file.parent, match) for file in folder.rglob("problem-*.txt") if (match := _PROBLEM.fullmatch(file.name))]
    return [parent / match[0] for parent, match in sorted(found, key=lambda pair: (pair[0], int(pair[1][1])))]


def read_pan(paths: Iterable[Path]) -> list[PanDocument]:
    documents = []
    for path in paths:
        files = problem_files(path) if path.is_dir() else []
        documents += [_read_problem(file) for file in files] or read_rows([path], PanDocument)
    return documents


def _read_problem(file: Path) -> PanDocument:
    truth = file.with_name(f"truth-{file.stem}.json")
    try:
        text = file.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8: {error}.") from error
    level = next((part for part in reversed(file.resolve().parts) if part in LEVELS), file.resolve().parent.name)
    return validated(
        PanDocument, {"id": file.stem, "text": text, "changes": read_changes(truth), "source": level}, truth, 1
    )


def read_changes(path: Path) -> list[int]:
    """From a truth file or a solution file."""
    try:
        changes = json.loads(path.read_bytes())["changes"]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f'{path} must hold a JSON object with "changes".') from error
    if not isinstance(changes, list) or any(change not in (0, 1) for change in changes):
        raise InputError(f'The "changes" of {path} must be a list of 0 and 1.')
    return changes


def by_level(documents: Iterable[PanDocument]) -> dict[str, list[PanDocument]]:
    levels = grouped((document for document in documents if document.changes), lambda document: document.source)
    if not levels:
        raise InputError("The corpus has no document of two or more sentences.")
    return {level: levels[level] for level in dict.fromkeys([*LEVELS, *levels]) if level in levels}


def first_drawn(documents: Sequence[PanDocument], limit: int | None) -> list[PanDocument]:
    """A seeded subset, which a higher limit only adds to."""
    return list(documents) if limit is None else random.Random(0).sample(documents, len(documents))[:limit]


def boilerplate(documents: Iterable[PanDocument]) -> set[str]:
    """Lines that recur in several documents. In PAN's corpora they are nearly all the moderators' notices."""
    counts = Counter(line for document in documents for line in set(document.sentences))
    return {line for line, count in counts.items() if count >= _BOILERPLATE_DOCUMENTS}
