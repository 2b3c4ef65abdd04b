"""What each candidate recipe catches once its worst held-out source keeps the rate."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lusr_core.calibration.conformal import conformal_threshold
from lusr_core.detect.calibration import DEFAULT_FALSE_ALARM_RATE
from lusr_core.errors import InputError
from lusr_core.records.benchmark import Benchmark, BenchmarkEntry, Figures
from lusr_core.records.metrics import Estimate, rate_estimate

from .hold_out import FoldScores

FLAGGED = "Flagged, %"
FALSE_ALARMS = "False alarms, %"


def hold_out_record(corpus: str, candidates: Mapping[str, Sequence[FoldScores]]) -> Benchmark:
    folds = next(iter(candidates.values()))
    human = sum(len(scores) for fold in folds for scores in fold.human.values())
    fold_count = "one fold" if len(folds) == 1 else f"{len(folds)} folds"
    description = (
        f"Single windows, {human:,} of them from held-out human sources, over {fold_count} with one seed. "
        "Machine text is flagged at the threshold that gives the worst held-out source 1% false alarms. "
        "False alarms are at the one that gives familiar sources 1%. "
        "The intervals treat windows as independent, and leave out the doubt in the threshold."
    )
    entries = [BenchmarkEntry(name=name, model=name, figures=hold_out_figures(own)) for name, own in candidates.items()]
    return Benchmark(protocol="hold-out", corpus=corpus, description=description, entries=entries)


def hold_out_figures(folds: Sequence[FoldScores]) -> Figures:
    flagged: dict[str, list[bool]] = defaultdict(list)
    false_alarms: dict[str, list[bool]] = defaultdict(list)
    for fold in folds:
        if not (fold.human and fold.familiar):
            raise InputError("Each fold needs human texts of 50 words or more, in its sources and outside them.")
        strictest = max(conformal_threshold(scores, DEFAULT_FALSE_ALARM_RATE) for scores in fold.human.values())
        for kind, scores in fold.machine.items():
            flagged[kind] += [score > strictest for score in scores]
        usual = conformal_threshold(fold.familiar, DEFAULT_FALSE_ALARM_RATE)
        for source, scores in fold.human.items():
            false_alarms[source] += [score > usual for score in scores]
    by_source = _rates(false_alarms)
    return {FLAGGED: _rates(flagged), FALSE_ALARMS: {"Worst": max(by_source.values())} | by_source}


def _rates(outcomes: Mapping[str, Sequence[bool]]) -> dict[str, Estimate]:
    return {name: rate_estimate(sum(own), len(own)) for name, own in outcomes.items()}
