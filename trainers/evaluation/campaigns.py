"""Plant campaigns of five accounts among 200 of real writers, and look for them again.

Usage: python -m trainers.evaluation.campaigns DATA [--split validation|test] [--posts 5]

Each trial has one campaign of each kind: one model's texts of one genre, one person's posts, and one reworded message.
Precision is the share of the best-matching group that was planted, and recall the share of the planted accounts in it.
A trial with no such group has a recall of 0, and no precision. The settings were chosen on `validation`.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from lusr_core.accounts.campaigns.search import find_campaigns
from lusr_core.cli.output import print_table
from lusr_core.documents import Document

from ..data.authors import Split
from .planted_campaigns import FORUMS, MEMBERS, Planted, by_models, forum, with_a_message

ACCOUNTS = 200


def found_in(groups: dict[str, Planted]) -> dict[str, list[int | None]]:
    """The campaign of each account of each group."""
    numbers = find_campaigns(
        Document(0, post, f"{name} {place}")
        for name, accounts in groups.items()
        for place, account in enumerate(accounts)
        for post in account
    ).numbers
    return {name: [numbers.get(f"{name} {place}") for place in range(len(own))] for name, own in groups.items()}


def measure(data: Path, name: str, split: Split, posts: int, models: list[Planted]) -> Iterator[dict[str, object]]:
    writers, people = forum(data, name, split, posts)
    generator, strays = random.Random(0), []
    precisions: dict[str, list[float]] = defaultdict(list)
    recalls: dict[str, list[float]] = defaultdict(list)
    for trial, model in enumerate(models):
        drawn = generator.sample(writers, min(len(writers), ACCOUNTS + MEMBERS + 1))
        planted = {"One model": model, "One message": with_a_message(drawn[: MEMBERS + 1], generator)}
        if trial < len(people):
            planted["One person"] = people[trial]
        found = found_in(planted | {"others": drawn[MEMBERS + 1 :]})
        sizes = Counter(number for numbers in found.values() for number in numbers)
        strays.append(mean(number is not None for number in found["others"]))
        for kind in planted:
            best, hits = next(iter(Counter(filter(None, found[kind])).most_common(1)), (None, 0))
            precisions[kind] += [hits / sizes[best]] if best else []
            recalls[kind].append(hits / MEMBERS)
    for kind, own in recalls.items():
        yield {
            "Campaign": kind,
            "Among": f"{len(found['others'])} of {name}",
            "Trials": len(own),
            "Precision": f"{mean(precisions[kind]):.0%}" if precisions[kind] else "",
            "Recall": f"{mean(own):.0%}",
            "Others in any group": f"{mean(strays):.1%}",
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--posts", type=int, default=5, help="Of 40 words, for each account.")
    options = parser.parse_args()
    models = list(by_models(options.data, options.split, options.posts))
    print_table([row for name in FORUMS for row in measure(options.data, name, options.split, options.posts, models)])


if __name__ == "__main__":
    main()
