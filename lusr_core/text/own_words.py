"""The words that a writer answers for: a text without its quotations, references, tables, code and prompt."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby, pairwise

from .citations import find_citations, with_stop_of
from .normalise import normalise
from .quotations import find_quotations, quoted
from .reference_lists import find_reference_lists
from .screening import MIN_WORDS
from .sentences import Span
from .shingles import REPEATED_WORDS, SHORTEST_QUESTION, Phrase, shingles, word_hashes, word_key

# A line can break beside a dash, so a space there must not count.
_WORD = re.compile(r"\S+(?:(?:(?<=\S[-\u2013\u2014])\s|\s(?=--))\S+)*")
_CLOSING_STOP = re.compile(r"([.!?])[\"'\u00bb]*$")
_OUTER_MARKS = re.compile(r"^[\"'\u00ab](?=.)"), re.compile(r"(?<=.)[\"'\u00bb](?=\W*$)")

_SPILLED_WORDS = 3
_COPIED_WORDS = 6
_SHORTEST_PROMPT_IN_A_SENTENCE = 4
# Past this share, quotation marks are taken for a wrapping that would otherwise keep any text from being scored.
WHOLLY_QUOTED = 0.8


class Borrowed(StrEnum):
    QUOTATION = "quotation"
    REFERENCES = "references"
    CITATION = "citation"
    PROMPT = "prompt"
    REPEATED = "repeated"
    TABLE = "table"
    CODE = "code"
    NOTE = "note"


# A sentence can run on past these.
_ASIDES = (Borrowed.TABLE, Borrowed.CODE, Borrowed.NOTE)


@dataclass(frozen=True)
class LeftOut:
    """A span that was not scored, because its words are not the writer's own."""

    start: int
    end: int
    text: str = field(repr=False)
    words: int
    reason: Borrowed


@dataclass(frozen=True)
class OwnWords:
    text: str
    """On one line, with one space between words."""
    spans: Sequence[Span] = ()
    """Where each of its words is in the normalised text."""
    left_out: tuple[LeftOut, ...] = ()
    wholly_quoted: bool = False


@dataclass(frozen=True)
class MarkedWords:
    """Each word of a text, with any reason to leave it out that the text and its prompt give."""

    text: str
    spans: Sequence[Span]
    words: Sequence[str]
    reasons: Sequence[Borrowed | None]
    wholly_quoted: bool

    def own(self, repeated: Collection[Phrase] = ()) -> OwnWords:
        """Without any `repeated` phrases too."""
        text, spans, words, reasons = self.text, self.spans, self.words, list(self.reasons)
        if repeated:
            _mark(reasons, _repeated(words, reasons, repeated), Borrowed.REPEATED)

        kept: list[str] = []
        left_out = []
        for reason, group in groupby(range(len(words)), reasons.__getitem__):
            indices = list(group)
            if reason is None:
                kept += words[indices[0] : indices[-1] + 1]
                continue
            start, end = spans[indices[0]][0], spans[indices[-1]][1]
            left_out.append(LeftOut(start, end, text[start:end], len(indices), reason))
            if kept and reason not in _ASIDES:
                kept[-1] = with_stop_of(words[indices[-1]], kept[-1])
        own_spans = [span for span, reason in zip(spans, reasons, strict=True) if reason is None]
        return OwnWords(" ".join(kept), own_spans, tuple(left_out), self.wholly_quoted)


def mark_words(text: str, prompt: str | None = None, marked: Sequence[tuple[int, int, Borrowed]] = ()) -> MarkedWords:
    """Of a normalised text, whose structure has `marked` some stretches already."""
    flat = text.replace("\n", " ")
    citations = find_citations(flat)
    spans = _word_spans(text, [*(stretch[:2] for stretch in marked), *citations])
    words = [flat[start:end].replace(" ", "") for start, end in spans]
    reasons: list[Borrowed | None] = [None] * len(words)
    for start, end, why in marked:
        _mark(reasons, [_within(spans, start, end)], why)
    starts = {bisect_left(spans, (found.end(), 0)) for found in re.finditer("\n", text)}
    if marked:
        # The rules read the prose alone: a table's years are no reference list, and code's marks open no quotation.
        prose = [index for index, reason in enumerate(reasons) if reason is None]
        prose_words = [words[index] for index in prose]
        prose_starts = {place for place, index in enumerate(prose) if index in starts}
        found, wholly_quoted = _borrowed(prose_words, prose_starts, prompt)
        for index, word, reason in zip(prose, prose_words, found, strict=True):
            words[index], reasons[index] = word, reason
    else:
        reasons, wholly_quoted = _borrowed(words, starts, prompt)
    _mark(reasons, [_within(spans, *citation) for citation in citations], Borrowed.CITATION)
    return MarkedWords(text, spans, words, reasons, wholly_quoted)


