"""Where a file's pages start in its normalised text."""

from collections.abc import Sequence

from .blocks import Block
from .normalise import normalise

_OPENING_CHARACTERS = 40


def page_starts(text: str, blocks: Sequence[Block]) -> dict[int, int]:
    """By offset, each page's number, at the first paragraph that starts on it. Empty for a format without pages."""
    starts: dict[int, int] = {}
    searched = skipped = page = 0
    for block in blocks:
        if block.stands_apart or not block.page:
            continue
        opening = normalise(block.text).partition("\n")[0][:_OPENING_CHARACTERS]
        # Only just after the last block, since the same words can come again later.
        place = text.find(opening, searched, searched + 2 * (skipped + _OPENING_CHARACTERS)) if opening else -1
        skipped += len(block.text) + 1
        if place >= 0:
            searched, skipped = place + len(opening), len(block.text)
            if block.page > page:
                starts[place], page = block.page, block.page
    return starts
