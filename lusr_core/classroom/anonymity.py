"""Results without anything that says who wrote what. Every string is masked, so a new field is hidden by default."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum
from numbers import Number
from typing import Any, TypeVar, cast

from ..detect.calibration_summary import CalibrationSummary
from ..documents.document import Document
from ..documents.facts import FileFacts
from ..overlap.results import SharedText
from ..prepared import PreparedDocument
from ..results import Result
from ..writers.baseline import Comparison
from ..writers.calibration import WriterCalibration
from .masking import NameMask
from .results import Entry

Record = TypeVar("Record")

_NAMELESS = (type(None), Number, Enum, range, datetime.date, CalibrationSummary, WriterCalibration)
_HASH_OR_TIME = re.compile(r"(?=.*\d)[0-9a-f]{12,}|\d{4}-\d\d-\d\d[T\d:.+Z-]*")


@dataclass(frozen=True)
class Label:
    """What stands for a submission's student and its file."""

    name: str | None
    file: str


ANOTHER_TEXT = Label(None, "Another text")


def masked(record: Record, mask: NameMask) -> Record:
    """A copy of any record, with the names masked in each of its strings."""
    return cast(Record, _rewritten(record, mask, lambda part: {}))


def anonymous(
    record: Record, mask: NameMask, own: Label, other: Callable[[SharedText], Label] = lambda match: ANOTHER_TEXT
) -> Record:
    """One submission's record, such as an `Examination`, masked and under labels. `other` labels a text it shares."""

    def labels(part: object) -> dict[str, Any]:
        match part:
            case Entry():
                return {"name": own.name, "file": own.file}
            case Document():
                return {"id": own.file, "author": own.name, "author_id": None, "file": None, "fields": {}}
            case Result():
                return {"id": own.file, "author": own.name}
            case SharedText():
                return {"id": other(part).file, "author": other(part).name}
            case FileFacts():
                return {"author": None, "last_editor": None}
            case Comparison():
                return {"known": tuple(f"Text {n + 1}" for n in range(len(part.known)))}
        return {}

    return cast(Record, _rewritten(record, mask, labels))


def anonymous_entries(entries: Sequence[Entry], mask: NameMask) -> tuple[Entry, ...]:
    """The order goes too, which is the roster's."""
    ordered = sorted(entries, key=lambda entry: entry.student)
    files: Counter[int] = Counter()
    labels = {}
    for entry in ordered:
        files[entry.student] += 1
        labels[entry.position] = Label(f"Student {entry.student}", f"File {files[entry.student]}")
    earlier = Label(None, "A text of an earlier assignment")
    return tuple(
        anonymous(entry, mask, labels[entry.position], lambda match: labels.get(match.index, earlier))
        for entry in ordered
    )


def _rewritten(value: Any, mask: NameMask, labels: Callable[[object], dict[str, Any]], whole: str = "") -> Any:
    """`whole` is the masked text that excerpts within `value` are cut from, since one can end inside a name."""

    def rewritten(part: Any) -> Any:
        return _rewritten(part, mask, labels, whole)

    if isinstance(value, _NAMELESS):
        return value
    if isinstance(value, str):
        return value if _HASH_OR_TIME.fullmatch(value) else mask.text(value)
    if isinstance(value, tuple | list | frozenset):
        return type(value)(map(rewritten, value))
    if isinstance(value, Mapping):
        return {rewritten(key): rewritten(part) for key, part in value.items()}
    if isinstance(value, PreparedDocument):
        return PreparedDocument(rewritten(value.document), rewritten(value.prompt), value.repeated)
    if not is_dataclass(value) or isinstance(value, type):
        raise TypeError(f"Names cannot be hidden in a {type(value).__name__}.")
    parts, given = {each.name: getattr(value, each.name) for each in fields(value) if each.init}, labels(value)
    if isinstance(value, Result):
        whole = mask.text(value.text)
    elif whole and {"start", "end", "text"} <= parts.keys():
        given["text"] = whole[parts["start"] : parts["end"]]
    return replace(value, **given, **{name: rewritten(part) for name, part in parts.items() if name not in given})
