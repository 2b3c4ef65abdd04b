"""Comments that an export has turned into plain text, as Google Docs and Word's printouts do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .blocks import Block, BlockKind
from .normalise import continues

# Word's label, in any language: "Commented [RK1]:", or "Commented [RK2R1]:" for a reply.
BALLOON = re.compile(r"[^\W\d]{3,14}(?: \w{1,3})? ?\[[^\[\]\n]{0,40}\d\] ?: ?")

_LETTER = re.compile(r"\[([a-z]{1,2})\]")
_LETTERED_LINE = re.compile(rf"(?<![^\r\n]){_LETTER.pattern}")
_IN_ENGLISH = re.compile(rf"(?<![^\r\n])(?=Comment(?:ed)? ?\[){BALLOON.pattern}")


def with_typed_comments(blocks: Sequence[Block]) -> list[Block]:
    return [part for block in _with_lettered_comments(blocks) for part in _with_balloons(block)]


def _with_lettered_comments(blocks: Sequence[Block]) -> Sequence[Block]:
    """Google Docs marks each place with a letter, and lists the comments under those letters at the end."""
    text = "\n\n".join(block.text for block in blocks)
    if "[a]" not in text or not (starts := [line.start() for line in _LETTERED_LINE.finditer(text) if line[1] == "a"]):
        return blocks
    body, comments = text[: starts[-1]], _LETTERED_LINE.split(text[starts[-1] :])
    letters = set(comments[1::2])
    # A list's letters start lines, and a quotation's changed letter starts a word.
    marked = set(re.findall(rf"(?<=[^\r\n]){_LETTER.pattern}(?![a-z])", body))
    if len(letters & marked) <= len(letters) / 2:
        return blocks
    kept, offset = [], 0
    for block in blocks:
        if part := block.text[: max(0, len(body) - offset)]:
            kept.append(replace(block, text=_LETTER.sub(lambda mark: mark[0] * (mark[1] not in letters), part)))
        offset += len(block.text) + 2
    return [*kept, *(Block(BlockKind.COMMENT, comment.strip()) for comment in comments[2::2])]


def _with_balloons(block: Block) -> Iterator[Block]:
    first, *rest = _IN_ENGLISH.split(block.text) if "Comment" in block.text else [block.text]
    yield replace(block, text=first)
    for text in rest:
        lines = [line.strip() for line in text.splitlines()]
        end = next((at for at in range(1, len(lines)) if not lines[at] or not continues(*lines[at - 1 : at + 1])), None)
        yield Block(BlockKind.COMMENT, " ".join(lines[:end]), block.page)
        yield replace(block, text="\n".join(lines[end:]) if end else "")
