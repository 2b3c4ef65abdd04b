"""What a course holds."""

import datetime
import json
import sqlite3
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter

from ..detect.calibration_summary import CalibrationSummary
from ..detect.results import Detection
from ..documents.document import Document
from ..examination import Examination
from ..overlap.results import Overlap
from ..prepared import PreparedDocument
from ..writers.baseline import Comparison
from ..writers.calibration import WriterCalibration

Record = TypeVar("Record")


class Status(StrEnum):
    """Where the teacher stands on a submission. LUSR never sets it."""

    NOT_REVIEWED = "not_reviewed"
    NO_CONCERN = "no_concern"
    IN_CONVERSATION = "in_conversation"
    REFERRED = "referred"
    CLOSED = "closed"


class Decision(NamedTuple):
    status: str
    note: str
    response: str


@dataclass(frozen=True)
class Findings:
    """One check of one submission. It can be shown without the weights that gave it."""

    date: datetime.date
    detection: Detection
    calibration: CalibrationSummary
    baseline: Comparison | None = None
    baseline_calibration: WriterCalibration | None = None
    overlap: Overlap | None = None


@dataclass(frozen=True)
class Assignment:
    id: int
    name: str
    prompt: str
    submissions: int
    leave_out_repeated: bool = True
    false_alarm_rate: float | None = None
    """None where none was kept. Each check is then made at the rate that it is given."""
    allows_polishing: bool | None = None
    """Whether a model may polish the students' own writing. None where the teacher has not said."""

    @property
    def options(self) -> dict[str, Any]:
        """Its prompt and settings, as options of a check."""
        rate = {"false_alarm_rate": self.false_alarm_rate} if self.false_alarm_rate else {}
        return {"prompt": self.prompt, "leave_out_repeated": self.leave_out_repeated} | rate


@dataclass(frozen=True)
class CourseStudent:
    id: int
    name: str
    school_id: str | None


@dataclass(frozen=True)
class Submission:
    id: int
    assignment: str
    student: CourseStudent
    document: Document = field(repr=False)
    attempt: int
    """From 1, among the student's files for this assignment."""
    is_late: bool
    """Marked so by the school's system, or added after the assignment was first kept."""
    status: Status
    note: str
    response: str
    """The student's own account."""
    checks: tuple[Findings, ...]
    """The latest comes first."""
    allows_polishing: bool | None = None
    """Its assignment's policy, as it stands now."""

    @property
    def decision(self) -> Decision:
        return Decision(self.status.value, self.note, self.response)

    def examination(self) -> Examination:
        """As the latest check found it, under the name that its student has now."""
        latest, name = self.checks[0], self.student.name
        author = None if name == latest.detection.id else name
        return Examination(
            PreparedDocument(self.document),
            replace(latest.detection, author=author),
            baseline=latest.baseline,
            overlap=latest.overlap and replace(latest.overlap, author=author),
            calibration=latest.calibration,
            baseline_calibration=latest.baseline_calibration,
            allows_polishing=self.allows_polishing,
        )


_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Document, Findings)}


def to_json(record: Document | Findings) -> str:
    """A table's other columns are not kept: they can hold marks or anything else."""
    kept = replace(record, fields={}) if isinstance(record, Document) else record
    return json.dumps(_ADAPTERS[type(kept)].dump_python(kept), default=str)


def from_json(kind: type[Record], stored: str) -> Record:
    try:
        return _ADAPTERS[kind].validate_python(json.loads(stored))
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("A record cannot be read.") from error


def stored_policy(value: int | None) -> bool | None:
    return None if value is None else bool(value)


def storable(text: str) -> str:
    return text.encode(errors="replace").decode()
