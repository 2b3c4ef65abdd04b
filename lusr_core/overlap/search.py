"""Find the passages that documents share, in time that grows about linearly with their number."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..prepared import PreparedDocument, Texts, prepare
from ..text.own_words import Borrowed
from ..text.sentences import Span
from .alignment import Alignment, align, candidate_pairs
from .common_text import Outsiders, quoted_words, template_words
from .results import Overlap, SharedText
from .words import Vocabulary, WordTable, word_key

FEWEST_SHARED_WORDS = 40

# A short answer is a copy long before it shares that many.
_SHARE_OF_A_SHORT_TEXT, _FEWEST_IN_A_SHORT_TEXT = 0.6, 25
_TEMPLATE_WORDS_NOTED = 40
_READING_SHARE = 0.8
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class _Text:
    """What is kept of a prepared document, which would take ten times the memory."""

    result: Overlap
    words: np.ndarray
    spans: np.ndarray
    quotations: list[np.ndarray]


def find_overlaps(
    texts: Texts,
    *,
    prompt: str | None = None,
    writers: Sequence[Hashable] | None = None,
    on_share: Callable[[float], None] | None = None,
) -> list[Overlap]:
    """One result a text, in order. Quotations, reference lists, the prompt and templates do not count.

    Args:
        texts: Strings or documents.
        prompt: The assignment's prompt, with any reading that came with it.
        writers: A key for each text. Texts with one key are not compared.
        on_share: Gets the share of the work that is done. It can raise to stop the work.
    """
    report = on_share or (lambda share: None)
    total = len(texts) if isinstance(texts, Sequence) and not isinstance(texts, str) else None
    vocabulary = Vocabulary()
    read: list[_Text] = []
    for document in prepare(texts, prompt):
        report(_READING_SHARE * len(read) / total if total else 0)
        read.append(_read(document, vocabulary))
    if not read:
        return []
    numbers: dict[Hashable, int] = {}
    by_whom = np.array([numbers.setdefault(key, len(numbers)) for key in writers or range(len(read))])

    table = WordTable.of([text.words for text in read])
    template = template_words(table, by_whom)
    quotations = [(writer, words) for writer, text in zip(by_whom, read, strict=True) for words in text.quotations]
    common = template | quoted_words(table, quotations)
    outsiders = Outsiders(table, by_whom, common)
    counted = np.split(np.where(common, 0, table.words), table.starts[1:-1])
    found: list[list[tuple[int, list[Alignment]]]] = [[] for _ in read]
    pairs = candidate_pairs(table, by_whom, common)
    for done, (first, second) in enumerate(pairs):
        report(_READING_SHARE + (1 - _READING_SHARE) * done / len(pairs))
        passages = align(counted[first].tolist(), counted[second].tolist())
        spare = _words_to_spare(passages, int(min(map(np.count_nonzero, (counted[first], counted[second])))))
        start, pair = table.starts[first], {by_whom[first], by_whom[second]}
        places = [range(start + passage.first.start, start + passage.first.stop) for passage in passages]
        if spare >= 0 and spare >= outsiders.words_in(places, pair):
            found[first].append((second, passages))
            found[second].append((first, [Alignment(each.second, each.first, each.words) for each in passages]))
    return [
        _result(text, own, read, int(in_template))
        for text, own, in_template in zip(read, found, table.count(template), strict=True)
    ]


def _read(document: PreparedDocument, vocabulary: Vocabulary) -> _Text:
    def numbered(words: list[str]) -> np.ndarray:
        return np.array([vocabulary[key] for word in words if (key := word_key(word))], np.uint64)

    text = document.text
    quoted = [span for span in document.own.left_out if span.reason is Borrowed.QUOTATION]
    inside = (word.span() for span in quoted for word in _WORD.finditer(text, span.start, span.end))
    spans = sorted((start, end) for start, end in (*document.own.spans, *inside) if word_key(text[start:end]))
    result = Overlap(
        id=document.id,
        author=document.author,
        reason=document.document.reason or (None if text else "The text is empty."),
        warnings=document.warnings,
        text=text,
        words=len(spans),
    )
    quotations = [numbered(span.text.split()) for span in quoted]
    return _Text(result, numbered([text[start:end] for start, end in spans]), np.array(spans, np.int32), quotations)


def _words_to_spare(passages: Sequence[Alignment], shorter: int) -> float:
    words = sum(passage.words for passage in passages)
    return words - min(FEWEST_SHARED_WORDS, max(_FEWEST_IN_A_SHORT_TEXT, _SHARE_OF_A_SHORT_TEXT * shorter))


def _result(text: _Text, found: list[tuple[int, list[Alignment]]], read: list[_Text], in_template: int) -> Overlap:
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
    note = f"{in_template:,} words that many of the texts have were taken for a prompt, a template or a source."
    return replace(
        text.result,
        score=round(len(shared) / max(1, text.result.words), 3),
        matches=tuple(sorted(matches, key=lambda match: -match.words)),
        warnings=(*text.result.warnings, *[note] * (in_template >= _TEMPLATE_WORDS_NOTED)),
    )


def _span(text: _Text, words: range) -> Span:
    return int(text.spans[words[0]][0]), int(text.spans[words[-1]][1])
