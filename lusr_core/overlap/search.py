"""Find the passages that documents share, in time that grows about linearly with their number."""

import re
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..documents.document import Document
from ..prepared import PreparedDocument, Texts, prepare
from ..progress import report
from ..text.own_words import Borrowed
from ..text.sentences import Span
from ..text.shingles import word_hashes, word_key
from .alignment import Alignment, align, candidate_pairs
from .common_text import Outsiders, quoted_words, stock_words
from .results import Overlap, SharedText
from .template import find_repetition
from .words import FEWEST_SHARED_WORDS, WordTable, numbered

# A short answer is a copy long before it shares that many.
_SHARE_OF_A_SHORT_TEXT, _FEWEST_IN_A_SHORT_TEXT = 0.6, 25
_READING_SHARE = 0.8
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class _Text:
    """What is kept of a prepared document, which would take ten times the memory."""

    document: Document
    prompt: str | None
    result: Overlap
    words: np.ndarray
    spans: np.ndarray
    quotations: list[np.ndarray]


def find_overlaps(
    texts: Texts,
    *,
    prompt: str | None = None,
    writers: Sequence[Hashable] | None = None,
    finds_template: bool = True,
) -> list[Overlap]:
    """One result a text, in order. Quotations, reference lists, the prompt and templates do not count.

    Args:
        texts: Strings or documents.
        prompt: The assignment's prompt, with any reading that came with it.
        writers: A key for each text. Texts with one key are not compared.
        finds_template: If not, a template counts, unless the texts were prepared without it.
    """
    total = len(texts) if isinstance(texts, Sequence) and not isinstance(texts, str) else None
    read: list[_Text] = []

    def reading() -> Iterator[PreparedDocument]:
        for document in prepare(texts, prompt):
            report(_READING_SHARE * len(read) / total if total else 0)
            read.append(_read(document))
            yield document

    if finds_template:
        given = texts if isinstance(texts, list) and all(isinstance(each, PreparedDocument) for each in texts) else []
        repetition = find_repetition(reading(), writers)
        for index in repetition.holders:
            report(_READING_SHARE)
            text = given[index] if given else read[index].document
            read[index] = _read(next(prepare(text, read[index].prompt, repetition.template)))
    else:
        deque(reading(), maxlen=0)
    if not read:
        return []
    by_whom = numbered(writers or range(len(read)))

    table = WordTable.of([text.words for text in read])
    quotations = [(writer, words) for writer, text in zip(by_whom, read, strict=True) for words in text.quotations]
    common = stock_words(table, by_whom) | quoted_words(table, quotations)
    outsiders = Outsiders(table, by_whom, common)
    counted = np.split(np.where(common, 0, table.words), table.starts[1:-1])
    found: list[list[tuple[int, list[Alignment]]]] = [[] for _ in read]
    pairs = candidate_pairs(table, by_whom, common)
    for done, (first, second) in enumerate(pairs):
        report(_READING_SHARE + (1 - _READING_SHARE) * done / len(pairs))
        passages = align(counted[first].tolist(), counted[second].tolist())
        spare = _words_to_spare(passages, int(min(map(np.count_nonzero, (counted[first], counted[second])))))
        start, pair = table.starts[first], (by_whom[first], by_whom[second])
        places = tuple(range(start + each.first.start, start + each.first.stop) for each in passages)
        if spare >= 0 and spare >= outsiders.words_in(places, pair):
            found[first].append((second, passages))
            found[second].append((first, [Alignment(each.second, each.first, each.words) for each in passages]))
    return [_result(text, own, read) for text, own in zip(read, found, strict=True)]


def _read(document: PreparedDocument) -> _Text:
    text = document.text
    quoted = [span for span in document.own.left_out if span.reason is Borrowed.QUOTATION]
    inside = (word.span() for span in quoted for word in _WORD.finditer(text, span.start, span.end))
    spans = sorted((start, end) for start, end in (*document.own.spans, *inside) if word_key(text[start:end]))
    in_template = sum(span.words for span in document.own.left_out if span.reason is Borrowed.REPEATED)
    note = f"{in_template:,} words that several of the texts have were taken for a prompt or a template."
    result = Overlap(
        id=document.id,
        author=document.author,
        reason=document.document.reason or (None if text else "The text is empty."),
        warnings=(*document.warnings, *[note] * (in_template >= FEWEST_SHARED_WORDS)),
        text=text,
        words=len(spans),
    )
    words = word_hashes(text[start:end] for start, end in spans)
    quotations = [word_hashes(span.text.split()) for span in quoted]
    return _Text(document.document, document.prompt, result, words, np.array(spans, np.int32), quotations)


def _words_to_spare(passages: Sequence[Alignment], shorter: int) -> float:
    words = sum(passage.words for passage in passages)
    return words - min(FEWEST_SHARED_WORDS, max(_FEWEST_IN_A_SHORT_TEXT, _SHARE_OF_A_SHORT_TEXT * shorter))


def _result(text: _Text, found: list[tuple[int, list[Alignment]]], read: list[_Text]) -> Overlap:
    if text.result.reason:
        return text.result
    matches = []
    shared: set[int] = set()
    for index, passages in found:
        other, ordered = read[index], sorted(passages, key=lambda passage: passage.first.start)
        theirs = tuple(_span(other, passage.second) for passage in ordered)
        matches.append(
            SharedText(
                other.result.id,
                other.result.author,
                sum(passage.words for passage in passages),
                tuple(_span(text, passage.first) for passage in ordered),
                theirs,
                tuple(other.result.text[start:end] for start, end in theirs),
                index,
            )
        )
        shared.update(word for passage in passages for word in passage.first)
    return replace(
        text.result,
        score=round(len(shared) / max(1, text.result.words), 3),
        matches=tuple(sorted(matches, key=lambda match: -match.words)),
    )


def _span(text: _Text, words: range) -> Span:
    return int(text.spans[words[0]][0]), int(text.spans[words[-1]][1])
