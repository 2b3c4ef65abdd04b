"""The one rule, for every format and every detector, that says which blocks are the writer's own prose."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from .blocks import Block, BlockKind
from .characters import plain_characters
from .comments import with_typed_comments
from .disguises import Disguise
from .layout import typed_kinds
from .lead_ins import ends_with_its_source, is_task
from .normalise import normalised_blocks
from .own_words import WHOLLY_QUOTED, Borrowed
from .reference_lists import is_reference_heading, without_annotations
from .screening import MIN_WORDS, is_an_answer, reads_as_sentences

_LEFT_OUT_AS = {
    BlockKind.QUOTATION: Borrowed.QUOTATION,
    BlockKind.TABLE: Borrowed.TABLE,
    BlockKind.CODE: Borrowed.CODE,
    BlockKind.NOTE: Borrowed.NOTE,
    BlockKind.REFERENCE: Borrowed.REFERENCES,
}
_RULING = re.compile(r"^\s*(?:```|~~~).*|^[ |+:=-]+$", re.MULTILINE)


@dataclass(frozen=True)
class Structure:
    paragraphs: list[str]
    """Normalised. With a newline between them, they are the text."""
    marked: Sequence[tuple[int, int, Borrowed]] = ()
    """`(start, end, reason)` of each stretch of that text that is left out."""
    wholly_quoted: bool = False
    mended: Counter[Disguise] = field(default_factory=Counter)
    comments: Sequence[Block] = ()
    """Those that were typed into the running text."""


def read_structure(blocks: Sequence[Block]) -> Structure:
    running = with_typed_comments([block for block in blocks if not block.stands_apart])
    comments = [block for block in running if block.stands_apart]
    typed = _with_typed_kinds([block for block in running if not block.stands_apart])
    mended: Counter[Disguise] = Counter()
    if len(typed) == 1 and typed[0].kind is BlockKind.PROSE:
        return Structure(normalised_blocks(typed[0].text, mended), mended=mended, comments=comments)
    typed = list(_without_false_code(_with_reference_headings(typed)))
    typed = _with_answers([part for block in typed for part in _with_sentences_freed(block)])
    settled = _unwrapped(typed)
    paragraphs: list[str] = []
    marked, offset = [], 0
    for reason, group in groupby(settled, lambda block: _LEFT_OUT_AS.get(block.kind)):
        normalised = _normalised("\n\n".join(block.text for block in group), reason, mended)
        length = sum(len(paragraph) + 1 for paragraph in normalised)
        if reason and normalised:
            marked.append((offset, offset + length - 1, reason))
        paragraphs += normalised
        offset += length
    was_quoted = any(old.kind is BlockKind.QUOTATION is not new.kind for old, new in zip(typed, settled, strict=True))
    return Structure(paragraphs, marked, was_quoted, mended, comments)


def _with_typed_kinds(blocks: list[Block]) -> list[Block]:
    """A reader's prose can hold code, tables and notes that no style marks, and a bare text holds nothing else."""
    lines: list[str] = []
    places = []
    for block in blocks:
        own = block.text.splitlines() if block.kind not in _LEFT_OUT_AS else ["Marked."]
        places.append(range(len(lines), len(lines) + len(own)))
        lines += [*own, ""]
    if not (kinds := typed_kinds(lines)):
        return blocks
    typed = []
    for block, place in zip(blocks, places, strict=True):
        if block.kind in _LEFT_OUT_AS:
            typed.append(block)
            continue
        for kind, indices in groupby(place, kinds.get):
            typed.append(Block(kind or block.kind, "\n".join(lines[index] for index in indices), block.page))
    return typed


def _with_reference_headings(blocks: list[Block]) -> list[Block]:
    return [
        replace(block, kind=below.kind)
        if below.kind is BlockKind.REFERENCE and is_reference_heading(block.text)
        else block
        for block, below in zip(blocks, [*blocks[1:], *blocks[-1:]], strict=True)
    ]


def _without_false_code(blocks: list[Block]) -> Iterator[Block]:
    """Sentences in a typewriter's font or between fences are prose."""
    for kind, group in groupby(blocks, lambda block: block.kind):
        run = list(group)
        if kind is BlockKind.CODE and _is_prose_as_code(_RULING.sub("", "\n".join(block.text for block in run))):
            yield from _with_typed_kinds([Block(BlockKind.PROSE, _RULING.sub("", one.text), one.page) for one in run])
        else:
            yield from run


def _with_sentences_freed(block: Block) -> list[Block]:
    """Sentences in a table's cells are prose, and so are the annotations in a bibliography."""
    if block.kind is BlockKind.TABLE:
        parts = [(cell, is_an_answer(cell)) for cell in re.split(r"[\t|\n]", _RULING.sub("", block.text))]
    elif block.kind is BlockKind.REFERENCE:
        words = block.text.split()
        entries = {at for entry in without_annotations(words, range(len(words))) for at in entry}
        runs = groupby(range(len(words)), lambda at: at not in entries)
        parts = [(" ".join(words[at] for at in run), is_prose) for is_prose, run in runs]
    else:
        return [block]
    freed = [Block(BlockKind.PROSE if is_prose else block.kind, text, block.page) for text, is_prose in parts]
    return freed if any(is_prose for _, is_prose in parts) else [block]


def _with_answers(blocks: list[Block]) -> list[Block]:
    """Some editors indent with a quotation's style. Under task after task, it holds the student's answers."""
    runs = [list(run) for _, run in groupby(filter(lambda b: b.text.strip(), blocks), lambda block: block.kind)]
    answers = [
        run
        for above, run in pairwise(runs)
        if run[0].kind is BlockKind.QUOTATION and is_task(above[-1].text.strip().rpartition("\n")[2])
        if not ends_with_its_source(run[-1].text)
    ]
    freed = {id(block) for run in answers for block in run if len(answers) > 1}
    return [replace(block, kind=BlockKind.PROSE) if id(block) in freed else block for block in blocks]


def _is_prose_as_code(text: str) -> bool:
    lines = text.splitlines()
    code = (lines[index] for index, kind in typed_kinds(lines).items() if kind is BlockKind.CODE)
    return reads_as_sentences(text) and sum(map(len, code)) < len(text) / 2


def _unwrapped(blocks: list[Block]) -> list[Block]:
    """A quotation's style around a whole essay must not keep it from being scored."""
    own = sum(len(block.text.split()) for block in blocks if block.kind not in _LEFT_OUT_AS)
    inside = sum(len(block.text.split()) for block in blocks if block.kind is BlockKind.QUOTATION)
    if own >= MIN_WORDS or inside <= WHOLLY_QUOTED * (inside + own):
        return blocks
    return [replace(block, kind=BlockKind.PROSE) if block.kind is BlockKind.QUOTATION else block for block in blocks]


def _normalised(text: str, reason: Borrowed | None, mended: Counter[Disguise]) -> list[str]:
    """Code and tables keep their lines."""
    if reason not in (Borrowed.CODE, Borrowed.TABLE):
        return normalised_blocks(text, mended)
    text = plain_characters(_RULING.sub("", text))
    lines = (
        " ".join(line.split()) for line in (text.replace("|", " ") if reason is Borrowed.TABLE else text).splitlines()
    )
    return [joined] if (joined := "\n".join(filter(None, lines))) else []
