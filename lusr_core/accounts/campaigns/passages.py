"""Links between accounts that post one passage, whole or with words changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ... import progress
from ...groups.linkage import SMALLEST_GROUP
from ...overlap.alignment import align, candidate_pairs
from ...overlap.words import FEWEST_SHARED_WORDS, SHORTEST_ANSWER, WordTable, count_holders, numbered
from ...text.shingles import word_hashes, word_key
from .results import Link

SHORTEST_PASSAGE = 12

_SHARE_OF_A_SHORT_POST = 0.5
_PHRASE_WORDS = 6
_TEMPLATE_SHARE, _FEWEST_WITH_A_TEMPLATE = 0.1, 20
_SHOWN_WORDS = 80


@dataclass
class _Post:
    text: str
    words: np.ndarray
    accounts: dict[str, None] = field(default_factory=dict)
    """All that posted it, in order."""

    @property
    def first(self) -> str:
        return next(iter(self.accounts))

    def passage(self, start: int, stop: int) -> str:
        words = [word for word in self.text.split() if word_key(word)][start:stop]
        return " ".join(words[:_SHOWN_WORDS]) + " \u2026" * (len(words) > _SHOWN_WORDS)


class PassageSearch:
    """Each wording is kept once, so that thousands of copies cost no more than their links."""

    def __init__(self) -> None:
        self._posts: dict[bytes, _Post] = {}

    def add(self, account: str, text: str) -> None:
        words = word_hashes(text.split())
        if len(words) >= SHORTEST_PASSAGE and len(set(words.tolist())) >= SHORTEST_PASSAGE / 2:
            self._posts.setdefault(words.tobytes(), _Post(text, words)).accounts[account] = None

    def links(self) -> list[Link]:
        """A passage must have three accounts, or a pair two passages: one passage in a pair is often a quotation."""
        posts = list(self._posts.values())
        messages = DisjointSet(range(len(posts)))
        found = [*_copies(posts), *_rewordings(posts, messages)]
        holders: dict[int, set[str]] = defaultdict(set)
        for index, link in found:
            holders[messages[index]] |= {link.account, link.other}
        pairs = Counter(frozenset(accounts) for accounts in holders.values())
        return [
            link
            for index, link in found
            if len(own := holders[messages[index]]) >= SMALLEST_GROUP or pairs[frozenset(own)] > 1
        ]


def _copies(posts: list[_Post]) -> Iterator[tuple[int, Link]]:
    for index, post in enumerate(posts):
        if others := list(post.accounts)[1:]:
            passages = (post.passage(0, len(post.words)),) * 2
            yield from ((index, Link(post.first, other, len(post.words), passages)) for other in others)


def _rewordings(posts: list[_Post], messages: DisjointSet) -> Iterator[tuple[int, Link]]:
    """It joins the posts of one message in `messages`, and does not align those that are joined already."""
    table, writers = WordTable.of([post.words for post in posts]), numbered(post.first for post in posts)
    template = _template(table, writers)
    counted = np.split(np.where(template, 0, table.words), table.starts[1:-1])
    for first, second in candidate_pairs(table, writers, template):
        if messages.connected(first, second):
            continue
        progress.pause()
        passages = align(counted[first].tolist(), counted[second].tolist())
        words, shorter = sum(each.words for each in passages), min(len(counted[first]), len(counted[second]))
        if words >= min(FEWEST_SHARED_WORDS, _SHARE_OF_A_SHORT_POST * shorter):
            messages.merge(first, second)
            one, other, longest = posts[first], posts[second], max(passages, key=lambda each: each.words)
            sides = ((one, longest.first), (other, longest.second))
            shown = tuple(post.passage(span.start, span.stop) for post, span in sides)
            yield first, Link(one.first, other.first, longest.words, shown)


def _template(table: WordTable, writers: np.ndarray) -> np.ndarray:
    """Words that a platform or a form put into many accounts' posts, beside words of their own."""
    places, hashes = table.runs(_PHRASE_WORDS)
    many = max(_FEWEST_WITH_A_TEMPLATE, _TEMPLATE_SHARE * (writers.max(initial=0) + 1))
    common = table.covered(places[count_holders(hashes, writers[table.text[places]]) > many], _PHRASE_WORDS)
    return np.asarray(common & (table.count(~common) >= SHORTEST_ANSWER)[table.text])