def _within(spans: Sequence[Span], start: int, end: int) -> range:
    return range(bisect_left(spans, (start, 0)), bisect_left(spans, (end, 0)))


def _word_spans(text: str, stretches: Sequence[Span]) -> list[Span]:
    """No word reaches into one of the stretches, as one that ends in a dash otherwise would."""
    cuts = sorted([0, *(edge for stretch in stretches for edge in stretch), len(text)])
    return [found.span() for start, end in pairwise(cuts) for found in _WORD.finditer(text, start, end)]


def _borrowed(
    words: list[str], paragraph_starts: Collection[int], prompt: str | None
) -> tuple[list[Borrowed | None], bool]:
    """Why each word is left out, and whether marks around the whole text were taken off `words`."""
    reasons: list[Borrowed | None] = [None] * len(words)
    if prompt:
        _mark(reasons, _copied(words, _words(normalise(prompt))), Borrowed.PROMPT)
    _mark(reasons, find_reference_lists(words), Borrowed.REFERENCES)
    wholly_quoted = _unwrap(words, reasons, paragraph_starts)
    _mark(reasons, find_quotations(words, paragraph_starts), Borrowed.QUOTATION)
    return reasons, wholly_quoted


def phrases_of(text: str) -> list[Phrase]:
    """Every run of `REPEATED_WORDS` words."""
    return list(shingles(word_hashes(_words(text)), REPEATED_WORDS).tolist())


def _places(words: Iterable[tuple[int, str]], lengths: Iterable[int], wanted: Collection[Phrase]) -> Iterator[range]:
    """Where runs of the numbered words are among those `wanted`."""
    kept = {index: word for index, word in words if word_key(word)}
    places, hashes = list(kept), word_hashes(kept.values())
    for length in lengths:
        for start, phrase in enumerate(shingles(hashes, length).tolist()):
            if phrase in wanted:
                yield range(places[start], places[start + length - 1] + 1)


def _words(text: str) -> list[str]:
    return [word.replace(" ", "") for word in _WORD.findall(text.replace("\n", " "))]


def _mark(reasons: list[Borrowed | None], found: Sequence[range], reason: Borrowed) -> None:
    for indices in found:
        for index in indices:
            reasons[index] = reasons[index] or reason


def _unwrap(words: list[str], reasons: Sequence[Borrowed | None], paragraph_starts: Collection[int]) -> bool:
    """Take the outer marks off a text that is nearly all in quotation marks, however many layers of them."""
    total, was_wrapped = reasons.count(None), False
    for _ in range(3):
        pairs = quoted(words, paragraph_starts)
        inside = sum(reasons[index] is None for pair in pairs for index in pair)
        if inside <= WHOLLY_QUOTED * total or total - inside >= MIN_WORDS:
            break
        for pair in pairs:
            for index, mark in zip((pair[0], pair[-1]), _OUTER_MARKS, strict=True):
                words[index] = mark.sub("", words[index], count=1)
        was_wrapped = True
    return was_wrapped


def _copied(words: Sequence[str], prompt: Sequence[str]) -> list[range]:
    """Runs of words that the prompt has too, whatever their case and punctuation."""
    wanted = word_hashes(prompt)
    if not (length := min(_COPIED_WORDS, len(wanted))):
        return []
    found = _places(enumerate(words), [length], set(shingles(wanted, length).tolist()))
    # A prompt of two or three words is a title at the top, and the essay's subject anywhere else.
    is_a_title = length < _SHORTEST_PROMPT_IN_A_SENTENCE
    return [place for place in found if not is_a_title or not any(map(word_key, words[: place.start]))]


def _repeated(words: Sequence[str], reasons: Sequence[Borrowed | None], repeated: Collection[Phrase]) -> list[range]:
    """Without the few words by which a run spills into the next sentence or the last: many answers open alike."""
    rest = [(index, word) for index, word in enumerate(words) if reasons[index] is None]
    found = set().union(*_places(rest, range(SHORTEST_QUESTION, REPEATED_WORDS + 1), repeated))
    runs = []
    for is_found, group in groupby(range(len(words)), found.__contains__):
        run = list(group)
        start, stop = run[0], run[-1] + 1
        if is_found:
            ends = [at for at in range(start, stop + 1) if at in (0, len(words)) or _CLOSING_STOP.search(words[at - 1])]
            first = min((at for at in ends if at <= start + _SPILLED_WORDS), default=start)
            runs.append(range(first, max((at for at in ends if at >= stop - _SPILLED_WORDS), default=stop)))
    return runs
