"""The groups that chance does not explain, from how alike each pair is."""

import math

import numpy as np

SMALLEST_GROUP = 3

_CHANCE = 0.05
# Real writers' pairs are not independent, and their likeness has a longer tail than a normal one.
_LONGER_TAIL = 1.25


def beyond_chance(size: int, among: int) -> float:
    """The mean likeness, in standard deviations, that the most alike of all groups of this `size` rarely reaches."""
    surprise = math.log(math.comb(among, size)) - math.log(_CHANCE)
    return _LONGER_TAIL * math.sqrt(2 * surprise / math.comb(size, 2))


def linked_groups(alike: np.ndarray, floor: float, among: int | None = None) -> list[list[int]]:
    """The largest branches of an average-linkage tree in which every member is that like the rest. Largest first.

    Args:
        alike: Each pair's likeness, in standard deviations.
        floor: The least that counts in a group of any size, since a genre or a dialect is no chance either.
        among: How many the rows of `alike` were picked from, if they are a shortlist.
    """
    from scipy.cluster.hierarchy import linkage, to_tree

    highest = float(alike.max()) + 1
    branches, groups = [to_tree(linkage(highest - alike[np.triu_indices(len(alike), 1)], "average"))], []
    while branches:
        branch = branches.pop()
        if branch.count < SMALLEST_GROUP:
            continue
        if highest - branch.dist >= floor:
            members = sorted(branch.pre_order())
            needed = max(floor, beyond_chance(len(members), among or len(alike)))
            if likeness_to_the_rest(alike, members).min() >= needed:
                groups.append(members)
                continue
        branches += [branch.left, branch.right]
    return sorted(groups, key=lambda members: (-len(members), members[0]))


def likeness_to_the_rest(alike: np.ndarray, members: list[int]) -> np.ndarray:
    own = alike[np.ix_(members, members)]
    return np.asarray((own.sum(axis=1) - own.diagonal()) / (len(members) - 1))
