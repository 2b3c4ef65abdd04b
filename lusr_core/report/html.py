"""Results as HTML fragments."""

from collections.abc import Sequence

from ..detectors.calibration import Calibration, conformal_threshold
from ..detectors.results import Detection, Match
from ..detectors.support import SupportSet
from .templates import render
from .wording import ADVICE, HEADLINES, evidence

# Shading starts above four in five human passages, so that ordinary writing stays white.
_SHADED_HUMAN_SHARE = 0.2


def verdict_html(result: Detection) -> str:
    return render(
        "verdict.html",
        result=result,
        headline=HEADLINES[result.verdict],
        evidence=evidence(result),
        advice=ADVICE[result.verdict],
    )


def passages_html(result: Detection, calibration: Calibration) -> str:
    if not result.passages:
        return ""
    floor = conformal_threshold(calibration.bands[0].human, _SHADED_HUMAN_SHARE)
    ends = [0, *(passage.end for passage in result.passages)]
    pieces = [
        (result.text[end : passage.start], passage, max(0.0, passage.score - floor) / max(1 - floor, 1e-6))
        for end, passage in zip(ends, result.passages, strict=False)
    ]
    return render("passages.html", pieces=pieces)


def match_html(result: Match) -> str:
    return render("match.html", result=result)


def closest_html(result: Match) -> str:
    return render("closest.html", closest=result.closest) if result.closest else ""


def support_html(sets: Sequence[SupportSet], are_examples: bool) -> str:
    return render("support.html", sets=sets, are_examples=are_examples)


def notice_html(*lines: str) -> str:
    return render("notice.html", lines=lines) if lines else ""
