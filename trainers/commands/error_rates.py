"""`lusr evaluate` with the zero-shot protocol."""

from dataclasses import replace
from pathlib import Path

from lusr_core.cli.output import print_json, print_table, warn, with_progress
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.detect.loading import fast_folder
from lusr_core.locations import SENTENCE_WEIGHTS
from lusr_core.records.evaluation import Evaluation
from lusr_core.report.figures import error_rate_tables, evaluation_rows
from lusr_core.report.headlines import EVALUATIONS_FOLDER
from lusr_core.report.wording import percent

from ..evaluation.drawn_texts import DrawnTexts
from ..evaluation.error_rates import error_rates
from ..evaluation.zero_shot import summarise


def measure(detector: ZeroShotDetector, texts: DrawnTexts, by: str, twin: str | None) -> Evaluation:
    calibration = detector.checked_calibration()
    kinds = [texts.labelled, texts.half_generated, texts.partly_generated, texts.with_insert]
    scored = detector.score_many(row.own_text for rows in kinds for row in rows)
    results = iter(
        [replace(each, passages=(), sentences=()) for each in with_progress(scored, "Scoring", sum(map(len, kinds)))]
    )
    labelled, half_generated, partly_generated, with_insert = ([(row, next(results)) for row in rows] for rows in kinds)
    overall, groups = summarise(texts.labelled, (result for _, result in labelled), by)
    return Evaluation(
        corpus=texts.corpus,
        limit=texts.limit,
        by=by,
        calibration_hash=calibration.hash,
        false_alarm_rate=calibration.false_alarm_rate,
        overall=overall,
        groups=groups,
        rates=error_rates(labelled, half_generated, partly_generated, with_insert),
        sources=list(texts.sources) or None,
        weights_hash=calibration.weights_hash,
        twin=twin,
    )


def record_file(name: str, model: str | None, fast: bool) -> Path:
    folder = Path(model) if model else SENTENCE_WEIGHTS
    return (fast_folder(folder) if fast else folder) / EVALUATIONS_FOLDER / f"{name}.json"


def print_evaluation(evaluation: Evaluation, texts: DrawnTexts, as_json: bool) -> None:
    if as_json:
        print_json(evaluation.model_dump(mode="json"))
    else:
        print_table(evaluation_rows(evaluation))
        for title, rows in error_rate_tables(evaluation.rates).items() if evaluation.rates else ():
            print(f"\n{title}")
            print_table(rows)
    warn(
        f"{len(texts.labelled) + len(texts.partly_generated):,} of {texts.available:,} texts, at thresholds set for "
        f"{percent(evaluation.false_alarm_rate)} false alarms. Rates are of the scored texts; "
        "brackets hold 95% intervals."
    )
