"""A class's earlier downloads: whose each text is, and each new submission beside its writer's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import islice
from statistics import median

from ..documents import limits
from ..documents.document import Document
from ..documents.roster import with_classroom_names
from ..documents.submissions import has_lasting_id, has_school_id
from ..errors import InputError
from ..prepared import PreparedDocument, Text, prepare
from ..text.own_words import Phrase
from ..writers.baseline import Comparison, WriterBaseline, class_allowance, comparable
from .shared_text import class_repetition, name_key, student_numbers

# More nameless files than this are a class's, not one student's.
_MOST_FOR_A_LONE_STUDENT = 10
_UNREADABLE = "None of the earlier work can be read."
_NAME_THEM = "Use a class download, a table with a Student column, or files named 'Student Name - Title'."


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
        on_share: Callable[[float], None] | None = None,
    ) -> list[Comparison]:
        """One comparison for each new submission, in order.

        Args:
            documents: The new submissions of the whole class.
            prompt: The assignment's prompt. Words copied from it are left out.
            repeated: Phrases that repeat across the class, which are left out too.
            on_share: Gets the share of the class that has been compared. It can raise to stop the work.
        """
        submissions = list(prepare(documents, prompt, repeated))
        students = student_numbers([submission.document for submission in submissions])
        bearers: dict[str, set[int]] = defaultdict(set)
        for document, student in zip(submissions, students, strict=True):
            bearers[name_key(document.author)].add(student)
        comparisons: list[Comparison] = []

        def on_batch(_: float) -> None:
            if on_share:
                on_share(len(comparisons) / len(documents))

        style = cache(partial(self.baseline.embedder.encode, on_batch=on_batch))
        for new in submissions:
            try:
                known = self._of(new.document, len(bearers[name_key(new.author)]) > 1, len(documents) == 1)
            except InputError as error:
                comparisons.append(Comparison(reason=new.document.reason or str(error)))
                continue
            earlier = [comparable(text, prompt) for text in known]
            comparisons.append(self.baseline.compare_prepared(comparable(new), earlier, style))

        distances = defaultdict(list)
        for student, comparison in zip(students, comparisons, strict=True):
            if comparison.distance is not None:
                distances[student].append(comparison.distance)
        allowance = class_allowance(list(map(median, distances.values())))
        return [comparison.allowing(allowance) for comparison in comparisons]

    def _of(self, document: Document, has_namesake: bool, is_alone: bool) -> list[PreparedDocument]:
        """Any doubt declines: beside a namesake's work, an honest essay would look like someone else's."""
        if self._is_unreadable:
            raise InputError(_UNREADABLE)
        if has_school_id(document) and document.author_id in self._by_id:  # a name can change
            return self._by_id[document.author_id]
        if not self._by_name:
            if is_alone and len(self._documents) <= _MOST_FOR_A_LONE_STUDENT:
                return self._prepared
            raise InputError(f"The earlier work does not say whose it is. {_NAME_THEM}")
        if not document.author:
            raise InputError(f"The submission does not say whose it is. {_NAME_THEM}")
        found = self._by_name.get(name_key(document.author), [])
        # A form gives an address where a download gives a number, and the two say nothing of each other.
        alike = (text.document for text in found if _is_address(text.document) == _is_address(document))
        if has_lasting_id(document) and any(map(has_lasting_id, alike)):
            found = [text for text in found if text.document.author_id == document.author_id]
        elif found and (has_namesake or _holds_namesakes(text.document for text in found)):
            raise InputError("Several submissions have this name, and no id says whose the earlier work is.")
        if not found:
            raise InputError("There is no earlier work by this student.")
        return found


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
