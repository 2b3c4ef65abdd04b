"""Verdicts and evidence in plain words."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..calibration.conformal import texts_needed
from ..changes.results import StyleChanges
from ..detect.calibration import RUNS_FROM_WORDS, Calibration, texts_needed_for_runs
from ..detect.results import Detection, Verdict
from ..match.results import Likeness, Match
from ..text import warnings
from ..text.own_words import Borrowed
from ..text.shares import share

if TYPE_CHECKING:
    from ..detect.detector import Refit

HEADLINES = {
    Verdict.LIKELY_MACHINE: "Likely machine-written",
    Verdict.MIXED: "Parts may be machine-written",
    Verdict.INCONCLUSIVE: "Inconclusive",
    Verdict.NO_EVIDENCE: "No evidence of machine writing",
    Verdict.NOT_SCORED: "Not scored",
}

BORROWED = {
    Borrowed.QUOTATION: "quotation",
    Borrowed.REFERENCES: "reference list",
    Borrowed.PROMPT: "prompt",
    Borrowed.REPEATED: "repeated text",
    Borrowed.TABLE: "table",
    Borrowed.CODE: "code",
    Borrowed.NOTE: "notes",
    Borrowed.CITATION: "citations",
}

_LIKENESSES = {
    None: ("", "One set is always nearest, even for a text from none of them, so use this only to rank texts."),
    Likeness.WEAK: (
        ", but the likeness is weak",
        "That is nearer than most unrelated texts, but other writers or models in the same genre are often as near.",
    ),
    Likeness.CLEAR: (
        ", with a clear likeness",
        "Hardly any unrelated text is as near. Another writer or model in the same genre can be, "
        "so this is a lead, and does not name an author.",
    ),
}
_SUSPECTS_NAMED = 20


def percent(rate: float) -> str:
    """For a rate that was chosen, and so is exact. `share` is for one that was measured."""
    return f"{100 * rate:g}%"


def headline(result: Detection) -> str:
    """A verdict on a small part of a text must not be read as one on the whole."""
    return HEADLINES[result.verdict] + (", but most was left out" if mostly_left_out(result) else "")


def mostly_left_out(result: Detection) -> str:
    left_out = 0 if result.reason else sum(span.words for span in result.left_out)
    return "".join(warnings.mostly_left_out(left_out, result.words))


def evidence(result: Detection) -> str:
    """The score as a count among reference humans, which cannot claim a finer rate than they support."""
    if result.reason:
        return result.reason
    by_run = rests_on_a_run(result)
    count = result.reference_runs_as_high if by_run else result.reference_humans_as_high
    if count == 0 and not result.verdict.is_flag:
        return "The score is high, but below the threshold, which allows for the reference writers who score highest."
    references = f"{result.reference_humans:,} human texts{_lengths(result)} in the reference set"
    one, many = ("has a passage that scores", "have a passage that scores") if by_run else ("scores", "score")
    if count == 0:
        return f"None of the {references} {one} this high."
    return f"{count:,} of the {references} {one if count == 1 else many} this high or higher."


def _lengths(result: Detection) -> str:
    fewest, most = result.reference_min_words, result.reference_max_words
    if not fewest:
        return ""
    return f" of {fewest:,} to {most:,} words" if most else f" of {fewest:,} words or more"


def rests_on_a_run(result: Detection) -> bool:
    """Whether a passage raised the flag, and the text as a whole would not have."""
    return result.verdict.is_flag and result.run_score is not None and (result.score or 0) <= (result.threshold or 0)


def marked_note(result: Detection) -> str:
    if not result.marked:
        return ""
    subject = "The marked passage holds" if len(result.marked) == 1 else f"{len(result.marked)} marked passages hold"
    return f"{subject} {share(result.marked_share or 0)} of the {result.words:,} words scored."


def reading_notes(result: Detection) -> list[str]:
    """What was left out of the text or changed in it before it was scored."""
    notes = []
    left_out: Counter[str] = Counter()
    for span in result.left_out:
        left_out[BORROWED[span.reason]] += span.words
    if left_out:
        kinds = ", ".join(f"{kind} {words:,}" for kind, words in left_out.items())
        notes.append(f"Left out {left_out.total():,} of {left_out.total() + result.words:,} words ({kinds}).")
    if result.wholly_quoted:
        notes.append("Nearly all of the text is in quotation marks, so it was read as the writer's own.")
    return [*notes, *(warning for warning in result.warnings if warning != mostly_left_out(result))]


def short_note(result: Detection, *more: str) -> str:
    """For a class's table, where an essay that is partly unread or disguised must not pass for an ordinary one."""
    left_out = sum(span.words for span in result.left_out if span.reason is not Borrowed.CITATION)
    notes = {
        f"{share(result.marked_share or 0)} marked": result.marked,
        f"{share(left_out / max(1, left_out + result.words))} left out": left_out,
        "hidden characters": result.hidden_characters,
        "look-alike letters": result.look_alike_letters,
    }
    brief = ", ".join([*(note for note, applies in notes.items() if applies), *more])
    said = [
        mostly_left_out(result),
        *warnings.disguised_characters(result.hidden_characters, result.look_alike_letters),
    ]
    sentences = " ".join(warning for warning in result.warnings if warning not in said)
    return ". ".join(filter(None, [brief, sentences]))


