"""Shared passages as pairs, rows and HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ..overlap.results import Overlap, SharedText
from ..overlap.words import word_key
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

    @property
    def names(self) -> tuple[str, str]:
        return _name(self.result), _name(self.match)

    @property
    def passages(self) -> list[tuple[str, str]]:
        own = (self.result.text[start:end] for start, end in self.match.spans)
        return list(zip(own, self.match.other_passages, strict=True))


def shared_pairs(results: Sequence[Overlap]) -> list[SharingPair]:
    """Each pair once, the one that shares most first. `results` are in the order in which they were searched."""
    pairs = [
        SharingPair(result, match)
        for index, result in enumerate(results)
        for match in result.matches
        if match.index > index
    ]
    return sorted(pairs, key=lambda pair: -pair.match.words)


def pair_rows(pairs: Sequence[SharingPair]) -> list[Row]:
    return [
        {"Document": pair.names[0], "Shares text with": pair.names[1]}
        | {"Words": pair.match.words, "Passages": len(pair.match.spans)}
        for pair in pairs
    ]


def passage_rows(pair: SharingPair) -> list[Row]:
    first, second = pair.names
    return [{f"In {first}": own, f"And in {second}": other} for own, other in pair.passages]


def pairs_html(pairs: Sequence[SharingPair], heading: str = "Shared passages") -> str:
    """Each pair's passages side by side."""
    if not pairs:
        return ""
    shown = pairs[:_PAIRS_SHOWN]
    return render("shared_pairs.html", heading=heading, pairs=shown, total=len(pairs), caution=CAUTION, same=_same)


def own_passages_html(result: Overlap) -> str:
    """The writer's side alone, which names no one else."""
    passages = dict.fromkeys(result.text[start:end] for match in result.matches for start, end in match.spans)
    return render("own_passages.html", passages=passages, caution=CAUTION) if passages else ""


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
