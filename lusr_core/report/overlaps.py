"""Shared passages as pairs, groups, rows and HTML."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from ..overlap.results import Overlap, SharedText
from ..text.sentences import Span
from ..text.shingles import word_key
from ..text.warnings import counted
from .tables import Row
from .templates import render

CAUTION = (
    "Shared words do not show who copied from whom, or that anyone did. "
    "Both writers may have used one source, or been allowed to work together."
)

_PAIRS_SHOWN = 50
_RUN_WORDS = 3


@dataclass(frozen=True)
class SharingPair:
    result: Overlap
    match: SharedText
    index: int = -1
    """The place of `result` among the texts, as `match.index` is the other's."""

    @property
    def names(self) -> tuple[str, str]:
        return _name(self.result), _name(self.match)

    @property
    def passages(self) -> list[tuple[str, str]]:
        own = (self.result.text[start:end] for start, end in self.match.spans)
        return list(zip(own, self.match.other_passages, strict=True))


@dataclass(frozen=True)
class Sharing:
    """A pair of texts, or a group that has one passage in common."""

    pairs: tuple[SharingPair, ...]

    @property
    def closest(self) -> SharingPair:
        return self.pairs[0]

    @property
    def names(self) -> list[str]:
        sides = (zip((pair.index, pair.match.index), pair.names, strict=True) for pair in self.pairs)
        return list(dict(chain.from_iterable(sides)).values())

    @property
    def is_a_group(self) -> bool:
        return len(self.pairs) > 1


def shared_pairs(results: Sequence[Overlap]) -> list[SharingPair]:
    """Each pair once, the one that shares most first. `results` are in the order in which they were searched."""
    pairs = [
        SharingPair(result, match, index)
        for index, result in enumerate(results)
        for match in result.matches
        if match.index > index
    ]
    return sorted(pairs, key=lambda pair: -pair.match.words)


def sharings(pairs: Sequence[SharingPair]) -> list[Sharing]:
    """The `pairs`, in their order, with those that have one passage in common joined in a group."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    joined = DisjointSet(range(len(pairs)))
    passages: dict[int, list[tuple[int, Sequence[Span]]]] = defaultdict(list)
    for number, pair in enumerate(pairs):
        for text, spans in ((pair.index, pair.match.spans), (pair.match.index, pair.match.other_spans)):
            same = next((other for other, theirs in passages[text] if _are_one_passage(spans, theirs)), None)
            if same is None:
                passages[text].append((number, spans))
            else:
                joined.merge(same, number)
    return [Sharing(tuple(pairs[number] for number in own)) for own in sorted(map(sorted, joined.subsets()))]


def counted_sharings(found: Sequence[Sharing]) -> str:
    """Such as "2 pairs and 1 group"."""
    groups = sum(each.is_a_group for each in found)
    counts = {"pair": len(found) - groups, "group": groups}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "0 pairs"


def pair_rows(pairs: Sequence[SharingPair]) -> list[Row]:
    """One for each pair or group."""
    return [
        {"Document": each.names[0], "Shares text with": "; ".join(each.names[1:])}
        | {"Words": each.closest.match.words, "Passages": len(each.closest.match.spans)}
        for each in sharings(pairs)
    ]


def passage_rows(pair: SharingPair) -> list[Row]:
    first, second = pair.names
    return [{f"In {first}": own, f"And in {second}": other} for own, other in pair.passages]


def pairs_html(pairs: Sequence[SharingPair], heading: str = "Shared passages") -> str:
    """The passages of each pair side by side, and of each group those of the two texts that share most."""
    if not pairs:
        return ""
    found = sharings(pairs)
    shown = {"shown": found[:_PAIRS_SHOWN], "total": len(found)}
    return render("shared_pairs.html", heading=heading, caution=CAUTION, same=_same, **shown)


def own_passages_html(result: Overlap) -> str:
    """The writer's side alone, which names no one else."""
    passages = dict.fromkeys(result.text[start:end] for match in result.matches for start, end in match.spans)
    return render("own_passages.html", passages=passages, caution=CAUTION) if passages else ""


def _are_one_passage(first: Sequence[Span], second: Sequence[Span]) -> bool:
    """In one text. Two who share far more than their group does are a pair as well."""
    both = sum(max(0, min(end, stop) - max(start, begin)) for start, end in set(first) for begin, stop in set(second))
    return 2 * both > max(sum(end - start for start, end in set(spans)) for spans in (first, second))


def _name(side: Overlap | SharedText) -> str:
    return f"{side.author}, {side.id}" if side.author else str(side.id)


def _same(passage: str, other: str) -> list[tuple[bool, str]]:
    """The passage in pieces, each with whether the other side has its words too."""
    words = passage.split()
    own, theirs = ([word_key(word) for word in side] for side in (words, other.split()))
    runs = {tuple(theirs[start : start + _RUN_WORDS]) for start in range(len(theirs))}
    starts = {start for start in range(len(own)) if tuple(own[start : start + _RUN_WORDS]) in runs}
    pieces = groupby(range(len(words)), lambda at: not starts.isdisjoint(range(at - _RUN_WORDS + 1, at + 1)))
    return [(is_same, " ".join(words[at] for at in places)) for is_same, places in pieces]