def essays_wanted(rate: float) -> str:
    return (
        f"A false-alarm rate of {percent(rate)} needs at least {texts_needed(rate):,} human texts. "
        "Use work written under supervision "
        "or before 2023: a generated essay among them raises the threshold, and lets others like it pass."
    )


def calibration_notes(calibration: Calibration) -> list[str]:
    texts, rate = calibration.bands[0].size, calibration.false_alarm_rate
    notes = [f"Calibrated on {texts:,} human texts, for {percent(rate)} false alarms."]
    if calibration.thresholds(calibration.bands[-1].min_words).run is None:
        needed = texts_needed(rate) if calibration.sentence_scale else texts_needed_for_runs(rate)
        notes.append(
            f"A single passage cannot raise a flag yet: that needs {needed:,} texts of {RUNS_FROM_WORDS} words or more."
        )
    return notes


def refit_notes(refit: "Refit") -> list[str]:
    """What to know before using a new calibration."""
    notes, texts = calibration_notes(refit.calibration), refit.calibration.bands[0].size
    if suspects := refit.suspects:
        ranked = sorted(suspects, key=lambda each: -(each.score or 0))
        more = f" and {len(ranked) - _SUSPECTS_NAMED} more" if len(ranked) > _SUSPECTS_NAMED else ""
        notes.append(
            f"These look generated to the earlier calibration ({len(suspects)} of {texts:,}): "
            f"{', '.join(str(each.id) for each in ranked[:_SUSPECTS_NAMED])}{more}. They were kept, and raise the "
            "thresholds. Remove only those whose origin you cannot vouch for: without its honest high scorers, "
            "a calibration flags more people than it says."
        )
    return notes


def nearest_set(result: Match) -> str:
    """For a table, where a name alone would read as a finding."""
    if result.declined:
        return "None of these"
    if result.likeness is Likeness.ORDINARY:
        return "None stands out"
    return f"{result.nearest} (weak likeness)" if result.likeness is Likeness.WEAK else result.nearest or ""


def match_words(result: Match) -> tuple[str, str]:
    """A headline, and what the similarity to the nearest set does and does not show."""
    nearest, similarity = result.nearest, f"{result.score:.3f}"
    if result.declined:
        return "None of these sets is near enough", (
            f"The nearest is {nearest}, with similarity {similarity}. About {percent(result.decline_rate or 0)} of "
            "texts are this far from a set by their own writer or model, and more if the genre differs."
        )
    if result.likeness is Likeness.ORDINARY:
        return "Even the nearest set does not stand out", (
            f"The nearest is {nearest}, with similarity {similarity}. Unrelated texts are often as near, so this is "
            "no sign of a shared writer or model. It does not rule one out."
        )
    strength, meaning = _LIKENESSES[result.likeness]
    return f"Nearest set: {nearest}{strength}", f"Similarity {similarity}. {meaning}"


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
        f"among {len(scored)} honest texts is {chance_of_any(rate, len(scored))}."
    )


def changes_summary(results: list[StyleChanges]) -> list[str]:
    read = [result for result in results if not result.reason]
    if len(read) < 2 or (rate := read[0].false_alarm_rate) is None:
        return []
    return [
        f"{sum(bool(result.boundaries) for result in read)} of {len(read)} texts have a boundary. If each had one "
        f"author, the chance that at least one would get a boundary is {chance_of_any(rate, len(read))}."
    ]


def chance_of_any(rate: float, texts: int) -> str:
    chance = 1 - (1 - rate) ** texts
    return "over 99%" if chance > 0.99 else share(chance)


def cancelled_notice(ready: int, total: int) -> list[str]:
    if not total:
        return ["Cancelled while the files were being read. No text was checked."]
    rest = "One was" if total - ready == 1 else f"The other {total - ready} were"
    return [f"Cancelled after {ready} of {total} texts. {rest} not checked."] if ready < total else []


def percent_span(percentages: Iterable[float | None]) -> str:
    shown = [share(each / 100) for each in sorted(each for each in percentages if each is not None)]
    return " to ".join(dict.fromkeys(shown[:1] + shown[-1:])).replace("% to", " to")
