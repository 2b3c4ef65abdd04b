"""Results as HTML fragments."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby, pairwise
from operator import itemgetter

from ..detect.calibration import Calibration
from ..detect.calibration_summary import CalibrationSummary
from ..detect.results import Detection, TellingPhrase
from ..match.results import Match
from ..match.support import SupportSet
from ..signals.interface import Passage
from ..text.blocks import BlockKind
from ..text.own_words import LeftOut
from .policy import advice
from .templates import render
from .wording import BORROWED, evidence, headline, marked_note, match_words, reading_notes

# The short lines at the top that are no sentences: a name, a course, a date and a title. They are never shaded.
_HEADING = re.compile(r"(?:[^\n]{0,60}[^\n.!?\"]\n){1,6}")


def verdict_html(
    result: Detection, calibration: CalibrationSummary | None = None, allows_polishing: bool | None = None
) -> str:
    return render(
        "verdict.html",
        result=result,
        calibration=calibration,
        headline=headline(result),
        evidence=evidence(result),
        marked=marked_note(result),
        notes=reading_notes(result),
        advice=advice(result.verdict, allows_polishing),
    )


def passages_html(
    result: Detection,
    calibration: Calibration | CalibrationSummary,
    changes: Sequence[int] = (),
    pages: Mapping[int, int] | None = None,
) -> str:
    """`changes` are the places in the text where its style changes, and `pages` those where its pages start."""
    if not result.passages and not result.left_out:
        return _set_apart_html(result)
    floor = (CalibrationSummary.of(calibration) if isinstance(calibration, Calibration) else calibration).shaded_above
    stretches, heading = _cut_at_marks(result), _HEADING.match(result.text)
    spans = partial(_spans, result, changes=changes, pages=pages or {}, heading_end=heading.end() if heading else 0)
    ends = [0, *(end for _, _, end in stretches)]
    pieces = [
        {
            "before": spans(before, start),
            "passage": passage,
            "runs": [(is_plain, list(run)) for is_plain, run in groupby(spans(start, end), itemgetter("is_plain"))],
            "shade": max(0.0, passage.score - floor) / max(1 - floor, 1e-6),
            "is_marked": any(mark.start <= start < mark.end for mark in result.marked),
            "starts_mark": any(mark.start == start for mark in result.marked),
            "ends_passage": end == passage.end,
        }
        for before, (passage, start, end) in zip(ends, stretches, strict=False)
    ]
    rest = spans(ends[-1], len(result.text))
    return render("passages.html", result=result, pieces=pieces, rest=rest) + _set_apart_html(result)


def _set_apart_html(result: Detection) -> str:
    kinds = {"hidden": BlockKind.HIDDEN, "notes": BlockKind.NOTE, "comments": BlockKind.COMMENT}
    apart = {name: [block for block in result.set_apart if block.kind is kind] for name, kind in kinds.items()}
    return render("set_apart.html", **apart) if result.set_apart else ""


def _cut_at_marks(result: Detection) -> list[tuple[Passage, int, int]]:
    """The passages, in parts wherever a mark starts or ends inside one."""
    edges = [edge for mark in result.marked for edge in (mark.start, mark.end)]
    return [
        (passage, start, end)
        for passage in result.passages
        for start, end in pairwise(
            [passage.start, *(at for at in edges if passage.start < at < passage.end), passage.end]
        )
    ]


def _spans(
    result: Detection, start: int, end: int, *, changes: Sequence[int], pages: Mapping[int, int], heading_end: int
) -> list[dict[str, object]]:
    """A stretch of the text, cut around left-out words and telling phrases, and where its style or page changes."""
    left_out = [each for each in result.left_out if start <= each.start < end]
    phrases = [each for each in result.phrases if max(start, heading_end) <= each.start < end]
    stretches: list[LeftOut | TellingPhrase] = [*left_out, *phrases]
    edges = [edge for each in stretches for edge in (each.start, each.end)]
    cuts = {start, end, *edges, *(at for at in (*changes, *pages, heading_end) if start < at < end)}
    spans: list[dict[str, object]] = []
    for first, stop in pairwise(sorted(cuts)):
        reason = next((BORROWED[each.reason] for each in left_out if each.start <= first < each.end), None)
        spans.append(
            {
                "text": result.text[first:stop],
                "left_out": reason,
                "is_plain": bool(reason) or first < heading_end,
                "is_telling": any(each.start <= first < each.end for each in phrases),
                "starts_change": first in changes,
                "page": pages.get(first),
            }
        )
    return spans


def match_html(result: Match, is_a_part: bool = False) -> str:
    title, meaning = ("Not scored", result.reason) if result.reason else match_words(result)
    return render("match.html", result=result, title=title, meaning=meaning, is_a_part=is_a_part)


def closest_html(result: Match) -> str:
    return render("closest.html", closest=result.closest) if result.closest else ""


def support_html(sets: Sequence[SupportSet], are_examples: bool) -> str:
    return render("support.html", sets=sets, are_examples=are_examples)


def notice_html(*lines: str) -> str:
    return render("notice.html", lines=lines) if lines else ""
