"""A comparison with drafts in plain words."""

from collections import defaultdict
from collections.abc import Iterator

from ..detect.results import Detection, Verdict
from ..text.screening import MIN_WORDS
from ..text.warnings import counted
from .results import DraftComparison, Kind

FORGERY = "A draft can be forged, or written after the final text, so ask the writer to talk you through it."

_READINGS = {
    Verdict.LIKELY_MACHINE: "read{s} as machine-written",
    Verdict.MIXED: "read{s} in part as machine-written",
    Verdict.INCONCLUSIVE: "score{s} high, but not high enough for a flag",
    Verdict.NO_EVIDENCE: "show{s} no sign of a model",
    Verdict.NOT_SCORED: "could not be scored",
}
_FRACTIONS = {
    0.02: "almost none",
    0.05: "a twentieth",
    1 / 10: "a tenth",
    1 / 5: "a fifth",
    1 / 4: "a quarter",
    1 / 3: "a third",
    2 / 5: "two fifths",
    1 / 2: "half",
    3 / 5: "three fifths",
    2 / 3: "two thirds",
    3 / 4: "three quarters",
    4 / 5: "four fifths",
    9 / 10: "nine tenths",
    0.98: "nearly all",
}


def summary(comparison: DraftComparison) -> str:
    return " ".join([*_of_drafts(comparison), _of_shares(comparison), *_of_parts(comparison), FORGERY])


def _of_drafts(comparison: DraftComparison) -> Iterator[str]:
    drafts, numbers = comparison.versions[:-1], defaultdict(list)
    for number, draft in enumerate(drafts, start=1):
        numbers[_reading(draft), draft.verdict.is_flag].append(str(number))
    for (reading, is_flag), own in numbers.items():
        is_one = len(own) == 1
        subject = "The draft" if len(drafts) == 1 else f"Draft{'s' * (not is_one)} {_listed(own)}"
        reading = reading.format(s="s" * is_one)
        if is_flag:
            itself, it = ("itself", "it") if is_one else ("themselves", "they")
            yield f"{subject} {itself} {reading}, so {it} cannot show that a person wrote the text."
        else:
            yield f"{subject} {reading}."


def _of_shares(comparison: DraftComparison) -> str:
    it = "it" if len(comparison.versions) == 2 else "them"
    if comparison.added == 1:
        return f"Nothing in the final text comes from {it}."
    verbs = {Kind.KEPT: f"is kept from {it}", Kind.REWORDED: f"rewords {it}"}
    shares = sorted(((comparison.share(kind), verb) for kind, verb in verbs.items()), reverse=True)
    (most, verb), (rest, other) = shares
    second = f", and {_fraction(rest)} {other}" if rest >= 0.04 else ""
    return f"{_fraction(most).capitalize()} of the final text {verb}{second}."


def _of_parts(comparison: DraftComparison) -> Iterator[str]:
    for kind, part in comparison.parts.items():
        count = comparison.words(kind)
        words = f"The {counted(count, f'{kind} word')}"
        if count >= MIN_WORDS:
            # What a model rewords is its writing too, so this flag does not say whose the ideas are.
            why = ", as they can when a model polishes a text" * (kind is Kind.REWORDED and part.verdict.is_flag)
            yield f"{words} {_reading(part).format(s='')}{why}."
        elif kind is Kind.ADDED:
            yield f"{words} {'is' if count == 1 else 'are'} too few to score."


def _reading(result: Detection) -> str:
    return _READINGS[result.verdict]


def _fraction(share: float) -> str:
    return "all" if share == 1 else _FRACTIONS[min(_FRACTIONS, key=lambda named: abs(named - share))]


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
