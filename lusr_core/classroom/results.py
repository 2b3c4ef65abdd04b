"""The rows of a class's results."""

from dataclasses import dataclass, field

from ..detect.results import Detection
from ..documents.document import Document
from ..overlap.results import Overlap
from ..writers.baseline import Comparison


@dataclass(frozen=True)
class Entry:
    """One submission's row."""

    number: int
    """From 1, in the order of `student`, so that it says nothing of the names either."""
    student: int
    """Entries share it only where the download's own ids say that one student sent them."""
    name: str
    file: str
    document: Document = field(repr=False)
    result: Detection
    copied: bool = False
    """Most of its words are in the passages of `overlap`."""
    baseline: Comparison | None = None
    """With the student's earlier work, once the whole class has been compared."""
    overlap: Overlap | None = None
    """With the rest of the class and its earlier work, once every submission has been scored."""
    position: int = 0
    """Its place among the submissions, which a shared passage's `index` refers to."""

    @property
    def author(self) -> str | None:
        """`name`, unless that is only the file's."""
        return self.name if self.name != self.file else None


@dataclass(frozen=True)
class RepeatedPassage:
    """Text that several students share, which was left out of their scores."""

    result: Detection
    """Of the passage alone. It counts against no one."""
    students: frozenset[int]
