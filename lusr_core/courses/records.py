"""What a course holds."""

import datetime
import json
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypeVar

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

    def examination(self) -> Examination:
        """As the latest check found it."""
        latest = self.checks[0]
        return Examination(
            PreparedDocument(self.document),
            latest.detection,
            baseline=latest.baseline,
            overlap=latest.overlap,
            calibration=latest.calibration,
            baseline_calibration=latest.baseline_calibration,
        )


_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Document, Findings)}


def to_json(record: Document | Findings) -> str:
    """A table's other columns are not kept: they can hold marks or anything else."""
    kept = replace(record, fields={}) if isinstance(record, Document) else record
    return json.dumps(_ADAPTERS[type(kept)].dump_python(kept), default=str)


def from_json(kind: type[Record], stored: str) -> Record:
    return _ADAPTERS[kind].validate_python(json.loads(stored))
