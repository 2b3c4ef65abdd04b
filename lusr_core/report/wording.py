"""Verdicts and evidence in plain words."""

from ..detectors.results import Detection, Match, StyleChanges, Verdict

HEADLINES = {
    Verdict.LIKELY_MACHINE: "Likely machine-written",
    Verdict.MIXED: "Parts may be machine-written",
    Verdict.INCONCLUSIVE: "Inconclusive",
    Verdict.NO_EVIDENCE: "No evidence of machine writing",
    Verdict.NOT_SCORED: "Not scored",
}

_FLAG_ADVICE = (
    "A flag is not proof: some people write this way. Before you act, look at drafts and version history, "
    "and talk with the writer about the work."
)
ADVICE = {
    Verdict.LIKELY_MACHINE: _FLAG_ADVICE,
    Verdict.MIXED: _FLAG_ADVICE,
    Verdict.INCONCLUSIVE: "This is not a flag. The score is above most people's, but honest writers reach it too.",
    Verdict.NO_EVIDENCE: "A low score does not prove that a person wrote it: edited machine text can pass.",
    Verdict.NOT_SCORED: "This says nothing about who wrote it.",
}


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def evidence(result: Detection) -> str:
    """The score as a count among reference humans, which cannot claim a finer rate than they support."""
    if result.reason:
        return result.reason
    references = f"{result.reference_humans:,} human texts of similar length in the reference set"
    if result.reference_humans_as_high == 0:
        return f"None of the {references} scores this high."
    verb = "scores" if result.reference_humans_as_high == 1 else "score"
    return f"{result.reference_humans_as_high:,} of the {references} {verb} this high or higher."


def humans_as_similar(result: Match) -> str:
    """How many reference humans are as similar to the nearest set, such as `3 of 400`."""
    if not (result.reference_humans and result.nearest):
        return ""
    return f"{result.reference_humans_as_similar[result.nearest]:,} of {result.reference_humans:,}"


def batch_summary(results: list[Detection]) -> str:
    scored = [result for result in results if result.score is not None]
    summary = f"{len(results)} texts: {sum(result.verdict.is_flag for result in scored)} flagged"
    if len(scored) < len(results):
        summary += f", {len(results) - len(scored)} not scored"
    if len(scored) < 2 or (rate := scored[0].false_alarm_rate) is None:
        return summary + "."
    return (
        f"{summary}. At a {percent(rate)} false-alarm rate, the chance of at least one flag "
        f"among {len(scored)} honest texts is {_chance_of_any(rate, len(scored))}."
    )


def changes_summary(results: list[StyleChanges]) -> list[str]:
    read = [result for result in results if not result.reason]
    if len(read) < 2 or (rate := read[0].false_alarm_rate) is None:
        return []
    return [
        f"{sum(bool(result.boundaries) for result in read)} of {len(read)} texts have a boundary. If each had one "
        f"author, the chance that at least one would get a boundary is {_chance_of_any(rate, len(read))}."
    ]


def _chance_of_any(rate: float, texts: int) -> str:
    chance = 1 - (1 - rate) ** texts
    return "over 99%" if chance > 0.99 else f"{chance:.0%}" if chance >= 0.01 else "under 1%"


def cancelled_notice(ready: int, total: int) -> list[str]:
    return [f"Cancelled after {ready} of {total} texts."] if ready < total else []
