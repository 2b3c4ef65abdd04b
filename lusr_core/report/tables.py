"""Results as rows, for the app, the terminal and CSV."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..detectors.results import Detection, Match
from .wording import HEADLINES, evidence

if TYPE_CHECKING:
    from ..evaluation.zero_shot import Evaluation

Row = dict[str, str | float | None]

_FORMULA_STARTS = ("=", "+", "-", "@")


def detection_rows(results: Sequence[Detection]) -> list[Row]:
    return [
        identity
        | {"Verdict": HEADLINES[result.verdict], "Score": _rounded(result.score), "Words": result.words}
        | {"Detail": evidence(result)}
        for identity, result in zip(_identities(results), results, strict=True)
    ]


def match_rows(results: Sequence[Match]) -> list[Row]:
    """With several support sets, each gets a column."""
    names = next((list(result.similarities) for result in results if len(result.similarities) > 1), [])
    any_reason = any(result.reason for result in results)
    return [
        identity
        | {"Nearest set": result.nearest or "", "Similarity": _rounded(result.score)}
        | {f"To {name}": _rounded(result.similarities.get(name)) for name in names}
        | ({"Not scored because": result.reason or ""} if any_reason else {})
        for identity, result in zip(_identities(results), results, strict=True)
    ]


def evaluation_rows(evaluation: "Evaluation") -> list[Row]:
    return [
        {
            evaluation.by.capitalize(): group.name,
            "Human": group.human,
            "Machine": group.machine,
            "Not scored": group.not_scored,
            "AUROC": str(group.auroc or ""),
            "AUROC(1)": str(group.auroc_1 or ""),
            "False alarms %": str(group.false_alarms or ""),
            "Caught %": str(group.caught or ""),
        }
        for group in [*evaluation.groups, evaluation.overall]
    ]


def write_csv(rows: Sequence[Row], path: Path) -> None:
    """With a byte-order mark, which Excel needs to read UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([_inert(cell) for cell in row] for row in [list(rows[0]), *(row.values() for row in rows)])


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _identities(results: Sequence[Detection | Match]) -> list[Row]:
    if any(result.author for result in results):
        return [{"Document": str(result.id), "Author": result.author or ""} for result in results]
    return [{"Document": str(result.id)} for result in results]


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 3)


def highest_first(results: Sequence[Detection | Match]) -> list[int]:
    """The results' indices by falling score, with those not scored last."""
    return sorted(range(len(results)), key=lambda index: (results[index].score is None, -(results[index].score or 0)))
