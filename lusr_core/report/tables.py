"""Results as rows, for the app, the terminal and CSV."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..changes.results import StyleChanges
from ..detect.results import Detection
from ..match.results import Match
from ..overlap.results import Overlap
from ..results import Result
from ..text.printable import printable
from ..text.screening import MIN_WORDS
from .wording import evidence, headline, humans_as_similar, marked_note, nearest_set, reading_notes, short_note

if TYPE_CHECKING:
    from ..detect.calibration import Calibration
    from ..detect.calibration_summary import CalibrationSummary

Row = dict[str, str | float | None]

_FORMULA_STARTS = ("=", "+", "-", "@")


def detection_rows(results: Sequence[Detection]) -> list[Row]:
    any_note = any(map(short_note, results))
    return [
        identity
        | {"Verdict": headline(result), "Score": _rounded(result.score), "Words": result.words}
        | ({"Note": short_note(result)} if any_note else {})
        | {"Detail": " ".join(filter(None, [evidence(result), marked_note(result), *reading_notes(result)]))}
        for identity, result in zip(identities(results), results, strict=True)
    ]


def judged_by_row(result: Detection | None, calibration: "CalibrationSummary | None") -> Row:
    assert result and calibration
    return {
        "False-alarm rate": result.false_alarm_rate,
        "Model": calibration.weights_hash,
        "Calibration": calibration.hash,
    }


def shared_words(overlap: Overlap | None) -> int:
    """With the one text that shares most."""
    return overlap.matches[0].words if overlap and overlap.matches else 0


def baseline_rows(results: Sequence[Detection]) -> list[Row]:
    return [
        identity | {"Score": _rounded(result.score), "Words": result.words, "Not scored because": result.reason or ""}
        for identity, result in zip(identities(results), results, strict=True)
    ]


def match_rows(results: Sequence[Match]) -> list[Row]:
    """With several support sets, each gets a column."""
    names = next((list(result.similarities) for result in results if len(result.similarities) > 1), [])
    any_rate = any(result.reference_humans for result in results)
    any_reason = any(result.reason for result in results)
    return [
        identity
        | {"Nearest set": nearest_set(result), "Similarity": _rounded(result.score)}
        | ({"Reference humans as similar": humans_as_similar(result)} if any_rate else {})
        | {f"To {name}": _rounded(result.similarities.get(name)) for name in names}
        | ({"Not scored because": result.reason or ""} if any_reason else {})
        | warnings
        for identity, result, warnings in zip(identities(results), results, warning_cells(results), strict=True)
    ]


def change_rows(results: Sequence[StyleChanges]) -> list[Row]:
    any_reason = any(result.reason for result in results)
    return [
        identity
        | {"Sentences": len(result.sentences), "Boundaries": None if result.reason else len(result.boundaries)}
        | {"After sentences": ", ".join(map(str, result.boundaries)), "Highest probability": _rounded(result.score)}
        | {"Threshold": _rounded(result.threshold)}
        | ({"Not read because": result.reason or ""} if any_reason else {})
        | warnings
        for identity, result, warnings in zip(identities(results), results, warning_cells(results), strict=True)
    ]


def sentence_rows(result: StyleChanges, verdicts: Mapping[range, Detection] | None = None) -> list[Row]:
    return [
        {
            "Sentence": index + 1,
            "Segment": number,
            "Probability of a change before it": _rounded(result.probabilities[index - 1]) if index else None,
            "Text": result.text_of(range(index, index + 1)),
            "Document": printable(str(result.id)),
            "False-boundary rate": result.false_alarm_rate,
            **({"Segment's verdict": headline(verdicts[segment])} if verdicts else {}),
            **({"Hand": result.hands[number - 1]} if result.hands else {}),
        }
        for number, segment in enumerate(result.segments, start=1)
        for index in segment
    ]


def threshold_rows(calibration: "Calibration") -> list[Row]:
    """At each band's shortest length. A band with too few texts shows the shorter one that it falls back on."""
    rows: list[Row] = []
    for words in (max(band.min_words, MIN_WORDS) for band in calibration.bands):
        limits, scale = calibration.thresholds(words), calibration.run_scale
        run = "" if limits.run is None else f"{limits.run + (scale.allowance(words) if scale else 0):.3f}"
        rows.append(
            {
                "From words": words,
                "Human texts": limits.band.size,
                "Threshold": f"{limits.score:.3f}",
                "Run threshold": run,
                "Inconclusive above": f"{limits.unusual:.3f}",
            }
        )
    return rows


def write_csv(rows: Sequence[Row], path: Path) -> None:
    """With a byte-order mark, which Excel needs to read UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([_inert(cell) for cell in row] for row in [list(rows[0]), *(row.values() for row in rows)])


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running a name as a formula."""
    if not isinstance(cell, str):
        return None if cell != cell else cell  # NaN
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def identities(results: Sequence[Result]) -> list[Row]:
    if any(result.author for result in results):
        return [{"Document": printable(str(each.id)), "Author": printable(each.author or "")} for each in results]
    return [{"Document": printable(str(result.id))} for result in results]


def warning_cells(results: Sequence[Result]) -> list[Row]:
    any_warning = any(result.warnings for result in results)
    return [{"Warnings": " ".join(result.warnings)} if any_warning else {} for result in results]


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 3)


def highest_first(results: Sequence[Result]) -> list[int]:
    """The results' indices by falling score, with those not scored last."""
    return sorted(range(len(results)), key=lambda index: (results[index].score is None, -(results[index].score or 0)))
