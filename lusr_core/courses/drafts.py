"""The drafts of a course's submissions. Only their texts are kept, and a comparison is made again from those."""

from collections.abc import Callable, Sequence

from ..documents.document import Document
from ..drafts.attempts import earlier_attempts, with_drafts
from .corrections import row_of
from .course import Course
from .database import transaction
from .records import Submission, from_json, to_json


def kept_drafts(course: Course, submission: int) -> list[Document]:
    """Those that were kept with the `submission` with this `id`, oldest first."""
    with transaction(course.path, course.name) as stored:
        rows = stored.execute("SELECT document FROM drafts WHERE submission = ? ORDER BY id", [submission])
        return [from_json(Document, document) for (document,) in rows]


def keep_drafts(course: Course, submission: int, drafts: Sequence[Document]) -> None:
    """Keep these `drafts`, oldest first, with the `submission` with this `id`, and erase those that it had."""
    with transaction(course.path, course.name, writes=True) as stored:
        row_of(stored, "submission", submission)
        stored.execute("DELETE FROM drafts WHERE submission = ?", [submission])
        stored.executemany("INSERT INTO drafts VALUES (NULL, ?, ?)", [(submission, to_json(each)) for each in drafts])


def keep_held_drafts(course: Course, assignment: str, held: Callable[[Document], Sequence[Document]]) -> None:
    """Add the drafts that are `held` for each document to its submission in the `assignment` with this name."""
    for submission in course.submissions(assignment):
        if new := held(submission.document):
            keep_drafts(course, submission.id, with_drafts(kept_drafts(course, submission.id), new))


def earlier_submissions(course: Course, submission: Submission) -> list[Document]:
    """What its student sent for the same assignment before this `submission`, each after its own kept drafts."""
    own = course.submissions(submission.assignment, submission.student.id)
    ids = {id(each.document): each.id for each in own}
    earlier = earlier_attempts([each.document for each in own], list(ids.values()).index(submission.id))
    return [draft for each in earlier for draft in (*kept_drafts(course, ids[id(each)]), each)]
