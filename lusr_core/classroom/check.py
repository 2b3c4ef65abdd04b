"""A whole class: each submission scored without the text that the class shares."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import Any, Self

from ..detect.calibration import Calibration
from ..detect.calibration_summary import CalibrationSummary
from ..detect.detector import ZeroShotDetector
from ..detect.results import Detection
from ..documents import limits
from ..documents.document import Document
from ..documents.roster import with_classroom_names
from ..documents.row_names import named
from ..documents.writers import writer_keys
from ..errors import InputError
from ..overlap.results import Overlap, SharedText
from ..overlap.search import find_overlaps
from ..pipeline import examined
from ..prepared import prepare
from ..progress import each_within, part, steps
from ..text.own_words import Borrowed
from ..writers.calibration import WriterCalibration
from .anonymity import anonymous_entries, masked
from .attachments import with_one_row_for_data
from .earlier_work import EarlierWork
from .masking import NameMask
from .results import Entry, RepeatedPassage
from .shared_text import class_repetition, distinct_passages, student_numbers

# Of the time, where there is earlier work to compare with.
_SCORING_SHARE = 0.4


@dataclass(frozen=True)
class ClassResults:
    """What a `ClassCheck` has found: one entry a submission, and the text that repeats."""

    entries: tuple[Entry, ...]
    submissions: int
    """More than the entries until the check is finished."""
    repeated: tuple[RepeatedPassage, ...]
    calibration: Calibration = field(repr=False)
    false_alarm_rate: float
    date: datetime.date
    writer_calibration: WriterCalibration | None = field(default=None, repr=False)
    """If the entries were compared with earlier work."""
    assignment: str | None = None
    prompt: str | None = field(default=None, repr=False)
    leave_out_repeated: bool = True
    allows_polishing: bool | None = None
    """None where the teacher has not said. `with_policy` sets it."""
    mask: NameMask = field(kw_only=True, repr=False, compare=False)
    """Knows the names of the whole class, also of those who have no entry yet."""

    @cached_property
    def judged_by(self) -> CalibrationSummary:
        """Names the calibration."""
        return CalibrationSummary.of(self.calibration)

    @property
    def students(self) -> dict[int, list[Entry]]:
        """The entries of each student, by the number in `Entry.student`."""
        found: dict[int, list[Entry]] = {}
        for entry in self.entries:
            found.setdefault(entry.student, []).append(entry)
        return found

    def with_policy(self, allows_polishing: bool | None) -> Self:
        """With the advice and the order of the table for an assignment that `allows_polishing` by a model, or not."""
        policy: dict[str, Any] = {"allows_polishing": allows_polishing}
        entries = (replace(entry, examination=replace(entry.examination, **policy)) for entry in self.entries)
        return replace(self, entries=tuple(entries), **policy)

    def without_names(self) -> "ClassResults":
        """The students numbered, without their files' names, and with their names masked in the texts."""
        ready: dict[str, Any] = {"entries": anonymous_entries(self.entries, self.mask), "mask": NameMask()}
        names = {each.name for each in fields(self)} - {*ready, "calibration"}
        return replace(self, **ready, **{name: masked(getattr(self, name), self.mask) for name in names})


