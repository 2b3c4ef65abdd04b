"""The nearest family of generators, and the evidence for one author or two, in words."""

import datetime
from collections.abc import Sequence

from ..attribution.families import PEOPLE, FamilyMatch, FamilyRecord
from ..attribution.same_author import HIGHEST_RATIO, Evidence, SameAuthor, SameAuthorCalibration
from ..text.shares import share
from .folders import report_page
from .tables import Row, identities, warning_cells
from .templates import render
from .wording import percent_span

EVIDENCE = {
    Evidence.MODERATE_DIFFERENT: "Moderate support for different authors",
    Evidence.WEAK_DIFFERENT: "Weak support for different authors",
    Evidence.NEITHER: "No support either way",
    Evidence.WEAK_SAME: "Weak support for one author",
    Evidence.MODERATE_SAME: "Moderate support for one author",
}
SAME_AUTHOR_CAUTION = (
    "This holds for people's texts of one genre, with no disguise. A shared subject, template or chatbot makes two "
    "authors look like one, and a change of genre makes one look like two. It never identifies anyone by itself."
)


def family_headline(result: FamilyMatch) -> str:
    if result.reason:
        return "Not compared"
    return f"Most like {result.family}" if result.family else "No family stands out"


def family_ranking(result: FamilyMatch) -> list[str]:
    """Empty if the prototype of people is nearest, as it is for many machine texts: that only means that none fits."""
    return [] if result.nearest == PEOPLE else [name for name in result.similarities if name != PEOPLE]


def family_rows(results: Sequence[FamilyMatch]) -> list[Row]:
    return [
        identity
        | {"Finding": family_headline(result)}
        | (
            {"Nearest": result.nearest, "Lead": round(result.score or 0, 3)}
            if family_ranking(result)
            else {"Nearest": "", "Lead": None}
        )
        | ({"Not compared because": result.reason or ""} if any(each.reason for each in results) else {})
        | warnings
        for identity, result, warnings in zip(identities(results), results, warning_cells(results), strict=True)
    ]


def family_accuracy(record: FamilyRecord) -> str:
    sentences = ["This does not say whether a text is machine-written, and many that are fit no family."]
    if rates := record.measured:
        right = share(rates.nearest_right / 100)
        sentences.append(f"Of {rates.texts} unedited texts by current models, the nearest was right for {right}.")
        if rates.named_right is not None:
            named, right = share(rates.named / 100), share(rates.named_right / 100)
            sentences.append(f"A family stood out for {named}, and was right for {right} of those.")
    return " ".join(sentences)


def family_welcome_html(record: FamilyRecord) -> str:
    families = ", ".join(name for name in record.families if name != PEOPLE)
    lines = [f"LUSR compares a text with these families of models: {families}.", family_accuracy(record)]
    return render("question_welcome.html", title="Which model is it most like?", lines=lines)


def family_html(result: FamilyMatch, record: FamilyRecord) -> str:
    words = {"headline": family_headline(result), "accuracy": family_accuracy(record)}
    return render("family.html", result=result, ranking=family_ranking(result), **words)


def ratio_sentence(ratio: float) -> str:
    likelier, rarer = ("one author", "two") if ratio >= 1 else ("two authors", "one")
    times, compared = max(ratio, 1 / ratio), f"times as likely from {likelier} as from {rarer}."
    if times >= HIGHEST_RATIO:
        return (
            f"By LUSR's estimate, this much likeness is over {HIGHEST_RATIO} {compared} "
            "Its tests had too few writers to vouch for a higher figure."
        )
    return f"This much likeness is about {float(f'{times:.2g}'):g} {compared}"


def evidence_rates(evidence: Evidence, calibration: SameAuthorCalibration) -> str:
    if not (measured := calibration.measured):
        return ""
    return (
        f"In tests on {len(measured)} groups of writers, this answer came for "
        f"{percent_span(each.same[evidence] for each in measured)} of the pairs by one author, and for "
        f"{percent_span(each.different[evidence] for each in measured)} of the pairs by two."
    )


def habit_rows(result: SameAuthor) -> list[Row]:
    return [
        {
            "Habit, in 1,000 words": habit.name,
            "First": f"{habit.first:g}",
            "Second": f"{habit.second:g}",
            "They": "agree" if habit.agrees else "differ",
        }
        for habit in sorted(result.habits, key=lambda habit: habit.agrees)
    ]


def same_author_lines(result: SameAuthor, calibration: SameAuthorCalibration) -> list[str]:
    """The headline, and then its explanation."""
    if not (result.evidence and result.likelihood_ratio):
        return ["Not compared", result.reason or ""]
    explained = [ratio_sentence(result.likelihood_ratio), evidence_rates(result.evidence, calibration)]
    return [EVIDENCE[result.evidence], " ".join(filter(None, explained)), SAME_AUTHOR_CAUTION]


def same_author_html(result: SameAuthor, calibration: SameAuthorCalibration) -> str:
    headline, *lines = same_author_lines(result, calibration)
    return render("same_author.html", result=result, headline=headline, lines=lines, habits=habit_rows(result))


def same_author_page(result: SameAuthor, calibration: SameAuthorCalibration) -> str:
    about = {"date": datetime.date.today(), "assignment": None, "revision": calibration.baseline_hash}
    return report_page("same_author_report.html", "Same author?", card=same_author_html(result, calibration), **about)
