"""Remove what a word processor, a scraper or Markdown adds, and keep what the writer chose."""

import re
from collections import Counter

from .characters import plain_characters
from .disguises import Disguise, undisguised
from .markup import HEADING, ITEM, MARKER, strip_markup

_STARTS_ITEM = re.compile(rf"[{ITEM}{HEADING}]|{MARKER} ")
_BLANK_LINES = re.compile(r"\n{2,}")
# Wrapping breaks a compound after its hyphen; "pre- and post-war" has a space there anyway.
_BROKEN_COMPOUND = re.compile(r"-\n(?<=[^\W\d_]-\n)(?=[^\W\d_])(?!(?:and|or|to)\s)")
_ENDS_SENTENCE = re.compile(r"[.!?:\u2026][\"')\]]*$")
_SHORTEST_WRAPPED_LINE = 55


def normalise(text: str) -> str:
    """The text as it is read: one space between words, one newline between paragraphs."""
    return "\n".join(normalised_blocks(text, Counter()))


def normalised_blocks(text: str, mended: Counter[Disguise]) -> list[str]:
    """The normalised text, cut where no wrapping of lines can be the cause: at blank lines, list items and headings."""
    text = undisguised(plain_characters(text), mended)
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    text = "\n\n".join(map(strip_markup, _BLANK_LINES.split(text)))
    blocks: list[list[str]] = []
    for stands_apart, lines in _paragraphs(_BROKEN_COMPOUND.sub("-", text)):
        if paragraph := " ".join(" ".join(lines).replace(ITEM, "").replace(HEADING, "").split()):
            if stands_apart or not blocks:
                blocks.append([])
            blocks[-1].append(paragraph)
    return ["\n".join(block) for block in blocks]


def _paragraphs(text: str) -> list[tuple[bool, list[str]]]:
    paragraphs: list[tuple[bool, list[str]]] = []
    previous, in_list = "", False
    for line in map(str.strip, text.split("\n")):
        if line:
            marked = _STARTS_ITEM.match(line) is not None
            # A wrapped sentence can put a dash or a number first on a line; only a list continues a list.
            if continues(previous, line) and not (marked and in_list) and not line.startswith(HEADING):
                paragraphs[-1][1].append(line)
            else:
                # A page break can leave a blank line inside a sentence.
                paragraphs.append((marked or in_list or not (previous or line[0].islower()), [line]))
                in_list = marked
        previous = line
    return paragraphs


def continues(previous: str, line: str) -> bool:
    """Whether the break between two lines is hard wrapping."""
    if not previous or previous.startswith(HEADING):
        return False
    return line[0].islower() or (len(previous) >= _SHORTEST_WRAPPED_LINE and not _ENDS_SENTENCE.search(previous[-9:]))
