"""The record of a detector's error rates on one corpus, with 95% intervals."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from ..detect.results import Detection, Verdict
from ..storage import StoredModel
from .metrics import Estimate, rate_estimate

# Among fewer texts, one flag would make a population the worst.
_SMALLEST_WORST_POPULATION = 30


class Marking(BaseModel):
    """Percentages of words, over all the documents. `likely_machine` marks every word, and no flag marks none."""

    name: str
    precision: float | None
    recall: float | None


class Rate(BaseModel):
    """Percentages are of the texts that were scored."""

    name: str
    scored: int
    not_scored: int
    flagged: Estimate | None
    likely_machine: Estimate | None
    mixed: Estimate | None

    @classmethod
    def of(cls, name: str, results: Sequence[Detection]) -> Self:
        verdicts = [result.verdict for result in results if result.score is not None]

        def share(*counted: Verdict) -> Estimate | None:
            return rate_estimate(sum(map(verdicts.count, counted)), len(verdicts)) if verdicts else None

        return cls(
            name=name,
            scored=len(verdicts),
            not_scored=len(results) - len(verdicts),
            flagged=share(Verdict.LIKELY_MACHINE, Verdict.MIXED),
            likely_machine=share(Verdict.LIKELY_MACHINE),
            mixed=share(Verdict.MIXED),
        )


class Unscored(BaseModel):
    name: str
    texts: int
    share: Estimate


class ErrorRates(BaseModel):
    """A list that has a total ends with it."""

    false_alarms: dict[str, list[Rate]]
    """Of human texts: by population, length and native language."""
    caught: dict[str, list[Rate]]
    """Of unedited machine texts: by source, generator and length."""
    essays: list[Rate]
    """Unedited machine essays, by source."""
    edits: list[Rate]
    """Every text labelled machine, by `variant`."""
    half_generated: list[Rate]
    partly_generated: list[Rate]
    unscored: list[Unscored]
    """Of texts over 50 words, by label."""
    essays_and_emails: list[Rate] = []
    """Unedited machine ones of 100 words or more, by source and domain. Version 2 has none of the lists from here."""
    with_insert: list[Rate] = []
    marking: list[Marking] = []

    @property
    def worst_population(self) -> Rate | None:
        measured = [(each.flagged, each) for each in self.false_alarms["population"][:-1] if each.flagged]
        sizeable = [pair for pair in measured if pair[1].scored >= _SMALLEST_WORST_POPULATION] or measured
        return max(sizeable, key=lambda pair: pair[0])[1] if sizeable else None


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
