"""Groups of documents as rows and HTML."""

from collections.abc import Sequence

from ..groups.results import Membership
from .tables import Row
from .templates import render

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


def groups_html(results: Sequence[Membership]) -> str:
    alone = sum(not result.cluster for result in results)
    return render("groups.html", groups=groups_of(results), alone=alone, caution=CAUTION)
