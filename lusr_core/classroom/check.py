"""A whole class: each submission scored without the text that the class shares."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from ..detect.calibration import Calibration
from ..detect.detector import ZeroShotDetector
from ..detect.results import Detection
from ..documents import limits
from ..documents.document import Document
from ..documents.roster import with_classroom_names
from ..errors import InputError
from ..prepared import prepare
from ..text.own_words import Borrowed, Phrase, phrases_of
from ..writers.baseline import Comparison
from ..writers.calibration import WriterCalibration
from .earlier_work import EarlierWork
from .shared_text import class_repetition, student_numbers

_PASSAGES_LISTED = 20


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
    copied: bool
    """Another student has most of the words that were scored."""
    baseline: Comparison | None = None
    """With the student's earlier work, once the whole class has been compared."""


@dataclass(frozen=True)
class RepeatedPassage:
    """Text that several students share, which was left out of their scores."""

    result: Detection
    """Of the passage alone. It counts against no one."""
    students: frozenset[int]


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

    @property
    def students(self) -> dict[int, list[Entry]]:
        """The entries of each student, by the number in `Entry.student`."""
        found: dict[int, list[Entry]] = {}
        for entry in self.entries:
            found.setdefault(entry.student, []).append(entry)
        return found

    def without_names(self) -> "ClassResults":
        """File names go too, and so does the order, which is the roster's. A name inside an essay stays."""
        entries = []
        files: Counter[int] = Counter()
        for entry in sorted(self.entries, key=lambda each: each.student):
            files[entry.student] += 1
            name, file = f"Student {entry.student}", f"File {files[entry.student]}"
            result = replace(entry.result, id=file, author=name)
            baseline = entry.baseline
            if baseline:
                baseline = replace(baseline, known=tuple(f"Text {n + 1}" for n in range(len(baseline.known))))
            entries.append(replace(entry, name=name, file=file, result=result, baseline=baseline))
        return replace(self, entries=tuple(entries))


class ClassCheck:
    """Finds what a class shares at once, and scores the submissions as `run` is read.

    Args:
        detector: Judges each submission.
        documents: The submissions.
        false_alarm_rate: The share of human texts that may be flagged. By default, the calibration's own.
        prompt: The assignment's prompt. Words copied from it are left out.
        leave_out_repeated: Whether to leave out text that repeats across the class.
        earlier: The class's earlier work, to compare each student with.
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
    ) -> None:
        self._detector, self._prompt, self._earlier = detector, prompt, earlier
        self._calibration = detector.checked_calibration(false_alarm_rate)
        self._rate = self._calibration.rate(false_alarm_rate)
        self._documents = with_classroom_names(list(islice(documents, limits.MAX_FILES + 1)))
        if not self._documents:
            raise InputError("There are no submissions to check. Give the class's zip, its files or a table.")
        if len(self._documents) > limits.MAX_FILES:
            raise InputError(f"A class can have at most {limits.MAX_FILES} submissions. Split it.")
        prepared = list(prepare(self._documents, prompt))
        repetition = class_repetition(prepared, prompt)
        self._template = repetition.template if leave_out_repeated else frozenset()
        self._prepared = list(prepare(prepared, repeated=self._template))
        self._copied = repetition.copied
        self._entries: list[Entry] = []
        self._repeated: list[RepeatedPassage] = []

    @property
    def results(self) -> ClassResults:
        """What is ready so far."""
        entries, repeated = tuple(self._entries), tuple(self._repeated)
        today = datetime.date.today()
        writers = self._earlier.baseline.calibration if self._earlier and entries and entries[0].baseline else None
        return ClassResults(entries, len(self._documents), repeated, self._calibration, self._rate, today, writers)

    def run(
        self, on_share: Callable[[float], None] | None = None, on_compared: Callable[[float], None] | None = None
    ) -> Iterator[Detection]:
        """Yield each submission's result in turn. `results` is complete once they have all been read.

        Args:
            on_share: Gets the share of the class that has been scored. It can raise to stop the work.
            on_compared: Then gets the share that has been compared with earlier work.
        """

        def on_batch(share: float) -> None:
            if on_share:
                on_share(min(1, (len(self._entries) + share) / len(self._documents)))

        self._entries, self._repeated = [], []
        students = student_numbers(self._documents)
        ranked = sorted(range(len(students)), key=students.__getitem__)
        numbers = {index: number for number, index in enumerate(ranked, start=1)}
        labels = _labels(self._documents, students)
        found = self._detector.score_many(self._prepared, false_alarm_rate=self._rate, on_batch=on_batch)
        for index, result in enumerate(found):
            self._entries.append(
                Entry(
                    numbers[index], students[index], *labels[index], self._documents[index], result, self._copied[index]
                )
            )
            yield result
        # Scored too, since a generated passage that many students share would otherwise go unseen.
        passages = _distinct_passages(self._entries)
        scored = self._detector.score_many(passages, false_alarm_rate=self._rate, on_batch=on_batch)
        self._repeated = list(map(RepeatedPassage, scored, passages.values()))
        if self._earlier:
            compared = self._earlier.compare(self._prepared, self._prompt, self._template, on_compared)
            self._entries = [replace(entry, baseline=own) for entry, own in zip(self._entries, compared, strict=True)]


def _labels(documents: Sequence[Document], students: Sequence[int]) -> list[tuple[str, str]]:
    """Each one's name and file. Namesakes get their ids, and a file without a student stands for one."""
    paths = [re.split(r"[/\\]", str(each.id)) for each in documents]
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


def _distinct_passages(entries: Sequence[Entry]) -> dict[str, frozenset[int]]:
    """The longest passages that were left out, each once, with the students who have most of it."""
    spans: dict[str, set[Phrase]] = {}
    held: dict[int, set[Phrase]] = {}
    for entry in entries:
        for span in entry.result.left_out:
            if span.reason is Borrowed.REPEATED:
                held.setdefault(entry.student, set()).update(spans.setdefault(span.text, set(phrases_of(span.text))))
    passages: dict[str, frozenset[int]] = {}
    listed: set[Phrase] = set()
    for text, phrases in sorted(spans.items(), key=lambda pair: -len(pair[1])):
        if len(phrases - listed) > len(phrases) / 2 and len(passages) < _PASSAGES_LISTED:
            passages[text] = frozenset(each for each, own in held.items() if len(own & phrases) > len(phrases) / 2)
            listed |= phrases
    return passages
