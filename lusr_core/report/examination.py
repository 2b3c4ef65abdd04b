"""The one view of a document, for every tab and report, and its row in a table."""

from collections.abc import Sequence
from dataclasses import replace

from ..examination import Examination, own_boundaries
from ..text.printable import printable
from .drafts import drafts_html
from .file_facts import facts_html
from .html import match_html, passages_html, verdict_html
from .overlaps import SharingPair, own_passages_html, pairs_html
from .tables import Row, detection_rows
from .templates import render
from .wording import nearest_set
from .writer_baseline import STANDINGS, comparison_html


def examination_html(examination: Examination, for_the_writer: bool = False) -> str:
    """`for_the_writer` leaves out whatever could name another person, as a set of known texts could."""
    result, calibration, document = examination.detection, examination.calibration, examination.document
    assert result and calibration
    parts = [verdict_html(result, calibration, examination.allows_polishing)]
    if examination.baseline and examination.baseline_calibration and not document.document.reason:
        parts.append(comparison_html(examination.baseline, examination.baseline_calibration))
    if examination.drafts:
        parts.append(drafts_html(examination.drafts))
    changes = examination.changes if examination.changes and not examination.changes.reason else None
    boundaries = own_boundaries(result, changes) if changes else []
    # A kept result may have been normalised by an earlier release.
    pages = document.pages if len(document.text) == len(result.text) else {}
    parts.append(passages_html(result, calibration, boundaries, pages))
    if changes and result.passages:
        parts.append(render("style_note.html", count=len(boundaries), rate=changes.false_alarm_rate))
    elif examination.changes and examination.changes.reason and not result.reason:
        parts.append(render("not_done.html", text=f"Style changes were not looked for. {examination.changes.reason}"))
    parts += [render("not_done.html", text=text) for text in examination.not_done]
    if examination.match and not examination.match.reason and not for_the_writer:
        parts.append(match_html(replace(examination.match, warnings=()), is_a_part=True))
    if overlap := examination.overlap:
        parts += [render("not_done.html", text=text) for text in overlap.warnings if text not in result.warnings]
        pairs = [SharingPair(overlap, match) for match in overlap.matches]
        parts.append(own_passages_html(overlap) if for_the_writer else pairs_html(pairs))
    return "".join([*parts, facts_html(document.document, for_the_writer)])


def examination_rows(examinations: Sequence[Examination]) -> list[Row]:
    """A column for each finding that any of them has."""
    rows = detection_rows([each.detection for each in examinations if each.detection])
    details = [row.pop("Detail") for row in rows]
    for row, each in zip(rows, examinations, strict=True):
        assert each.detection
        if each.changes:
            row["Style changes"] = None if each.changes.reason else len(own_boundaries(each.detection, each.changes))
        if each.baseline:
            row["Earlier work"] = STANDINGS[each.baseline.standing]
        if each.match:
            row["Nearest set"] = nearest_set(each.match) or None
        if each.overlap:
            row["Shares text with"] = "; ".join(printable(str(match.id)) for match in each.overlap.matches)
    columns = dict.fromkeys(name for row in rows for name in row)
    return [
        columns | row | {"Detail": " ".join([str(detail), *each.not_done]).strip()}
        for row, detail, each in zip(rows, details, examinations, strict=True)
    ]
