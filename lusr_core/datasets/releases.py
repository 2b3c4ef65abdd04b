"""Read M4, MAGE and RAID as they are published, into the fields of a labelled corpus. Each is told by its columns."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from .rows import corpus_files, json_lines

Fields = dict[str, Any]

_LONGEST_CELL = 10_000_000
# In order of preference: the BLOOMZ files' `machine_text` starts with the prompt.
_M4_MACHINE = ("machine_abstract", "machine_answer", "bloom_reviews", "machine_text")
_M4_HUMAN = ("human_text", "human_reviews", "abstract", "text")
_M4_ENGLISH = ("arxiv", "peerread", "reddit", "wikihow", "wikipedia")
_MAGE_ORIGIN = re.compile(
    r"(?P<domain>sci_gen|[^_]+)_(?:machine_(?:continuation|topical|specified)_)?(?P<generator>.+?)(?P<attack>_para)?"
)
_RAID_VARIANTS = {"none": "original", "paraphrase": "paraphrased"}


def labelled_fields(path: Path) -> Iterator[tuple[Path, int, Fields]]:
    """Each text's file, line and fields."""
    seen: set[str] = set()
    for file in corpus_files(path, or_else=(".csv",)):
        if file.suffix == ".csv":
            yield from ((file, number, fields) for number, fields in _table(file))
        else:
            for number, line in json_lines(file):
                is_m4 = "label" not in line and line.keys() & _M4_MACHINE
                yield from ((file, number, fields) for fields in (_m4(line, file, seen) if is_m4 else [line]))


def _m4(line: Fields, file: Path, seen: set[str]) -> Iterator[Fields]:
    """Files are named DOMAIN_GENERATOR, and a domain's files repeat its human texts. Only English is kept."""
    domain, _, generator = file.name.partition(".")[0].lower().removeprefix("test_").partition("_")
    if domain not in _M4_ENGLISH:
        return
    shared = {"source": "m4", "domain": domain, "group": line.get("source_ID", line.get("source_id"))}
    for text in _m4_texts(line, _M4_HUMAN):
        if text not in seen:
            seen.add(text)
            yield shared | {"text": text, "label": "human"}
    for text in _m4_texts(line, _M4_MACHINE):
        yield shared | {"text": text, "label": "machine", "generator": generator}


def _m4_texts(line: Fields, names: tuple[str, ...]) -> list[str]:
    """PeerRead's fields are lists of reviews."""
    value = next((line[name] for name in names if name in line), None)
    return [text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str) and text.strip()]


def _table(file: Path) -> Iterator[tuple[int, Fields]]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    try:
        with file.open(encoding="utf-8-sig", newline="") as lines:
            table = csv.DictReader(lines)
            columns = set(table.fieldnames or ())
            if not (columns >= {"generation", "model"} or columns >= {"text", "label"}):
                raise InputError(f"{file} has neither `text` and `label` columns, nor RAID's `generation` and `model`.")
            for row in table:
                yield table.line_num, _raid(row) if "generation" in columns else _mage(row, file)
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"Cannot read {file} as UTF-8 CSV: {error}.") from error


def _mage(row: Fields, file: Path) -> Fields:
    """MAGE's label 1 is human. A table with the labels in words is a corpus as it stands."""
    if row["label"] not in ("0", "1"):
        return {name: value for name, value in row.items() if value}
    origin = _MAGE_ORIGIN.fullmatch(row.get("src") or "")
    if not origin:  # most corpora mean the opposite by 1, so the numbers alone are not enough
        raise InputError(f"{file} has labels 0 and 1 without MAGE's `src` column. Write them as human and machine.")
    is_human = row["label"] == "1"
    return {
        "text": row["text"],
        "label": "human" if is_human else "machine",
        "source": "mage",
        "domain": origin["domain"],
        "generator": None if is_human else origin["generator"],
        "variant": "paraphrased" if origin["attack"] else "original",
    }


def _raid(row: Fields) -> Fields:
    is_human, attack = row["model"] == "human", row.get("attack") or "none"
    return {
        "text": row["generation"],
        "label": "human" if is_human else "machine",
        "source": "raid",
        "domain": row.get("domain"),
        "generator": None if is_human else row["model"],
        "variant": _RAID_VARIANTS.get(attack, attack),
        "group": row.get("source_id"),
    }
