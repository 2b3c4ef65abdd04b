"""The About page, whose error rates are those of the calibration and the rate in use."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from ..calibration.binding import CALIBRATION_FILE
from ..detect.calibration import Calibration
from ..locations import RESULTS, SENTENCE_WEIGHTS
from ..records.evaluation import Evaluation
from ..text.shares import share
from .figures import evaluation_tables
from .headlines import EVALUATIONS_FOLDER, headlines, recorded_evaluations
from .tables import Row
from .templates import render


def about_html(folder: Path, calibration: Calibration, rate: float) -> str:
    """`folder` holds the weights that the app was started with."""
    recorded = recorded_evaluations(folder, calibration)
    evaluations = {name: each for name, each in recorded.items() if each.false_alarm_rate == rate}
    is_default = calibration.hash == Calibration.load(SENTENCE_WEIGHTS / CALIBRATION_FILE).hash
    return render(
        "about.html",
        calibration=calibration,
        rate=rate,
        evaluations=evaluations,
        measured_rate=next((each.false_alarm_rate for each in recorded.values()), None),
        rows=default_detector_rows() if is_default and evaluations else [],
        headlines=headlines,
        tables=evaluation_tables,
    )


def default_detector_rows() -> list[Row]:
    """The table of error rates in the README."""
    figures = tomllib.loads((RESULTS / "headlines.toml").read_text(encoding="utf-8"))["figures"]
    return [_row(figure) for figure in figures]


def _row(figure: Mapping[str, str]) -> Row:
    evaluation = Evaluation.load(SENTENCE_WEIGHTS / EVALUATIONS_FOLDER / f"{figure['record']}.json")
    texts, flagged, decimals = evaluation.overall.human, evaluation.overall.false_alarms, 1
    if "rates" in figure:
        rate = next(each for each in getattr(evaluation.rates, figure["rates"]) if each.name == figure["row"])
        texts, flagged, decimals = rate.scored, rate.flagged, 0
    assert flagged
    value, low, high = (share(each / 100, decimals) for each in flagged)
    interval = f"{low}\u2013{high}".replace("%", "")
    return {
        "Texts": f"{texts:,} {figure['texts']}",
        "Written by": figure["written_by"],
        "Flagged": f"{value} ({interval})",
    }
