"""Sentence boundaries."""

from collections.abc import Iterable
from itertools import pairwise

import sentencex

Span = tuple[int, int]

# sentencex slows down on very long paragraphs, and a whole document is one paragraph here.
_BLOCK_CHARACTERS = 8_000


def split_sentences(text: str) -> list[Span]:
    """`(start, end)` of each sentence of a normalised text. Together they hold every word, and none is cut.

    Line breaks are read as spaces, so that the layout of a file cannot move a boundary.
    """
    flat = text.replace("\n", " ")
    cuts = [0]
    position = 0
    while position < len(flat):
        block = flat[position : position + _BLOCK_CHARACTERS]
        starts = [position + found["start_index"] for found in sentencex.get_sentence_boundaries("en", block)]
        inner = [start for start in starts if start > position and flat[start - 1 : start] == " "]
        cuts += inner
        is_last_block = position + _BLOCK_CHARACTERS >= len(flat)
        position = inner[-1] if inner and not is_last_block else position + _BLOCK_CHARACTERS
    spans = ((start, start + len(flat[start:end].rstrip())) for start, end in pairwise([*cuts, len(flat)]))
    return [(start, end) for start, end in spans if end > start]


def split_blocks(blocks: Iterable[str]) -> list[Span]:
    """`split_sentences` for blocks that are joined by newlines. No sentence runs from one block into the next."""
    spans, offset = [], 0
    for block in blocks:
        spans += [(offset + start, offset + end) for start, end in split_sentences(block)]
        offset += len(block) + 1
    return spans


def read_lines(text: str) -> tuple[str, list[Span]]:
    """The text as it is, with each line as a sentence. Blank lines count, as they do in PAN's labels."""
    text = text.replace("\r\n", "\n").removesuffix("\n")
    spans, offset = [], 0
    for line in text.split("\n") if text.strip() else []:
        spans.append((offset, offset + len(line)))
        offset += len(line) + 1
    return text, spans
