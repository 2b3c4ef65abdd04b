"""A class's results without anything that says who wrote what."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from ..overlap.results import SharedText
from .masking import NameMask
from .results import Entry, RepeatedPassage


def anonymous(
    entries: Sequence[Entry], repeated: Sequence[RepeatedPassage]
) -> tuple[tuple[Entry, ...], tuple[RepeatedPassage, ...]]:
    """File names go too, and so does the order, which is the roster's."""
    ordered = sorted(entries, key=lambda entry: entry.student)
    outside = (match.author for entry in entries if entry.overlap for match in entry.overlap.matches)
    mask = NameMask([*(name for entry in entries for name in _names(entry)[:2]), *outside])
    files: Counter[int] = Counter()
    renamed = {}
    for entry in ordered:
        files[entry.student] += 1
        renamed[entry.number] = _renamed(entry, f"Student {entry.student}", f"File {files[entry.student]}", mask)
    by_position = {entry.position: entry for entry in renamed.values()}

    def other_side(match: SharedText) -> SharedText:
        if other := by_position.get(match.index):
            passages = tuple(other.result.text[start:end] for start, end in match.other_spans)
            return replace(match, id=other.file, author=other.name, other_passages=passages)
        passages = tuple(mask.text(passage, [match.author]) for passage in match.other_passages)
        return replace(match, id="A text of an earlier assignment", author=None, other_passages=passages)

    def with_other_sides(entry: Entry) -> Entry:
        if not entry.overlap:
            return entry
        matches = tuple(map(other_side, entry.overlap.matches))
        overlap = replace(entry.overlap, id=entry.file, author=entry.name, text=entry.result.text, matches=matches)
        return replace(entry, overlap=overlap)

    passages = tuple(replace(passage, result=mask.detection(passage.result)) for passage in repeated)
    return tuple(map(with_other_sides, renamed.values())), passages


def _names(entry: Entry) -> list[str | None]:
    """A file without a student may be named after one. Its words together are masked, but none alone."""
    document, facts = entry.document, entry.document.facts
    stem = None if document.author else PurePosixPath(entry.file).stem
    return [stem, document.author, document.author_id, *([facts.author, facts.last_editor] if facts else [])]


def _renamed(entry: Entry, name: str, file: str, mask: NameMask) -> Entry:
    document, baseline = entry.document, entry.baseline
    result = replace(mask.detection(entry.result, _names(entry)[1:]), id=file, author=name)
    facts = document.facts and replace(document.facts, author=None, last_editor=None)
    document = replace(document, id=file, author=name, author_id=None, file=None, facts=facts)
    baseline = baseline and replace(baseline, known=tuple(f"Text {n + 1}" for n in range(len(baseline.known))))
    return replace(entry, name=name, file=file, document=document, result=result, baseline=baseline)
