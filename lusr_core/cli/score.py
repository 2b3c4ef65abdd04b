from typing import Annotated

import typer

from .options import AsJson, CalibrationFile, Device, Inputs, Model, TextColumn
from .output import print_results, warn, with_progress


def score(
    inputs: Inputs,
    as_json: AsJson = False,
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="The share of human texts that may be flagged. By default 0.01, which is 1%.")
    ] = None,
    text_column: TextColumn = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
) -> None:
    """Say whether each text reads as machine-written."""
    from ..detectors.zero_shot import ZeroShotDetector
    from ..documents import read_documents
    from ..report.tables import detection_rows
    from ..report.wording import ADVICE, batch_summary

    detector = ZeroShotDetector.from_pretrained(model, calibration=calibration, device=device)
    results = detector.score_many(read_documents(inputs, text_column=text_column), false_alarm_rate=false_alarm_rate)
    shown = print_results(with_progress(results, "Scoring"), as_json, detection_rows)
    if len(shown) > 1:
        warn(batch_summary(shown))
    if flagged := next((result for result in shown if result.verdict.is_flag), None):
        warn(ADVICE[flagged.verdict])
