"""One visitor's class, and how new uploads change it."""

from dataclasses import dataclass, field
from functools import cached_property

from lusr_core.classroom.attachments import with_one_row_for_data
from lusr_core.classroom.check import ClassResults
from lusr_core.classroom.shared_text import joined
from lusr_core.courses.checking import CourseResults
from lusr_core.documents import Document
from lusr_core.text.warnings import counted

from ..widgets.inputs import within_one_job


@dataclass(frozen=True)
class _Views:
    named: ClassResults

    @cached_property
    def anonymous(self) -> ClassResults:
        return self.named.without_names()


@dataclass
class Visit:
    """It is changed in place, so that a running check follows the filter and hidden names."""

    documents: list[Document] = field(default_factory=list)
    earlier: list[Document] = field(default_factory=list)
    results: ClassResults | None = None
    """Of `documents` alone."""
    for_keeping: CourseResults | None = None
    """The same check, if it was against a course and has ended."""
    is_asking: bool = False
    """Whether Keep has said what it would add."""
    is_kept: bool = False
    is_busy: bool = False
    is_running: bool = False
    """Whether it is scoring. It is busy while it reads, too."""
    hides_names: bool | None = None
    """None until the page has said, as after a restart of the server."""
    allows_polishing: bool | None = None
    filter: str = "All"
    opened: int | None = None
    """The number of the entry that is open."""
    waiting: list[str] = field(default_factory=list)
    """Uploaded tables that must be read again, once their text column is chosen."""
    _views: _Views | None = field(default=None, repr=False)

    @property
    def shown(self) -> ClassResults | None:
        return self.results_as(bool(self.hides_names))

    def results_as(self, hides_names: bool) -> ClassResults | None:
        results, views = self.results, self._views
        if not results or not hides_names:
            return results
        if not views or views.named is not results:
            views = self._views = _Views(results)
        return views.anonymous

    def take(self, new: list[Document]) -> str:
        """Loose files and one student's download join the class. Says if they joined.

        Anything more is a new class, and so is anything at all once the class has been kept.
        """
        held = [document for document in self.documents if not document.columns]
        packed = [each for each in with_one_row_for_data([*held, *new])[len(held) :] if _is_packed(each)]
        students = {document.author_id or document.author or document.id for document in packed}
        is_a_table = any(document.columns and not document.author for document in new) and len(new) == 1
        joins = bool(held) and not self.is_kept and len(students) <= 1 and not is_a_table
        if held and not joins:
            self._forget_nameless_earlier()
        self.documents = within_one_job(with_one_row_for_data(joined(held, new) if joins else new))
        self._forget_results()
        if not joins:
            return ""
        added = counted(len(self.documents) - len(held), "submission")
        return f"Added {added} to the class. For another class, press Start a new class first."

    def clear(self) -> None:
        self.documents, self.waiting = [], []
        self._forget_results()
        self._forget_nameless_earlier()

    def hold(self, results: ClassResults) -> None:
        of_a_course = results if isinstance(results, CourseResults) else None
        self.results = (of_a_course.of_given() if of_a_course else results).with_policy(self.allows_polishing)
        self.for_keeping, self.is_asking = of_a_course if of_a_course and of_a_course.has_ended else None, False

    def follow(self, allows_polishing: bool | None) -> None:
        self.allows_polishing = allows_polishing
        self.results = self.results and self.results.with_policy(allows_polishing)

    def _forget_results(self) -> None:
        self.results, self.for_keeping, self.opened, self.filter = None, None, None, "All"
        self.is_asking = self.is_kept = False

    def _forget_nameless_earlier(self) -> None:
        """It was the last student's."""
        if not any(document.author for document in self.earlier):
            self.earlier = []


def _is_packed(document: Document) -> bool:
    """Whether it came in a zip or a table. A loose upload's id is its bare file name."""
    return "/" in str(document.id) or document.file not in (None, document.id)
