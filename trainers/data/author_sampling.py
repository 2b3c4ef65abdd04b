"""Choose a stylistically varied sample of authors (LUSR paper, section 4 and appendix B)."""

import random
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

import numpy as np
from sklearn.cluster import AffinityPropagation
from sklearn.exceptions import ConvergenceWarning

from lusr_core.errors import InputError

from .authors import AuthoredText

# Affinity propagation holds several matrices of authors x authors.
_MOST_CLUSTERED = 5000


def eligible_authors(
    rows: Iterable[AuthoredText], count_tokens: Callable[[str], int], texts: int, tokens: tuple[int, int], seed: int
) -> dict[str, list[AuthoredText]]:
    """For each author with enough texts of the right length, a uniform sample of them, drawn in one pass."""
    generator = random.Random(seed)
    kept: dict[str, list[AuthoredText]] = defaultdict(list)
    seen: Counter[str] = Counter()
    for row in rows:
        if not tokens[0] <= count_tokens(row.text) <= tokens[1] or row in kept[row.author]:
            continue
        seen[row.author] += 1
        if seen[row.author] <= texts:
            kept[row.author].append(row)
        elif (place := generator.randrange(seen[row.author])) < texts:
            kept[row.author][place] = row
    eligible = {author: sample for author, sample in kept.items() if len(sample) == texts}
    if not eligible:
        raise InputError(f"No author has {texts} texts of {tokens[0]} to {tokens[1]} tokens.")
    return eligible


def cluster_authors(vectors: np.ndarray, seed: int) -> list[int]:
    """Each author's cluster. Of very many authors a sample is clustered, and the rest join the nearest exemplar."""
    sample = np.random.default_rng(seed).permutation(len(vectors))[:_MOST_CLUSTERED]
    with warnings.catch_warnings(action="error", category=ConvergenceWarning):
        try:
            clustering = AffinityPropagation(damping=0.8, max_iter=1000, random_state=seed).fit(vectors[sample])
        except ConvergenceWarning as warning:
            raise InputError("Affinity propagation did not converge. Try another --seed.") from warning
    return clustering.predict(vectors).tolist()


def stratified_sample(clusters: Sequence[int], size: int, seed: int) -> list[int]:
    """Indices drawn from each cluster in turn, so that a rare style counts as much as a common one while it lasts."""
    members = defaultdict(list)
    for index in random.Random(seed).sample(range(len(clusters)), len(clusters)):
        members[clusters[index]].append(index)
    return [index for turn in zip_longest(*members.values()) for index in turn if index is not None][:size]
