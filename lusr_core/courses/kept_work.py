"""A course's earlier assignments as earlier work. What was read of a text once is not read again."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from .. import __version__
from ..classroom.earlier_work import GROUP_WORK, NAMELESS, NO_EARLIER_WORK, EarlierWork, Measure
from ..classroom.shared_text import class_repetition, not_among
from ..documents.document import Document
from ..documents.submissions import is_group_work
from ..errors import InputError
from ..prepared import PreparedDocument, prepare
from ..text.shingles import word_hashes
from ..writers.baseline import WriterBaseline
from ..writers.traits import Traits
from .filing import Filing
from .holdings import Filed
from .sources import likely_sources

Readings = Mapping[tuple[str, str, str], tuple[str, bytes]]
"""By assignment, fingerprint and part: a hash of what it was made from, and its value."""

_WORDS, _TRAITS = "words", "traits"


class KeptWork(EarlierWork):
    """Every earlier submission counts, and each is paired with new work by its record in the course.

    Args:
        baseline: Compares a submission with its writer's earlier texts.
        filing: The assignment that is checked.
        options: Its prompt and settings.
        stored: What earlier checks have read.
        more: Earlier work from outside the course.
    """

    def __init__(
        self,
        baseline: WriterBaseline,
        filing: Filing,
        options: Mapping[str, object],
        stored: Readings,
        more: Sequence[Document] = (),
    ) -> None:
        holdings, current = filing.holdings, {each.fingerprint for each in filing.whole}
        self._earlier = [each for each in holdings.before(filing.assignment) if each.fingerprint not in current]
        held = [each.document for each in (*filing.whole, *self._earlier)]
        super().__init__(baseline, not_among(held, more) if more else (), may_be_unreadable=True)
        self._filing, self._stored = filing, stored
        self.readings: dict[tuple[str, str, str], tuple[str, bytes]] = {}
        """Those that this check has made, for the course to keep."""
        self._options = {each.name: each.options for each in holdings.assignments} | {filing.assignment: options}
        self._traits_source, self._as_checked = cache(self._source_of_traits), cache(self._prepare_assignment)
        self.texts = [*self._likely_sources(), *self.texts]

    def _likely_sources(self) -> list[PreparedDocument]:
        def words(submissions: Sequence[Filed]) -> list[np.ndarray]:
            return [np.frombuffer(self._reading(each, _WORDS, __version__, _words), np.uint32) for each in submissions]

        likely = [self._earlier[index] for index in likely_sources(words(self._filing.whole), words(self._earlier))]
        documents = zip(likely, self._filing.labelled(likely), strict=True)
        return list(prepare([replace(document, id=_path(each)) for each, document in documents]))

    def _known(
        self, index: int, submissions: Sequence[PreparedDocument], has_namesake: bool, measure: Measure
    ) -> Iterator[tuple[str | int, Traits]]:
        new, document = self._filing.whole[index], submissions[index].document
        own = [each for each in self._earlier if each.student == new.student and not is_group_work(each.document)]
        if is_group_work(new.document):
            raise InputError(GROUP_WORK)
        if not own and not self._documents:
            raise InputError(NO_EARLIER_WORK if document.author else NAMELESS)
        kept = ((_path(each), self._traits(each)) for each in own)
        try:
            return chain(kept, super()._known(index, submissions, has_namesake, measure))
        except InputError:
            if not own:
                raise
        return kept

    def _measured(self, index: int, traits: Traits) -> Traits:
        new = self._filing.whole[index]
        self._reading(new, _TRAITS, self._traits_source(new.assignment), lambda _: traits.to_bytes())
        return traits

    def _traits(self, submission: Filed) -> Traits:
        def measure(each: Filed) -> bytes:
            return self.baseline.measure(self._as_checked(each.assignment)[each.fingerprint]).to_bytes()

        source = self._traits_source(submission.assignment)
        return Traits.from_bytes(self._reading(submission, _TRAITS, source, measure))

    def _reading(self, submission: Filed, part: str, source: str, make: Callable[[Filed], bytes]) -> bytes:
        """A stored one is used only if it is whole, and was made from the same things."""
        key = submission.assignment, submission.fingerprint, part
        made_from, value = self.readings.get(key) or self._stored.get(key, ("", b""))
        if made_from != _sealed(source, value):
            value = make(submission)
            self.readings[key] = _sealed(source, value), value
        return value

    def _source_of_traits(self, assignment: str) -> str:
        """A text's own words depend on the prompt, and on what repeats among the other submissions."""
        filing, options = self._filing, self._options[assignment]
        beside = filing.whole if assignment == filing.assignment else filing.holdings.of(assignment)
        settings = options.get("prompt") or "", bool(options.get("leave_out_repeated", True))
        source = (
            __version__,
            Traits.VERSION,
            self.baseline.calibration.hash,
            settings,
            sorted(each.fingerprint for each in beside),
        )
        return hashlib.sha256(ascii(source).encode()).hexdigest()

    def _prepare_assignment(self, assignment: str) -> dict[str, PreparedDocument]:
        submissions, kept = self._filing.holdings.of(assignment), self._filing.holdings.assignment(assignment)
        assert kept
        texts = list(prepare(self._filing.labelled(submissions), kept.prompt or None))
        template = class_repetition(texts, kept.prompt or None).template if kept.leave_out_repeated else ()
        return dict(zip((each.fingerprint for each in submissions), prepare(texts, repeated=template), strict=True))


def read_readings(database: sqlite3.Connection) -> Readings:
    rows = database.execute(
        "SELECT name, fingerprint, part, made_from, CAST(value AS BLOB) FROM readings "
        "JOIN submissions ON submissions.id = submission JOIN assignments ON assignments.id = assignment"
    )
    return {(name, fingerprint, part): (made_from, value) for name, fingerprint, part, made_from, value in rows}


def write_readings(database: sqlite3.Connection, readings: Readings) -> None:
    database.executemany(
        "INSERT OR REPLACE INTO readings SELECT submissions.id, ?, ?, ? FROM submissions "
        "JOIN assignments ON assignments.id = assignment WHERE name = ? AND fingerprint = ?",
        [(part, *reading, assignment, fingerprint) for (assignment, fingerprint, part), reading in readings.items()],
    )


def _sealed(source: str, value: bytes) -> str:
    return f"{source} {zlib.crc32(value)}"


def _words(submission: Filed) -> bytes:
    return word_hashes(PreparedDocument(submission.document).text.split()).tobytes()


def _path(submission: Filed) -> str:
    """Moodle's downloads all have one name."""
    return f"{submission.assignment}/{submission.document.id}"
