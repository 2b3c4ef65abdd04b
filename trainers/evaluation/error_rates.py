"""How often each kind of text is flagged, with 95% intervals."""

from collections.abc import Callable, Sequence

from lusr_core.datasets.corpus import LabelledText
from lusr_core.datasets.rows import grouped
from lusr_core.detect.results import Detection
from lusr_core.records.evaluation import ErrorRates, Rate, Unscored
from lusr_core.records.metrics import rate_estimate
from lusr_core.text.screening import MIN_WORDS
from lusr_core.text.windows import count_words

from .marking import markings

ALL = "all"

_LENGTHS = {"under 150 words": 150, "150 to 299": 300, "300 to 599": 600, "600 to 1,499": 1500, "1,500 or more": 1e18}
_LANGUAGES: dict[bool | str | None, str] = {True: "English", False: "not English", None: "not recorded"}
_LONG_ENOUGH = 100

Judged = tuple[LabelledText, Detection]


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
