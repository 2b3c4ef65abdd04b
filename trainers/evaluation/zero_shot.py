"""The zero-shot protocol: ranking quality, and error rates at the calibrated threshold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from lusr_core.datasets.corpus import LabelledText
from lusr_core.detect.results import Detection
from lusr_core.records.evaluation import GroupFigures
from lusr_core.records.metrics import auroc_estimate, rate_estimate


def summarise(
    rows: Sequence[LabelledText], results: Iterable[Detection], by: str
) -> tuple[GroupFigures, list[GroupFigures]]:
    """Figures overall and for each value of the field `by`.

    Polished text is mostly its human writer's words, so it gets rows of its own and stays out of the total.
    """
    plain = []
    groups = defaultdict(list)
    for row, result in zip(rows, results, strict=True):
        name = str(getattr(row, by) or "none")
        groups[f"{name} (polished)" if row.is_polished else name].append((row, result))
        if not row.is_polished:
            plain.append((row, result))
    return _figures("all", plain), [_figures(name, groups[name]) for name in sorted(groups)]


def _figures(name: str, pairs: Sequence[tuple[LabelledText, Detection]]) -> GroupFigures:
    scores: dict[str, list[float]] = {"human": [], "machine": []}
    flags = {"human": 0, "machine": 0}
    for row, result in pairs:
        if result.score is not None:
            scores[row.label].append(result.score)
            flags[row.label] += result.verdict.is_flag
    human, machine = scores["human"], scores["machine"]
    return GroupFigures(
        name=name,
        human=len(human),
        machine=len(machine),
        not_scored=len(pairs) - len(human) - len(machine),
        auroc=auroc_estimate(human, machine) if human and machine else None,
        auroc_1=auroc_estimate(human, machine, max_fpr=0.01) if human and machine else None,
        false_alarms=rate_estimate(flags["human"], len(human)) if human else None,
        caught=rate_estimate(flags["machine"], len(machine)) if machine else None,
    )
