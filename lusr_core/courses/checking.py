"""A check of a class against a course. Its results carry what they were made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..classroom.check import ClassCheck, ClassResults
from ..detect.calibration import Calibration
from ..detect.results import Detection
from ..documents.document import Document
from ..examine import Examiner
from .filing import Filing
from .kept_work import KeptWork, Readings


@dataclass(frozen=True, kw_only=True)
class CourseResults(ClassResults):
    """Those of a whole assignment: the documents that were given, and then the ones that it holds already."""

    filing: Filing = field(repr=False)
    """What keeping would add, and the course as it was."""
    readings: Readings = field(repr=False)
    has_ended: bool

    def without_names(self) -> ClassResults:
        return ClassResults(**_class_fields(self)).without_names()

    def of_given(self) -> ClassResults:
        """Without the kept submissions, which then show only as the other side of a shared passage."""
        count = len(self.filing.given)
        entries = self.entries[:count]
        students = {entry.student for entry in entries}
        repeated = [replace(each, students=each.students & students) for each in self.repeated]
        narrowed: dict[str, Any] = {
            "entries": entries,
            "submissions": count,
            "repeated": tuple(each for each in repeated if each.students),
        }
        return ClassResults(**_class_fields(self) | narrowed)


class CourseCheck(ClassCheck):
    """As `Course.check` describes. `stored` holds what earlier checks have read."""

    def __init__(
        self,
        examiner: Examiner,
        filing: Filing,
        stored: Readings | None = None,
        *,
        earlier: Sequence[Document] = (),
        calibration: Calibration | None = None,
        **options: Any,
    ) -> None:
        kept = filing.holdings.assignment(filing.assignment)
        options = (kept.options if kept else {}) | {name: value for name, value in options.items() if value is not None}
        options = {"assignment": filing.assignment or None} | options | {"prompt": options.get("prompt") or None}
        self._filing, self._has_ended = filing, False
        self._policy = kept.allows_polishing if kept else None
        self._course_mask = filing.holdings.mask([*(each.document for each in filing.added), *earlier])
        self._work: KeptWork | None = None
        if earlier or filing.holdings.before(filing.assignment):
            self._work = KeptWork(examiner.writer_baseline, filing, options, stored or {}, earlier)
        super().__init__(examiner.judging_by(calibration), filing.labelled(filing.whole), earlier=self._work, **options)

    @property
    def results(self) -> CourseResults:
        found: dict[str, Any] = _class_fields(super().results) | {"mask": self._course_mask}
        readings = self._work.readings if self._work else {}
        results = CourseResults(**found, filing=self._filing, readings=readings, has_ended=self._has_ended)
        return results.with_policy(self._policy)

    def run(self) -> Iterator[Detection]:
        self._has_ended = False
        yield from super().run()
        self._has_ended = True


def _class_fields(results: ClassResults) -> dict[str, Any]:
    return {each.name: getattr(results, each.name) for each in fields(ClassResults)}
