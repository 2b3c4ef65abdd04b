"""The figures of evaluations and experiments as rows."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..text.shares import share
from .tables import Row

if TYPE_CHECKING:
    from ..records.association import Association
    from ..records.benchmark import Benchmark
    from ..records.evaluation import ErrorRates, Evaluation, Rate


def association_rows(association: "Association") -> list[Row]:
    def change_rate(counts: tuple[int, int]) -> str:
        return f"{share(counts[1] / sum(counts), 1)} of {sum(counts):,}" if sum(counts) else ""

    return [
        {
            "Level": test.level,
            "Marker": test.marker,
            "New author where it differs": change_rate(test.counts[1]),
            "Where it agrees": change_rate(test.counts[0]),
            "Chi-squared": "" if test.chi_squared is None else f"{test.chi_squared:.1f}",
            "p": "" if test.p_value is None else f"{test.p_value:.3f}" if test.p_value >= 0.001 else "under 0.001",
        }
        for test in association.tests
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


def evaluation_tables(evaluation: "Evaluation") -> dict[str, list[Row]]:
    by_field = {f"Figures by {evaluation.by}": evaluation_rows(evaluation)} if evaluation.groups else {}
    return (error_rate_tables(evaluation.rates) if evaluation.rates else {}) | by_field


def error_rate_tables(rates: "ErrorRates") -> dict[str, list[Row]]:
    """By title. Tables without a row are dropped."""
    tables: dict[str, list[Row]] = {
        **{f"False alarms by {by}": _rate_rows(by, rows) for by, rows in rates.false_alarms.items()},
        **{f"Unedited machine text caught, by {by}": _rate_rows(by, rows) for by, rows in rates.caught.items()},
        "Unedited machine essays caught": _rate_rows("source", rates.essays),
        "Unedited machine essays and emails of 100 words or more caught": _rate_rows("source", rates.essays_and_emails),
        "Machine text and polished text flagged, by kind of edit": _rate_rows("kind of edit", rates.edits),
        "Half-generated essays flagged": _rate_rows("source", rates.half_generated),
        "Essays with one 120-word generated passage flagged": _rate_rows("source", rates.with_insert),
        "Partly generated documents flagged": _rate_rows("source", rates.partly_generated),
        "Marked words against generated words": [
            {
                "Documents": each.name,
                "Precision %": "" if each.precision is None else each.precision,
                "Recall %": each.recall,
            }
            for each in rates.marking
        ],
        "Texts over 50 words left unscored": [
            {"Label": label.name, "Texts": label.texts, "Not scored %": str(label.share)} for label in rates.unscored
        ],
    }
    return {title: rows for title, rows in tables.items() if rows}


def _rate_rows(by: str, rates: Sequence["Rate"]) -> list[Row]:
    return [
        {
            by.capitalize(): rate.name,
            "Scored": rate.scored,
            "Not scored": rate.not_scored,
            "Flagged %": str(rate.flagged or ""),
            "Likely machine %": str(rate.likely_machine or ""),
            "Mixed %": str(rate.mixed or ""),
        }
        for rate in rates
    ]


def benchmark_tables(benchmark: "Benchmark") -> dict[str, list[Row]]:
    """Each table's name heads its first column."""
    tables: dict[str, list[Row]] = {}
    for table in benchmark.tables:
        figures = {entry.name: entry.figures[table] for entry in benchmark.entries if table in entry.figures}
        columns = dict.fromkeys(column for own in figures.values() for column in own)
        tables[table] = [
            {table: name, **{column: str(own.get(column, "")) for column in columns}} for name, own in figures.items()
        ]
    return tables


def shuffle_row(validation: Mapping[str, float]) -> Row:
    """One validation of an inversion run."""
    gap, margin = validation["shuffled_loss"] - validation["inversion_loss"], 1.96 * validation["shuffle_gap_error"]
    return {
        "Step": int(validation["step"]),
        "True vectors": f"{validation['inversion_loss']:.3f}",
        "Shuffled": f"{validation['shuffled_loss']:.3f}",
        "Difference": f"{gap:.3f} \u00b1 {margin:.3f}",
    }
