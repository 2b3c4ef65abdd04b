"""How often each kind of text is flagged, with 95% intervals."""

from collections.abc import Callable, Sequence
from typing import Self

from pydantic import BaseModel

from ..datasets.corpus import LabelledText
from ..datasets.rows import grouped
from ..detect.results import Detection, Verdict
from ..text.screening import MIN_WORDS
from ..text.windows import count_words
from .marking import Marking, markings
from .metrics import Estimate, rate_estimate

ALL = "all"

_LENGTHS = {"under 150 words": 150, "150 to 299": 300, "300 to 599": 600, "600 to 1,499": 1500, "1,500 or more": 1e18}
_LANGUAGES: dict[bool | str | None, str] = {True: "English", False: "not English", None: "not recorded"}
# Among fewer texts, one flag would make a population the worst.
_SMALLEST_WORST_POPULATION = 30
_LONG_ENOUGH = 100

Judged = tuple[LabelledText, Detection]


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


def error_rates(
    judged: Sequence[Judged],
    half_generated: Sequence[Judged],
    partly_generated: Sequence[Judged],
    with_insert: Sequence[Judged] = (),
) -> ErrorRates:
    human = [pair for pair in judged if pair[0].label == "human"]
    generated = [pair for pair in judged if pair[0].is_generated]
    knows_languages = any(row.native is not None for row, _ in human)
    return ErrorRates(
        false_alarms={
            "population": _with_total(human, _population),
            "length": _by_length(human),
            "native language": _by(human, _language) if knows_languages else [],
        },
        caught={
            "source": _with_total(generated, _source),
            "generator": _by(generated, lambda row: row.generator or "not recorded"),
            "length": _by_length(generated),
        },
        essays=_with_total([pair for pair in generated if pair[0].is_essay], _source),
        edits=_by([pair for pair in judged if pair[0].label == "machine"], lambda row: row.variant),
        half_generated=_with_total(half_generated, _source),
        partly_generated=_with_total(partly_generated, _source),
        unscored=_unscored(judged),
        essays_and_emails=_with_total([pair for pair in generated if _is_long_essay_or_email(pair[0])], _population),
        with_insert=_with_total(with_insert, _source),
        marking=markings(
            {
                "half-generated": half_generated,
                "one inserted passage": with_insert,
                "partly generated": partly_generated,
            }
        ),
    )


def _source(row: LabelledText) -> str:
    return row.source


def _population(row: LabelledText) -> str:
    return " / ".join(filter(None, [row.source, row.domain]))


def _is_long_essay_or_email(row: LabelledText) -> bool:
    return any(genre in (row.domain or "") for genre in ("essay", "email")) and count_words(row.text) >= _LONG_ENOUGH


def _language(row: LabelledText) -> str:
    return _LANGUAGES.get(row.native, str(row.native))


def _by(judged: Sequence[Judged], name_of: Callable[[LabelledText], str]) -> list[Rate]:
    groups = grouped(judged, lambda pair: name_of(pair[0]))
    return [Rate.of(name, [result for _, result in groups[name]]) for name in sorted(groups)]


def _with_total(judged: Sequence[Judged], name_of: Callable[[LabelledText], str]) -> list[Rate]:
    return [*_by(judged, name_of), *_by(judged, lambda _: ALL)]


def _by_length(judged: Sequence[Judged]) -> list[Rate]:
    """By the words that were scored."""
    results = (result for _, result in judged)
    groups = grouped(results, lambda result: next(name for name, under in _LENGTHS.items() if result.words < under))
    return [Rate.of(name, groups[name]) for name in _LENGTHS if name in groups]


def _unscored(judged: Sequence[Judged]) -> list[Unscored]:
    long_enough = [pair for pair in judged if count_words(pair[1].text) > MIN_WORDS]
    figures = []
    for rate in _with_total(long_enough, lambda row: row.label):
        texts = rate.scored + rate.not_scored
        figures.append(Unscored(name=rate.name, texts=texts, share=rate_estimate(rate.not_scored, texts)))
    return figures
