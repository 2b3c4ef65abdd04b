"""A comparison with a writer's earlier work, in words."""

from pathlib import PurePosixPath

from ..text.shares import share
from ..writers.baseline import Comparison, Standing
from ..writers.calibration import WriterCalibration
from .tables import Row
from .templates import render
from .wording import percent, percent_span

STANDINGS = {
    Standing.UNLIKE: "Unlike earlier work",
    Standing.NOT_UNUSUAL: "Not unusual",
    Standing.NOT_COMPARED: "Not compared",
}
CAUTION = (
    "A difference is no flag, and does not say who wrote the text. "
    "Another kind of assignment, a tutor, a grammar tool or plain progress can cause it."
)


def comparison_row(comparison: Comparison) -> Row:
    return {
        "Earlier work": STANDINGS[comparison.standing],
        "Distance": comparison.distance,
        "Distance threshold": comparison.threshold,
        "Earlier texts": len(comparison.known),
        "Not compared because": comparison.reason or "",
    }


def comparison_html(comparison: Comparison, calibration: WriterCalibration) -> str:
    return render(
        "writer_baseline.html",
        comparison=comparison,
        headline=STANDINGS[comparison.standing],
        caution=CAUTION,
        rates="" if comparison.reason else error_rates(calibration, len(comparison.known)),
        files=[PurePosixPath(known_id).name for known_id in comparison.known],
        revision=calibration.hash,
    )


def error_rates(calibration: WriterCalibration, known_texts: int) -> str:
    """What the comparison was set for, and what it did for other writers with this many known texts."""
    sentences = [f"The comparison is set to call {percent(calibration.false_alarm_rate)} of honest texts unlike."]
    measured = calibration.measured_with(known_texts)
    if adults := [rates for rates in measured if not rates.are_students]:
        texts = adults[0].known_texts
        sentences.append(
            f"Tested with {texts} earlier text{'s' * (texts != 1)} on adult writers, it did so for "
            f"{percent_span(rates.false_alarms for rates in adults)} of their own texts, "
            f"{percent_span(rates.machines_caught for rates in adults)} of machine-written substitutes and "
            f"{percent_span(rates.others_caught for rates in adults)} of other people's."
        )
    sentences += [
        f"Of {rates.texts} honest student essays, it called {share(rates.false_alarms / 100)} unlike."
        for rates in measured
        if rates.are_students
    ]
    return " ".join(sentences)
