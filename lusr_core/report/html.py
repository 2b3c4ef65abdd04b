"""Results as HTML fragments."""

from collections.abc import Sequence
from itertools import pairwise

from ..calibration.conformal import conformal_threshold
from ..detect.calibration import Calibration
from ..detect.results import Detection
from ..match.results import Match
from ..match.support import SupportSet
from ..signals.interface import Passage
from ..text.blocks import BlockKind
from .templates import render
from .wording import ADVICE, BORROWED, evidence, headline, marked_note, reading_notes

# Shading starts above four in five human passages, so that ordinary writing stays white.
_SHADED_HUMAN_SHARE = 0.2


def verdict_html(result: Detection) -> str:
    return render(
        "verdict.html",
        result=result,
        headline=headline(result),
        evidence=evidence(result),
        marked=marked_note(result),
        notes=reading_notes(result),
        advice=ADVICE[result.verdict],
    )


def passages_html(result: Detection, calibration: Calibration, changes: Sequence[int] = ()) -> str:
    """`changes` are the places in the text where its style changes."""
    if not result.passages and not result.left_out:
        return _set_apart_html(result)
    floor = conformal_threshold(calibration.bands[0].human, _SHADED_HUMAN_SHARE)
    stretches = _cut_at_marks(result)
    ends = [0, *(end for _, _, end in stretches)]
    pieces = [
        {
            "before": _spans(result, before, start),
            "passage": passage,
            "spans": _spans(result, start, end, changes),
            "shade": max(0.0, passage.score - floor) / max(1 - floor, 1e-6),
            "is_marked": any(mark.start <= start < mark.end for mark in result.marked),
            "starts_mark": any(mark.start == start for mark in result.marked),
            "ends_passage": end == passage.end,
        }
        for before, (passage, start, end) in zip(ends, stretches, strict=False)
    ]
    rest = _spans(result, ends[-1], len(result.text))
    return render("passages.html", result=result, pieces=pieces, rest=rest) + _set_apart_html(result)


def _set_apart_html(result: Detection) -> str:
    hidden, notes = (
        [block for block in result.set_apart if block.kind is kind] for kind in (BlockKind.HIDDEN, BlockKind.NOTE)
    )
    return render("set_apart.html", hidden=hidden, notes=notes) if result.set_apart else ""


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


def _spans(result: Detection, start: int, end: int, changes: Sequence[int] = ()) -> list[dict[str, object]]:
    """A stretch of the text, cut around left-out words and telling phrases, and where its style changes."""
    left_out = {each.start: each for each in result.left_out if start <= each.start < end}
    phrases = [each for each in result.phrases if start <= each.start < end]
    cuts = {
        start,
        end,
        *left_out,
        *(each.end for each in left_out.values()),
        *(edge for each in phrases for edge in (each.start, each.end)),
        *(at for at in changes if start < at < end),
    }
    return [
        {
            "text": result.text[first:stop],
            "left_out": BORROWED[left_out[first].reason] if first in left_out else None,
            "is_telling": any(each.start <= first < each.end for each in phrases),
            "starts_change": first in changes,
        }
        for first, stop in pairwise(sorted(cuts))
    ]


def match_html(result: Match) -> str:
    return render("match.html", result=result)


def closest_html(result: Match) -> str:
    return render("closest.html", closest=result.closest) if result.closest else ""


def support_html(sets: Sequence[SupportSet], are_examples: bool) -> str:
    return render("support.html", sets=sets, are_examples=are_examples)


def notice_html(*lines: str) -> str:
    return render("notice.html", lines=lines) if lines else ""
