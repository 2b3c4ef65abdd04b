"""Decide what keeping a class would add to a course, and whose each new submission is. Nothing is written here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..classroom.attachments import with_one_row_for_data
from ..classroom.earlier_work import is_one_person
from ..classroom.shared_text import submission_keys
from ..documents.document import Document
from ..documents.roster import with_classroom_names
from ..documents.submissions import has_lasting_id, has_school_id, is_group_work
from ..documents.writers import name_key
from ..text.printable import printable
from .holdings import Alias, Filed, Holdings
from .records import CourseStudent


class Filing:
    """Where each of the `documents` would go. In doubt it gets a record of its own, so that no records are mixed."""

    def __init__(self, holdings: Holdings, assignment: str, documents: Sequence[Document]) -> None:
        self.holdings, self.assignment = holdings, assignment
        self.students, self.aliases = dict(holdings.students), set(holdings.aliases)
        self.doubts: list[tuple[int, int]] = []
        """Each new record that may be another student's, with that student."""
        kept = {each.fingerprint: each for each in holdings.of(assignment)}
        # The kept files tell whether a table is data, and whether a file's name is a student's.
        beside = [replace(each.document, file=None) for each in kept.values()]
        bare = with_one_row_for_data([*documents, *beside])
        named, count = with_classroom_names(bare), len(bare) - len(beside)
        self._namesakes = _namesakes(named)
        self._senders = {_sender(each.document): each.student for each in kept.values()}
        self.given = [
            kept.pop(key if key in kept else bare_key)
            if key in kept or bare_key in kept
            else Filed(assignment, key, self._student(document), document, is_kept=False)
            for document, key, bare_key in zip(
                named[:count], submission_keys(named[:count]), submission_keys(bare[:count]), strict=True
            )
        ]
        self.whole = [*self.given, *kept.values()]
        """The assignment as it would be, with the given documents first."""
        self.added = [each for each in self.given if not each.is_kept]

    @property
    def new_students(self) -> list[CourseStudent]:
        return [each for each in self.students.values() if each.id not in self.holdings.students]

    @property
    def renamed(self) -> list[tuple[str, str]]:
        names = ((old.name, self.students[old.id].name) for old in self.holdings.students.values())
        return [(old, new) for old, new in names if old != new]

    @property
    def kept_elsewhere(self) -> Counter[str]:
        """How many of the added submissions each other assignment holds already."""
        added = {each.fingerprint for each in self.added}
        return Counter(each.assignment for each in self.holdings.submissions if each.fingerprint in added)

    def labelled(self, submissions: Sequence[Filed]) -> list[Document]:
        """Their documents under their records' names and ids, so that a check follows what the teacher has said."""
        ids = defaultdict(set)
        for each in submissions:
            ids[each.assignment, each.student].add(each.document.author_id)
        documents = []
        for each in submissions:
            document, student = replace(each.document, file=None), self.students[each.student]
            if document.author or not str(document.id).endswith(student.name):
                is_own = len(ids[each.assignment, each.student]) == 1 and not has_lasting_id(document)
                # An id of this form holds one student's files together, and is put in no gradebook.
                own_id = student.school_id or (document.author_id if is_own else f"row {student.id}")
                document = replace(document, author=student.name, author_id=own_id)
            documents.append(document)
        return documents

    def _student(self, document: Document) -> int:
        key = "" if is_group_work(document) else printable(name_key(document.author))
        school_id = printable(document.author_id or "") if has_lasting_id(document) else ""
        if document.author_id and not school_id and _sender(document) in self._senders:
            return self._senders[_sender(document)]
        with_id = [each for each in self.aliases if school_id and each.school_id == school_id]
        holders = with_id if has_school_id(document) else []
        with_name = {each.student for each in self.aliases if key and each.name_key == key}
        found = {each.student for each in with_id if each.name_key == key}
        found = found or {each.student for each in holders if is_one_person(document, each.name_key)}
        # A form gives an address where a download gives a number, and the two say nothing of each other.
        rivals = {each.student for each in self.aliases if _are_alike(each.school_id, school_id)}
        if not found and not holders and key not in self._namesakes and not with_name & rivals:
            found = with_name
        if len(found) == 1:
            student = self._updated(self.students[found.pop()], document, key)
        else:
            student = CourseStudent(max(self.students, default=0) + 1, printable(document.author or ""), None)
            others = {each.student for each in holders} or (with_name - rivals) & set(self.holdings.students)
            self.doubts += [(student.id, other) for other in sorted(others)[:1]]
        if not student.school_id and not holders:
            student = replace(student, school_id=school_id or None)
        self.students[student.id], self._senders[_sender(document)] = student, student.id
        self.aliases.add(Alias(student.id, key, school_id))
        return student.id

    def _updated(self, student: CourseStudent, document: Document, key: str) -> CourseStudent:
        """A new name from the school's system replaces an old one, but never one that the teacher chose."""
        own = [each for each in self.aliases if each.student == student.id]
        is_the_school_s = any(each.school_id and each.name_key == name_key(student.name) for each in own)
        is_new = key and key not in {each.name_key for each in own}
        return replace(student, name=printable(document.author or "")) if is_new and is_the_school_s else student


def _sender(document: Document) -> tuple[str, str | None]:
    return name_key(document.author), document.author_id


def _are_alike(first_id: str, second_id: str) -> bool:
    return bool(first_id and second_id) and ("@" in first_id) == ("@" in second_id)


def _namesakes(documents: Sequence[Document]) -> set[str]:
    ids = Counter(name for name, author_id in set(map(_sender, documents)) if author_id)
    return {printable(name) for name, count in ids.items() if count > 1}
