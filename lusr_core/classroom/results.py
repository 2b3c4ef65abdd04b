"""The rows of a class's results."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..detect.results import Detection
from ..documents.document import Document
from ..examination import Examination
from ..overlap.results import Overlap

if TYPE_CHECKING:
    from ..writers.baseline import Comparison

_COPIED_SHARE = 0.5


@dataclass(frozen=True)
class Entry:
    """One submission's examination, with its place in the class."""

    number: int
    """From 1, in the order of `student`, so that it says nothing of the names either."""
    student: int
    """Entries share it only where the download's own ids say that one student sent them."""
    name: str
    file: str
    examination: Examination = field(repr=False)
    position: int = 0
    """Its place among the submissions, which a shared passage's `index` refers to."""

    @property
    def author(self) -> str | None:
        """`name`, unless that is only the file's."""
        return self.name if self.name != self.file else None

    @property
    def labelled(self) -> Examination:
        """For display: `examination`, with the row's `file` and `author` on its verdict."""
        return replace(self.examination, detection=replace(self.result, id=self.file, author=self.author))

    @property
    def document(self) -> Document:
        """The submission as it was read."""
        return self.examination.document.document

    @property
    def result(self) -> Detection:
        """Its verdict."""
        assert self.examination.detection
        return self.examination.detection

    @property
    def baseline(self) -> "Comparison | None":
        """With the student's earlier work, once the whole class has been compared."""
        return self.examination.baseline

    @property
    def overlap(self) -> Overlap | None:
        """With the rest of the class and its earlier work, once every submission has been scored."""
        return self.examination.overlap

    @property
    def copied(self) -> bool:
        """Whether most of its words are in the passages of `overlap`."""
        return bool(self.overlap and (self.overlap.score or 0) > _COPIED_SHARE)


@dataclass(frozen=True)
class RepeatedPassage:
    """Text that several students share, which was left out of their scores."""

    result: Detection
    """Of the passage alone. It counts against no one."""
    students: frozenset[int]
