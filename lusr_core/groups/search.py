"""Find the documents that belong together, and leave the rest ungrouped."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..prepared import Texts, prepare
from ..text.screening import MIN_WORDS
from ..writers.baseline import WriterBaseline
from ..writers.letter_habits import LetterHabits
from .likeness import LINKED, likeness
from .linkage import SMALLEST_GROUP, linked_groups
from .results import Membership
from .traits import shared_habits, shared_phrases

MOST_TEXTS = 5000
"""Every pair is compared, so the memory grows with the square of their number."""

_OTHERS_READ = 300


def find_groups(
    texts: Texts,
    baseline: WriterBaseline,
    *,
    prompt: str | None = None,
) -> list[Membership]:
    """One result a text, in order. Quotations, reference lists and the prompt do not count.

    Args:
        texts: Strings or documents.
        baseline: Lends its style encoder and letter habits.
        prompt: The assignment's prompt.
    """
    documents = [prepared.screened(MIN_WORDS) for prepared in prepare(texts, prompt)]
    if len(documents) > MOST_TEXTS:
        raise InputError(f"At most {MOST_TEXTS:,} texts can be grouped at once. Split them.")
    usable = [document.text for document in documents if not document.reason]
    styles = baseline.encoder.encode(usable) if usable else np.zeros(0)
    found = iter(memberships(usable, styles, baseline.habits))
    return [
        replace(
            Membership(id=0) if document.reason else next(found),
            id=document.id,
            author=document.author,
            reason=document.reason,
            warnings=document.warnings,
        )
        for document in documents
    ]


def memberships(texts: Sequence[str], styles: np.ndarray, habits: LetterHabits) -> list[Membership]:
    """For texts that are screened and embedded already. The ids are their places."""
    found = [Membership(id=index) for index in range(len(texts))]
    if len(texts) < SMALLEST_GROUP:
        return found
    alike = likeness(texts, styles, habits)
    numbers = group_numbers(alike)
    for number in set(filter(None, numbers)):
        indices = [index for index, own in enumerate(numbers) if own == number]
        members = [texts[index] for index in indices]
        others = [text for text, own in zip(texts, numbers, strict=True) if own != number]
        others = others[:: len(others) // _OTHERS_READ + 1]
        phrases, ways = shared_phrases(members, others), shared_habits(members, others)
        for index in indices:
            score = round(float(np.mean([alike[index, other] for other in indices if other != index])), 3)
            found[index] = Membership(id=index, score=score, cluster=number, phrases=phrases, habits=ways)
    return found


def group_numbers(alike: np.ndarray) -> list[int | None]:
    """By average linkage. HDBSCAN puts most of the unrelated texts into groups too."""
    groups = linked_groups(alike, LINKED)
    numbers = {index: number for number, members in enumerate(groups, start=1) for index in members}
    return [numbers.get(index) for index in range(len(alike))]
