"""Groups of documents as rows and HTML."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..groups.linkage import SMALLEST_GROUP
from ..groups.results import Membership
from ..text.screening import MIN_WORDS
from ..text.warnings import counted
from .tables import Row
from .templates import render

if TYPE_CHECKING:
    from ..explore.text_map import Point

CAUTION = (
    "A group is a lead, not proof of one writer. Texts of one genre, level or template can be alike too, "
    "and most groups of one person's texts are missed."
)


def groups_of(results: Sequence[Membership]) -> list[list[Membership]]:
    """The members of each group, in the order of the groups' numbers."""
    numbers = sorted({result.cluster for result in results if result.cluster})
    return [[result for result in results if result.cluster == number] for number in numbers]


def membership_rows(results: Sequence[Membership]) -> list[Row]:
    any_author, any_reason = any(each.author for each in results), any(each.reason for each in results)
    return [
        {
            "Document": str(result.id),
            **({"Author": result.author} if any_author else {}),
            "Group": result.cluster,
            **({"Not grouped because": result.reason} if any_reason else {}),
        }
        for result in results
    ]


def group_rows(results: Sequence[Membership]) -> list[Row]:
    return [
        {"Group": first.cluster, "Texts": 1 + len(rest)}
        | {"Shared phrases": "; ".join(first.phrases), "Habits": " ".join(first.habits)}
        for first, *rest in groups_of(results)
    ]


def groups_summary(results: Sequence[Membership]) -> str:
    """Accounts for every text."""
    compared = [result for result in results if not result.reason]
    grouped, left_out = sum(bool(result.cluster) for result in compared), len(results) - len(compared)
    sentences = [f"In a group: {grouped:,} of the {counted(len(compared), 'text')} compared."] * bool(compared)
    if left_out:
        sentences.append(
            f"Not compared: {counted(left_out, 'text')}. Grouping needs {MIN_WORDS} words of English prose, "
            "since a shorter text shows too little of its style."
        )
    return " ".join(sentences)


def groups_html(results: Sequence[Membership], points: Sequence["Point"]) -> str:
    """For a map, which has a point for each result. A group's most typical text comes first."""
    if len(results) < SMALLEST_GROUP:
        return ""
    ranked = sorted(zip(results, points, strict=True), key=lambda pair: -(pair[0].score or 0))
    groups = [
        (members[0], [point for result, point in ranked if result.cluster == members[0].cluster])
        for members in groups_of(results)
    ]
    title = counted(len(groups), "group") if groups else "No groups"
    return render("groups.html", title=title, groups=groups, summary=groups_summary(results), caution=CAUTION)
