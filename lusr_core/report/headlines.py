"""A detector's recorded evaluations, and the few figures of each that a reader should see first."""

from dataclasses import dataclass
from pathlib import Path

from ..detect.calibration import Calibration
from ..records.evaluation import ErrorRates, Evaluation
from ..records.metrics import Estimate

EVALUATIONS_FOLDER = "evaluations"

_BY_VARIANT = {
    "humanized": "caught, of {:,} machine texts that a humanizer reworded",
    "persona": "caught, of {:,} machine texts written in a requested voice",
}


@dataclass(frozen=True)
class Headline:
    estimate: Estimate
    caption: str


def recorded_evaluations(folder: Path, calibration: Calibration | None) -> dict[str, Evaluation]:
    """Only those measured with this calibration: any other would state error rates that no longer hold.

    Those of current models come first. A twin's records follow them all, and say what they are.
    They go when the last of the others does.
    """
    paths = sorted((folder / EVALUATIONS_FOLDER).glob("*.json"), reverse=True)
    paths.sort(key=lambda path: (path.stem != "current-models", not path.stem.startswith("current")))
    records = {path.stem: Evaluation.load(path) for path in paths}
    current = calibration.hash if calibration else None
    own = {name: each for name, each in records.items() if each.calibration_hash == current and not each.twin}
    return own | {name: each for name, each in records.items() if each.twin and own}


def headlines(evaluation: Evaluation) -> list[Headline]:
    overall = evaluation.overall
    figures = [(overall.false_alarms, f"false alarms, on {overall.human:,} human texts")]
    if evaluation.rates:
        figures += _of_rates(evaluation.rates)
    else:
        if (worst := evaluation.worst_false_alarms) and len(evaluation.groups) > 1:
            figures.append((worst.false_alarms, f"in the worst {evaluation.by} ({worst.name}, {worst.human:,} texts)"))
        figures.append((overall.caught, f"caught, of {overall.machine:,} machine texts"))
    return [Headline(estimate, caption) for estimate, caption in figures if estimate]


def _of_rates(rates: ErrorRates) -> list[tuple[Estimate | None, str]]:
    figures = []
    if worst := rates.worst_population:
        figures.append((worst.flagged, f"false alarms in the worst population, {worst.name} ({worst.scored:,} texts)"))
    for rows, caption in (
        (rates.essays, "caught, of {:,} unedited machine essays")
        if rates.essays
        else (rates.essays_and_emails, "caught, of {:,} unedited machine essays and emails of 100 words or more"),
        (rates.caught["source"], "caught, of {:,} unedited machine texts of any genre"),
        *(([each], _BY_VARIANT[each.name]) for each in rates.edits if each.name in _BY_VARIANT),
        (rates.with_insert, "flagged, of {:,} essays with one 120-word generated passage"),
        (rates.half_generated, "flagged, of {:,} half-generated essays"),
        (rates.partly_generated, "flagged, of {:,} partly generated documents"),
    ):
        figures += [(total.flagged, caption.format(total.scored)) for total in rows[-1:]]
    return figures + [
        (each.share, f"not scored, of {each.texts:,} texts over 50 words") for each in rates.unscored[-1:]
    ]
