"""Style change between people and in long documents, which are put together from the test authors' texts."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, islice

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from lusr_core.changes.results import StyleChanges
from lusr_core.datasets.rows import grouped
from lusr_core.datasets.splices import long_documents, splice
from lusr_core.errors import InputError
from lusr_core.prepared import PreparedDocument
from lusr_core.progress import steps
from lusr_core.records.benchmark import Figures
from lusr_core.records.metrics import rate_estimate
from lusr_core.text.windows import count_words

from ...data.authors import read_authors, without_quoted_lines
from ...data.cleaning import repair
from .boundaries import is_found, nearest_gap
from .selection import Selection
from .solvers import ContextSolver, Solver

LONG = "Long one-author documents with a boundary, %"
PAIRED = "Same-subject joins of two people found, %"
FIVE = "Joins found in documents of five texts, %"
STRAY = "Boundaries in those that are at no join, %"
ALIKE = "Segments grouped as one hand, %"

_FEWEST_SENTENCES = 8
_PARTS, _PART_WORDS, _SHORTEST_PART_WORDS = 5, 600, 400
_JOIN_BETWEEN = (0.3, 0.7)
_ACROSS = "across corpora"


@dataclass(frozen=True)
class Piece:
    author: str
    sentences: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    def opening(self, words: int) -> "Piece":
        ends = accumulate(map(count_words, self.sentences))
        return Piece(self.author, [text for text, end in zip(self.sentences, ends, strict=True) if end <= words])


@dataclass(frozen=True)
class Joined:
    table: str
    source: str
    parts: Sequence[Piece]

    @property
    def words_before_joins(self) -> list[int]:
        return list(accumulate(count_words(part.text) for part in self.parts))[:-1]


class Joins:
    """Every document is on one line, so that no line break marks a join."""

    def __init__(self, selection: Selection) -> None:
        rows = grouped((row for row in read_authors(selection.corpus, "test") if row.is_own_style), lambda r: r.source)
        self.cases: list[Joined] = []
        whole: list[list[Piece]] = []
        for source, own in rows.items():
            read = (
                Piece(row.author, PreparedDocument(repair(without_quoted_lines(row.text))).sentence_texts)
                for row in own
            )
            pieces, generator = (
                [each for each in read if len(each.sentences) >= _FEWEST_SENTENCES],
                random.Random(source),
            )
            long = long_documents((piece.author, piece.text) for piece in pieces)
            whole.append(
                [each.opening(_PART_WORDS) for each in pieces if count_words(each.text) >= _SHORTEST_PART_WORDS]
            )
            kinds = {
                LONG: ([Piece("", [text])] for text in generator.sample(long, len(long))),
                PAIRED: _same_subject(pieces, generator),
                FIVE: _five_texts([whole[-1]], generator),
            }
            for table, made in kinds.items():
                limit = selection.limit and max(1, selection.limit // (_PARTS - 1 if table == FIVE else 1))
                self.cases += [Joined(table, source, parts) for parts in islice(made, limit)]
        if sum(map(bool, whole)) > 1:
            limit = selection.limit and max(1, selection.limit // (_PARTS - 1))
            self.cases += [
                Joined(FIVE, _ACROSS, parts) for parts in islice(_five_texts(whole, random.Random(0)), limit)
            ]
        if not self.cases:
            raise InputError(f"The corpus has too few texts of {_FEWEST_SENTENCES} sentences or more by test authors.")
        alone, paired, five = (sum(case.table == table for case in self.cases) for table in (LONG, PAIRED, FIVE))
        subset = (
            f" A seeded subset of at most {selection.limit} documents or joins a column." if selection.limit else ""
        )
        self.description = (
            f"Test authors: {alone} long documents by one person, {paired} by two people, and {five} of five texts."
            f"{subset}"
        )

    def measure(self, model: Solver) -> Figures:
        if not isinstance(model, ContextSolver):
            raise InputError("This protocol needs a calibrated model: --detector changes[:FOLDER].")
        tallies: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
        results = model.detector.detect_many(" ".join(part.text for part in case.parts) for case in self.cases)
        for case, result in zip(self.cases, steps(results, len(self.cases)), strict=True):
            for table, column, hit in outcomes(case, result):
                tallies[table][column].append(hit)
                if table != ALIKE:
                    tallies[table]["All"].append(hit)
        return {
            table: {
                column: rate_estimate(sum(hits), len(hits))
                for column, hits in sorted(tallies[table].items(), key=lambda item: item[0] == "All")
            }
            for table in (LONG, PAIRED, FIVE, STRAY, ALIKE)
            if table in tallies
        }


def outcomes(case: Joined, result: StyleChanges) -> Iterator[tuple[str, str, bool]]:
    """The table, the column and the answer of each thing that a document counts towards."""
    if case.table == PAIRED:
        yield PAIRED, case.source, is_found(result, case.words_before_joins[0])
    elif case.table == LONG and not result.reason:
        yield LONG, case.source, bool(result.boundaries)
    elif case.table == FIVE:
        joins = [nearest_gap(result, words) if result.probabilities else 0 for words in case.words_before_joins]
        yield from ((FIVE, case.source, any(abs(at - join) <= 1 for at in result.boundaries)) for join in joins)
        yield from ((STRAY, case.source, all(abs(at - join) > 1 for join in joins)) for at in result.boundaries)
        authors = [{case.parts[part].author for part in _main_parts(own, joins)} for own in result.segments]
        for one, other in combinations(range(len(result.hands)), 2):
            if other - one > 1 and not authors[one] & authors[other]:
                yield ALIKE, "Of other people", result.hands[one] == result.hands[other]


def _main_parts(segment: range, joins: Sequence[int]) -> set[int]:
    """The texts that a segment draws on, apart from a sentence at either end."""
    return set(np.searchsorted(joins, segment[1:-1] or segment, "right").tolist())


def _same_subject(pieces: Sequence[Piece], generator: random.Random) -> Iterator[list[Piece]]:
    """Each text goes on in that of another author which shares most of its rarer words."""
    if len({piece.author for piece in pieces}) < 2:
        return
    words = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform([piece.text for piece in pieces])
    for index in generator.sample(range(len(pieces)), len(pieces)):
        first, order = pieces[index], np.argsort(-(words @ words[index].T).toarray()[:, 0], kind="stable")
        second = next(pieces[at] for at in order if pieces[at].author != first.author)
        sentences, changes = splice([first.sentences, second.sentences], [generator.uniform(*_JOIN_BETWEEN)])
        join = changes.index(1) + 1
        yield [Piece(first.author, sentences[:join]), Piece(second.author, sentences[join:])]


def _five_texts(corpora: Sequence[Sequence[Piece]], generator: random.Random) -> Iterator[list[Piece]]:
    """By five authors, from the corpora in turn. No text is used twice."""
    decks = [generator.sample(own, len(own)) for own in corpora if own]
    while decks:
        parts: list[Piece] = []
        generator.shuffle(decks)
        for place in range(_PARTS):
            deck, used = decks[place % len(decks)], {part.author for part in parts}
            if (at := next((at for at, piece in enumerate(deck) if piece.author not in used), None)) is None:
                return
            parts.append(deck.pop(at))
        yield parts
