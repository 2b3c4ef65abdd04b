"""Footnotes and endnotes that are typed as a numbered list."""

import re
from collections.abc import Iterator, Sequence

from ..normalise import continues

_HEADING = re.compile(r"[\s#*_]*(?P<kind>end ?|foot ?)?notes[\s:*_]*$", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*(?:\[\^?(\d{1,3})\]:?|(\d{1,3})[.)]?\s|([\u00b9\u00b2\u00b3\u2070-\u2079]+))\s*\S")
_CITES = re.compile(r"(?i:\bibid\b|\bop\. ?cit\b)|\([^()]*\b(?:1[5-9]|20)\d\d\)[,:] ?\d")
_DATED = re.compile(r"\b(?:1[5-9]|20)\d\d\b|\bpp?\. ?\d|, \d+\.$|https?:")
_LINES_A_NOTE = 4


def find_note_lists(lines: Sequence[str]) -> Iterator[range]:
    """Notes stand under their heading, or cite as notes do. A writer's own numbered points stay."""
    index, above = 0, None
    while index < len(lines):
        if not _NUMBERED.match(lines[index]):
            above = index if lines[index] and not lines[index].isspace() else above
            index += 1
            continue
        stop, entries = _entries(lines, index)
        heading = _HEADING.match(lines[above]) if above is not None else None
        citing = sum(_CITES.search(entry) is not None for entry in entries)
        if above is not None and heading and (heading["kind"] or citing or any(map(_DATED.search, entries))):
            yield range(above, stop)
        elif citing > max(1, len(entries) / 2) or lines[index].lstrip().startswith("[^"):
            yield range(index, stop)
        index, above = stop, None


def _entries(lines: Sequence[str], start: int) -> tuple[int, list[str]]:
    """Where the numbered list ends, and its entries."""
    entries, stop = [lines[start]], start + 1
    for index in range(stop, len(lines)):
        line = lines[index].strip()
        if not line:
            continue
        if _NUMBERED.match(line):
            entries.append(line)
        elif index == stop and _goes_on(lines, index):
            entries[-1] += f" {line}"
        else:
            break
        stop = index + 1
    return stop, entries


def _goes_on(lines: Sequence[str], index: int) -> bool:
    is_between_entries = any(map(_NUMBERED.match, lines[index + 1 : index + _LINES_A_NOTE]))
    return is_between_entries or lines[index][0].isspace() or continues(lines[index - 1].strip(), lines[index].strip())
