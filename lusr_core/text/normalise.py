"""Remove what a word processor, a scraper or Markdown adds, and keep what the writer chose.

NFKC would erase style (an ellipsis becomes three dots), so the character table is explicit.
"""

import re
import unicodedata

_CHARACTERS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | {"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl"}
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufe00-\ufe0f\ufeff\U000e0000-\U000e007f]"
)

_LINE_MARKERS = re.compile(r"^(?:(?:#{1,6}|>+|[-*+\u2022\u25e6\u25aa]|\d{1,2}[.)]) )+")
_RULE = re.compile(r"[-*_=~# ]{3,}")
_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\((?:https?:|/|#)[^()\s]{0,2000}\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_\n]{1,500}?)(?<=\S)\1(?![\w*])")

_ENDS_SENTENCE = re.compile(r"[.!?:\u2026][\"')\]]*$")
_SHORTEST_WRAPPED_LINE = 55


def normalise(text: str) -> str:
    """The text as it is read: one space between words, one newline between paragraphs."""
    return "\n".join(normalised_blocks(text))


def normalised_blocks(text: str) -> list[str]:
    """The normalised text, cut where no wrapping of lines can be the cause: at blank lines, list items and headings."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).translate(_CHARACTERS)
    blocks: list[list[str]] = []
    for stands_apart, lines in _paragraphs(text):
        if paragraph := _strip_markdown(" ".join(lines)):
            if stands_apart or not blocks:
                blocks.append([])
            blocks[-1].append(paragraph)
    return ["\n".join(block) for block in blocks]


def _paragraphs(text: str) -> list[tuple[bool, list[str]]]:
    paragraphs: list[tuple[bool, list[str]]] = []
    previous, in_list = "", False
    for raw_line in text.splitlines():
        line = " ".join(raw_line.split())
        if _RULE.fullmatch(line):
            line = ""
        if line:
            marked = _LINE_MARKERS.match(line) is not None
            # A wrapped sentence can put a dash or a number first on a line; only a list continues a list.
            if _continues(previous, line) and not (marked and in_list) and not line.startswith("#"):
                paragraphs[-1][1].append(line)
            else:
                # A page break can leave a blank line inside a sentence.
                paragraphs.append((marked or in_list or not (previous or line[0].islower()), [line]))
                in_list = marked
        previous = line
    return paragraphs


def _continues(previous: str, line: str) -> bool:
    """Whether the break between two lines is hard wrapping."""
    if not previous or previous.startswith("#"):
        return False
    return line[0].islower() or (len(previous) >= _SHORTEST_WRAPPED_LINE and not _ENDS_SENTENCE.search(previous[-9:]))


def _strip_markdown(paragraph: str) -> str:
    paragraph = _LINK.sub(r"\1", paragraph)
    paragraph = _EMPHASIS.sub(r"\2", paragraph).replace("**", "")
    return _LINE_MARKERS.sub("", " ".join(paragraph.split()))
