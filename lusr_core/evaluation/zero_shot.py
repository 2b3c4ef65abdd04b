"""The zero-shot protocol: ranking quality, and error rates at the calibrated threshold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from ..datasets.corpus import LabelledText
from ..detect.results import Detection
from ..storage import StoredModel
from .error_rates import ErrorRates
from .metrics import Estimate, auroc_estimate, rate_estimate


class GroupFigures(BaseModel):
    """Counts and rates are of the texts that were scored."""

    name: str
    human: int
    machine: int
    not_scored: int
    auroc: Estimate | None
    auroc_1: Estimate | None
    false_alarms: Estimate | None
    caught: Estimate | None


class Evaluation(StoredModel):
    FORMAT = "lusr-evaluation"
    VERSION = 3

    corpus: str
    limit: int | None
    """The most texts drawn of each label in each source, if the figures are on a subset."""
    by: str
    calibration_hash: str
    false_alarm_rate: float
    overall: GroupFigures
    groups: list[GroupFigures]
    rates: ErrorRates | None = None
    """Version 1 has none."""
    sources: list[str] | None = None
    """The only ones taken from the corpus, if it was narrowed."""
    weights_hash: str | None = None
    twin: str | None = None
    """How the measured weights differ from those whose card shows this record."""
    note: str | None = None
    """What a reader must know of the texts, such as their generators and dates."""

    @property
    def worst_false_alarms(self) -> GroupFigures | None:
        measured = [(group.false_alarms.value, group) for group in self.groups if group.false_alarms]
        return max(measured, key=lambda pair: pair[0])[1] if measured else None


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
