"""Validated rows from JSON Lines files, gzipped or not, and from folders of them."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from ..errors import InputError
from ..storage import describe_invalid

_SUFFIXES = (".jsonl", ".jsonl.gz")

Identifier = Annotated[str | None, BeforeValidator(lambda value: None if value is None else str(value))]


class Row(BaseModel):
    model_config = ConfigDict(frozen=True)

    source: str = ""
    """The file's name, where the row gives none."""


SomeRow = TypeVar("SomeRow", bound=Row)


def read_rows(paths: Iterable[Path], kind: type[SomeRow]) -> list[SomeRow]:
    return [
        validated(kind, fields, file, number)
        for path in paths
        for file in corpus_files(path)
        for number, fields in json_lines(file)
    ]


def validated(kind: type[SomeRow], fields: dict[str, Any], file: Path, number: int) -> SomeRow:
    try:
        return kind.model_validate(fields | {"source": fields.get("source") or file.name.partition(".")[0]})
    except ValidationError as error:
        raise InputError(f"{file}, line {number}: {describe_invalid(error)}.") from error


def corpus_files(path: Path, or_else: tuple[str, ...] = ()) -> list[Path]:
    """The JSON Lines at a path, whose suffix may be left off. Only where there are none are `or_else` files taken."""
    if files := _files(path, _SUFFIXES) or _files(path, or_else):
        return files
    kinds = " or ".join(_SUFFIXES + or_else)
    raise InputError(f"There is no corpus at {path}: expected a {kinds} file, or a folder of them.")


def _files(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    if path.is_dir():
        return sorted(file for file in path.rglob("*") if file.name.endswith(suffixes))
    return [file for file in (path, *(Path(f"{path}{suffix}") for suffix in suffixes)) if file.is_file()][:1]


def first_line(file: Path) -> dict[str, Any]:
    return next((fields for _, fields in json_lines(file)), {})


def json_lines(file: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object."""
    opener = gzip.open if file.suffix == ".gz" else open
    try:
        with opener(file, "rt", encoding="utf-8-sig", newline="\n") as lines:
            for number, line in enumerate(lines, start=1):
                if line.strip():
                    yield number, _parse(line, f"{file}, line {number}")
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {file} as UTF-8 JSON Lines: {error}.") from error


def _parse(line: str, place: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: Invalid JSON: {error}.") from error
    if not isinstance(fields, dict):
        raise InputError(f"{place}: the line must be a JSON object.")
    return fields


Item = TypeVar("Item")

Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
