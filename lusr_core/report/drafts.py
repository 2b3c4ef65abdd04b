"""A comparison with drafts: its table, and the versions side by side."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..drafts.results import DraftComparison, DraftSpan
from ..text.shares import share
from .tables import Row
from .templates import render
from .wording import headline

_WORDS_A_ROW = 110
_LINE = re.compile(r"\S[^\n]*")
_DROPPED = "dropped"


class _Piece(NamedTuple):
    start: int
    kind: str
    text: str


@dataclass
class _Row:
    """A paragraph of the final text, beside what each draft gave it."""

    spans: list[DraftSpan] = field(default_factory=list)
    drafts: dict[int, set[_Piece]] = field(default_factory=dict)


def draft_rows(comparison: DraftComparison) -> list[Row]:
    """One for each version, and one for each part of the final text."""
    labels = [*_labels(comparison), "Final text"]
    rows = [
        (f"{label}: {version.id}" if version.id else label, len(version.text.split()), "", version)
        for label, version in zip(labels, comparison.versions, strict=True)
    ] + [
        (kind.capitalize(), comparison.words(kind), share(comparison.share(kind)), part)
        for kind, part in comparison.parts.items()
    ]
    return [
        {"Text": name, "Words": words, "Share": part_share, "Verdict": headline(result), "Score": result.score}
        for name, words, part_share, result in rows
    ]


def drafts_html(comparison: DraftComparison) -> str:
    *drafts, final = comparison.versions
    rows = _rows(final.text, comparison.spans)
    for row in rows:
        for span in row.spans:
            for start, end in span.sources:
                assert span.draft is not None
                piece = _Piece(start, span.kind, drafts[span.draft].text[start:end])
                if all(other.start != start for other in row.drafts.setdefault(span.draft, set())):
                    row.drafts[span.draft].add(piece)
    # With several drafts, what a later one repeats was not dropped, and they are given in full instead.
    if len(drafts) == 1:
        _add_dropped(rows, drafts[0].text, comparison.spans)
    return render(
        "drafts.html",
        comparison=comparison,
        table=draft_rows(comparison),
        labels=_labels(comparison),
        rows=rows,
    )


def _labels(comparison: DraftComparison) -> list[str]:
    count = len(comparison.versions) - 1
    return ["Draft"] if count == 1 else [f"Draft {number + 1}" for number in range(count)]


def _rows(text: str, spans: Sequence[DraftSpan]) -> list[_Row]:
    rows: list[_Row] = []
    for span in spans:
        if not rows or text[span.start - 1] == "\n" or sum(each.words for each in rows[-1].spans) > _WORDS_A_ROW:
            rows.append(_Row())
        rows[-1].spans.append(span)
    return rows


def _add_dropped(rows: Sequence[_Row], draft: str, spans: Sequence[DraftSpan]) -> None:
    """What the final text did not take follows what stood before it, a paragraph to a row."""
    row_of = {piece.start: number for number, row in enumerate(rows) for piece in row.drafts.get(0, ())}
    number, position = -1, 0
    for start, end in [*sorted({source for span in spans for source in span.sources}), (len(draft), len(draft))]:
        for line in _LINE.finditer(draft, position, start):
            number = min(number + (not line.start() or draft[line.start() - 1] == "\n"), len(rows) - 1)
            rows[number].drafts.setdefault(0, set()).add(_Piece(line.start(), _DROPPED, line[0].rstrip()))
        number, position = row_of.get(start, number), end
