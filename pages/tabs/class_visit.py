"""One visitor's class, and how new uploads change it."""

from dataclasses import dataclass, field
from functools import cached_property

from lusr_core.classroom.attachments import with_one_row_for_data
from lusr_core.classroom.check import ClassResults
from lusr_core.classroom.shared_text import joined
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
    is_running: bool = False
    hides_names: bool = False
    filter: str = "All"
    opened: int | None = None
    """The number of the entry that is open."""
    waiting: list[str] = field(default_factory=list)
    """Uploaded tables that must be read again, once their text column is chosen."""
    _views: _Views | None = field(default=None, repr=False)

    @property
    def shown(self) -> ClassResults | None:
        return self.results_as(self.hides_names)

    def results_as(self, hides_names: bool) -> ClassResults | None:
        results, views = self.results, self._views
        if not results or not hides_names:
            return results
        if not views or views.named is not results:
            views = self._views = _Views(results)
        return views.anonymous

    def take(self, new: list[Document]) -> str:
        """Loose files and one student's download join the class. Anything more is a new class. Says if they joined."""
        held = [document for document in self.documents if not document.columns]
        packed = [each for each in with_one_row_for_data([*held, *new])[len(held) :] if _is_packed(each)]
        students = {document.author_id or document.author or document.id for document in packed}
        is_a_table = any(document.columns and not document.author for document in new) and len(new) == 1
        joins = bool(held) and len(students) <= 1 and not is_a_table
        if held and not joins:
            self._forget_nameless_earlier()
        self.documents = within_one_job(with_one_row_for_data(joined(held, new) if joins else new))
        self.results, self.opened, self.filter = None, None, "All"
        if not joins:
            return ""
        added = counted(len(self.documents) - len(held), "submission")
        return f"Added {added} to the class. For another class, press Start a new class first."

    def clear(self) -> None:
        self.documents, self.waiting, self.results, self.opened, self.filter = [], [], None, None, "All"
        self._forget_nameless_earlier()

    def _forget_nameless_earlier(self) -> None:
        """It was the last student's."""
        if not any(document.author for document in self.earlier):
            self.earlier = []


def _is_packed(document: Document) -> bool:
    """Whether it came in a zip or a table. A loose upload's id is its bare file name."""
    return "/" in str(document.id) or document.file not in (None, document.id)
