"""A class's earlier downloads: whose each text is, and each new submission beside its writer's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, starmap, takewhile
from statistics import median

from ..documents import limits
from ..documents.document import Document
from ..documents.roster import with_classroom_names
from ..documents.submissions import has_lasting_id, has_school_id, is_group_work
from ..documents.writers import name_key
from ..errors import InputError
from ..prepared import PreparedDocument, Text, prepare
from ..progress import part, steps
from ..text.shingles import Phrase
from ..writers.baseline import Comparison, WriterBaseline, class_allowance, comparable
from ..writers.traits import Traits
from .shared_text import class_repetition, student_numbers

# More nameless files than this are a class's, not one student's.
_MOST_FOR_A_LONE_STUDENT = 10
_UNREADABLE = "None of the earlier work can be read."
_NAME_THEM = "Use a class download, a table with a Student column, or files named 'Student Name - Title'."
NAMELESS = f"The submission does not say whose it is. {_NAME_THEM}"
NO_EARLIER_WORK = "There is no earlier work by this student."
GROUP_WORK = "A group's work is no one's own."
# Of the longer of two names that Canvas has joined: an ending this long is a first name.
_FIRST_NAME = 0.4

Measure = Callable[[PreparedDocument], Traits]


class EarlierWork:
    """A class's earlier texts, which it pairs with new submissions by student.

    Args:
        baseline: Compares a submission with its writer's earlier texts.
        documents: The earlier downloads.
        may_be_unreadable: If none of them can be read, each comparison gives that reason, and nothing is raised.
    """

    def __init__(
        self, baseline: WriterBaseline, documents: Iterable[Document], *, may_be_unreadable: bool = False
    ) -> None:
        self.baseline = baseline
        self._documents = with_classroom_names(list(islice(documents, limits.MAX_FILES + 1)))
        if len(self._documents) > limits.MAX_FILES:
            raise InputError(f"The earlier work can have at most {limits.MAX_FILES} texts. Split it.")
        self._is_unreadable = all(text.reason for text in self._documents)
        if self._is_unreadable and not may_be_unreadable:
            causes = "".join(f" {text.id}: {text.reason}" for text in self._documents[:1])
            raise InputError(_UNREADABLE + causes)
        self.texts = list(prepare(self._documents))
        self._prepared = list(prepare(self.texts, repeated=class_repetition(self.texts, None).template))
        self._by_id: dict[str | None, list[PreparedDocument]] = defaultdict(list)
        self._by_name: dict[str, list[PreparedDocument]] = defaultdict(list)
        for text in self._prepared:
            if has_school_id(text.document):
                self._by_id[text.document.author_id].append(text)
            if text.author:
                self._by_name[name_key(text.author)].append(text)

    def compare(
        self,
        documents: Sequence[Text],
        prompt: str | None = None,
        repeated: frozenset[Phrase] = frozenset(),
    ) -> list[Comparison]:
        """One comparison for each new submission, in order.

        Args:
            documents: The new submissions of the whole class.
            prompt: The assignment's prompt. Words copied from it are left out.
            repeated: Phrases that repeat across the class, which are left out too.
        """
        submissions = list(prepare(documents, prompt, repeated))
        students = student_numbers([submission.document for submission in submissions])
        bearers: dict[str, set[int]] = defaultdict(set)
        for document, student in zip(submissions, students, strict=True):
            bearers[name_key(document.author)].add(student)
        measure = cache(lambda text: self.baseline.measure(text.leaving_out(prompt)))

        def compared(index: int, new: PreparedDocument) -> Comparison:
            try:
                known = self._known(index, submissions, len(bearers[name_key(new.author)]) > 1, measure)
            except InputError as error:
                return Comparison(reason=new.document.reason or str(error))
            if reason := comparable(new).reason:
                return Comparison(reason=reason)
            with part(0, 0):  # it reads several texts
                traits = self._measured(index, self.baseline.measure(new))
                return self.baseline.compare_traits(traits, list(known))

        comparisons = list(steps(starmap(compared, enumerate(submissions)), len(submissions)))
        distances = defaultdict(list)
        for student, comparison in zip(students, comparisons, strict=True):
            if comparison.distance is not None:
                distances[student].append(comparison.distance)
        allowance = class_allowance(list(map(median, distances.values())))
        return [comparison.allowing(allowance) for comparison in comparisons]

    def _known(
        self, index: int, submissions: Sequence[PreparedDocument], has_namesake: bool, measure: Measure
    ) -> Iterator[tuple[str | int, Traits]]:
        """The earlier texts of one submission's writer. They are measured only as they are read."""
        texts = self._of(submissions[index].document, has_namesake, len(submissions) == 1)
        return ((text.id, measure(text)) for text in texts)

    def _measured(self, index: int, traits: Traits) -> Traits:
        """A course keeps each new submission's traits."""
        return traits

    def _of(self, document: Document, has_namesake: bool, is_alone: bool) -> list[PreparedDocument]:
        """Any doubt declines: beside a namesake's work, an honest essay would look like someone else's."""
        if self._is_unreadable:
            raise InputError(_UNREADABLE)
        if is_group_work(document):
            raise InputError(GROUP_WORK)
        with_id = self._by_id.get(document.author_id, []) if has_school_id(document) else []
        if found := [text for text in with_id if is_one_person(document, name_key(text.author))]:
            return found
        if not self._by_name:
            if is_alone and len(self._documents) <= _MOST_FOR_A_LONE_STUDENT:
                return self._prepared
            raise InputError(f"The earlier work does not say whose it is. {_NAME_THEM}")
        if not document.author:
            raise InputError(NAMELESS)
        found = self._by_name.get(name_key(document.author), [])
        # A form gives an address where a download gives a number, and the two say nothing of each other.
        alike = (text.document for text in found if _is_address(text.document) == _is_address(document))
        if has_lasting_id(document) and any(map(has_lasting_id, alike)):
            found = [text for text in found if text.document.author_id == document.author_id]
        elif found and (has_namesake or _holds_namesakes(text.document for text in found)):
            raise InputError("Several submissions have this name, and no id says whose the earlier work is.")
        if not found:
            raise InputError(NO_EARLIER_WORK)
        return found


def is_one_person(document: Document, known_name: str) -> bool:
    """Whether a name that came with this document's id is its writer's too.

    A surname can change, but Canvas also gives a group's file the id of one member, under any name at all.
    """
    name = name_key(document.author)
    if _is_address(document) or not name or not known_name or set(name.split()) & set(known_name.split()):
        return True
    ending = sum(takewhile(bool, map(str.__eq__, name[::-1], known_name[::-1])))
    return ending >= _FIRST_NAME * max(len(name), len(known_name))


def _is_address(document: Document) -> bool:
    return "@" in (document.author_id or "")


def _holds_namesakes(documents: Iterable[Document]) -> bool:
    """Whether texts of one name have two lasting ids, or two ids in one download."""
    ids = defaultdict(set)
    for text in documents:
        if text.author_id:
            download = "" if has_lasting_id(text) else re.split(r"_\d+_assignsubmission_", str(text.id))[0]
            ids[download, _is_address(text)].add(text.author_id)
    return any(len(own) > 1 for own in ids.values())
