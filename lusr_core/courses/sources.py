"""Which of a course's many earlier texts the search for shared passages has to read."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..overlap.alignment import align, candidate_pairs
from ..overlap.words import FEWEST_SHARED_WORDS, WordTable

# Under what the search asks even of a short answer.
_FEWEST_WORDS = FEWEST_SHARED_WORDS // 2
_SCRAP_WORDS, _HOLDERS_OF_A_SCRAP = 6, 8


def likely_sources(new: Sequence[np.ndarray], earlier: Sequence[np.ndarray]) -> list[int]:
    """From their `word_hashes`: the indices of the earlier texts that share a passage with a new one.

    A few that hold each scrap of such a passage come too, as they show it to be a template, a reading or a quotation.
    """
    texts, count = [*new, *earlier], len(new)
    table = WordTable.of(texts)
    is_shared, found = np.zeros(len(table.words), bool), set()
    for first, second in candidate_pairs(table, np.arange(len(texts)) >= count, is_shared):
        passages = align(texts[first].tolist(), texts[second].tolist())
        if sum(passage.words for passage in passages) >= _FEWEST_WORDS:
            found.add(second)
            is_shared[[table.starts[first] + word for passage in passages for word in passage.first]] = True
    places, hashes = table.runs(_SCRAP_WORDS)
    is_scrap = np.isin(hashes, hashes[is_shared[places]]) & (table.text[places] >= count)
    holders: Counter[int] = Counter()
    for scrap, text in dict.fromkeys(
        zip(hashes[is_scrap].tolist(), table.text[places[is_scrap]].tolist(), strict=True)
    ):
        holders[scrap] += 1
        if holders[scrap] <= _HOLDERS_OF_A_SCRAP:
            found.add(text)
    return [index - count for index in sorted(found)]