class ClassCheck:
    """Finds what a class shares at once, and scores the submissions as `run` is read.

    Args:
        detector: Judges each submission.
        documents: The submissions.
        false_alarm_rate: The share of human texts that may be flagged. By default, the calibration's own.
        prompt: The assignment's prompt. Words copied from it are left out.
        leave_out_repeated: Whether to leave out text that repeats across the class.
        earlier: The class's earlier work, to compare each student with, and to search for shared passages.
        assignment: Its name, for the reports and the CSV file.
    """

    def __init__(
        self,
        detector: ZeroShotDetector,
        documents: Iterable[Document],
        *,
        false_alarm_rate: float | None = None,
        prompt: str | None = None,
        leave_out_repeated: bool = True,
        earlier: EarlierWork | None = None,
        assignment: str | None = None,
    ) -> None:
        self._assignment, self._leaves_out = assignment, leave_out_repeated
        self._detector, self._prompt, self._earlier = detector, prompt, earlier
        self._calibration = detector.checked_calibration(false_alarm_rate)
        self._rate = self._calibration.rate(false_alarm_rate)
        self._documents = with_classroom_names(with_one_row_for_data(list(islice(documents, limits.MAX_ROWS))))
        if not self._documents:
            raise InputError("There are no submissions to check. Give the class's zip, its files or a table.")
        if len(self._documents) > limits.MAX_FILES:
            raise InputError(f"A class can have at most {limits.MAX_FILES} submissions. Split it.")
        self._whole = prepared = list(prepare(self._documents, prompt))
        self._template = class_repetition(prepared, prompt).template if leave_out_repeated else frozenset()
        self._prepared = list(prepare(prepared, repeated=self._template))
        self._mask = NameMask([*self._documents, *(text.document for text in (earlier.texts if earlier else ()))])
        self._entries: list[Entry] = []
        self._repeated: list[RepeatedPassage] = []

    @property
    def results(self) -> ClassResults:
        """What is ready so far."""
        entries, repeated = tuple(self._entries), tuple(self._repeated)
        today = datetime.date.today()
        writers = entries[0].examination.baseline_calibration if entries else None
        return ClassResults(
            entries,
            len(self._documents),
            repeated,
            self._calibration,
            self._rate,
            today,
            writers,
            self._assignment,
            self._prompt,
            self._leaves_out,
            mask=self._mask,
        )

    def run(self) -> Iterator[Detection]:
        """Yield each submission's result in turn. `results` is complete once they have all been read."""
        self._entries, self._repeated = [], []
        students = student_numbers(self._documents)
        ranked = sorted(range(len(students)), key=students.__getitem__)
        numbers = {index: number for number, index in enumerate(ranked, start=1)}
        labels = _labels(self._documents, students)
        score = partial(self._detector.score_many, false_alarm_rate=self._rate)
        found = examined(self._prepared, {"detection": score}, calibration=CalibrationSummary.of(self._calibration))
        scoring = _SCORING_SHARE if self._earlier else 1
        for index, examination in enumerate(each_within(partial(part, 0, scoring), steps(found, len(students)))):
            self._entries.append(Entry(numbers[index], students[index], *labels[index], examination, index))
            yield self._entries[-1].result
        # Scored too, since a generated passage that many students share would otherwise go unseen.
        passages = distinct_passages([(entry.student, _repeated_spans(entry)) for entry in self._entries])
        with part(scoring, scoring):
            self._repeated = list(map(RepeatedPassage, score(passages), passages.values()))
            self._add({"overlap": overlap} for overlap in self._overlaps())
        if self._earlier:
            with part(scoring, 1):
                compared = self._earlier.compare(self._prepared, self._prompt, self._template)
            self._add({"baseline": own, "baseline_calibration": self._earlier.baseline.calibration} for own in compared)

    def _add(self, findings: Iterable[dict[str, Any]]) -> None:
        """To every entry's examination at once, so that a cancelled check has them for all or for none."""
        pairs = zip(self._entries, findings, strict=True)
        self._entries = [replace(entry, examination=replace(entry.examination, **own)) for entry, own in pairs]

    def _overlaps(self) -> Iterator[Overlap]:
        """Each side of a shared passage gets the labels of its row, or the path of an earlier text."""
        entries, texts = self._entries, self._prepared
        if earlier := self._earlier and self._earlier.texts:
            # An earlier assignment had a template too, which a student may have used again.
            template = class_repetition([*self._whole, *earlier], self._prompt).template
            texts = [*texts, *prepare(earlier, repeated=template | self._template)]
        writers = writer_keys([text.document for text in texts])
        found = find_overlaps(texts, prompt=self._prompt, writers=writers, finds_template=False)

        def labelled(match: SharedText) -> SharedText:
            if match.index >= len(entries):
                return match
            return replace(match, id=entries[match.index].file, author=entries[match.index].author)

        for entry, own in zip(entries, found, strict=False):
            yield replace(own, id=entry.file, author=entry.author, matches=tuple(map(labelled, own.matches)))


def _labels(documents: Sequence[Document], students: Sequence[int]) -> list[tuple[str, str]]:
    """Each one's name and file. Namesakes get their ids, and a file without a student stands for one."""
    paths = [re.split(r"[/\\]", str(named(each).id)) for each in documents]
    folders = zip(*(path[:-1] for path in paths), strict=False)
    common = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    namesakes = Counter(dict(zip(students, (each.author for each in documents), strict=True)).values())
    labels = []
    for document, path in zip(documents, paths, strict=True):
        name = document.author or "/".join(path[common:])
        if document.author_id and namesakes[document.author] > 1:
            name += f" ({document.author_id})"
        labels.append((name, path[-1]))
    return labels


def _repeated_spans(entry: Entry) -> list[str]:
    return [span.text for span in entry.result.left_out if span.reason is Borrowed.REPEATED]
