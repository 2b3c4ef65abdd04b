"""PDF: lines rejoined, without running headers, page numbers or line-end hyphens."""

import re
import statistics
from collections import Counter

import pypdfium2

from ...errors import InputError
from ..limits import MAX_PAGES

# PDFium puts this in place of a hyphen and the line break after it.
_BROKEN = "\ufffe"
_MARGIN_LINES = 3
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?\W*", re.IGNORECASE)
# Poor OCR reads letters as symbols, in mid-word.
_GARBLED = re.compile(r"(?=.{5})\S*?[A-Za-z][*^&;\u00a3\u00ab\u00bb]+[a-z]|\S*\ufffd")
_MAX_GARBLED = 0.03
_FULL_LINE = 0.8


def parse(data: bytes) -> list[str]:
    pages = _pages(data)
    if sum(map(bool, pages)) < len(pages) / 2:
        raise InputError("The PDF is a scan: it has pictures of pages, and no text. Ask for the original file.")
    text = _mend_words(_join(_without_margins(pages)))
    tokens = text.split()
    if sum(_GARBLED.match(token) is not None for token in tokens) > _MAX_GARBLED * len(tokens):
        raise InputError("The PDF's text is garbled, as after a poor scan. Ask for the original file.")
    return [text]


def _pages(data: bytes) -> list[list[str]]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("The PDF is locked with a password. Ask for an unlocked copy.") from error
        raise
    if len(document) > MAX_PAGES:
        raise InputError(f"The PDF has more than {MAX_PAGES} pages. Split it.")
    texts = (page.get_textpage().get_text_range().replace(_BROKEN, _BROKEN + "\n") for page in document)
    return [[line.strip() for line in text.splitlines() if line.strip()] for text in texts]


def _without_margins(pages: list[list[str]]) -> list[str]:
    """Drop page numbers, and lines that stand at the top or the foot of many pages, whatever their numbers."""

    def shape(line: str) -> str:
        return re.sub(r"[\d\s]+", "", line)

    margins = Counter(each for page in pages for each in set(map(shape, page[:_MARGIN_LINES] + page[-_MARGIN_LINES:])))
    lines = []
    for page in pages:
        for index, line in enumerate(page):
            from_edge = min(index, len(page) - 1 - index)
            recurs = from_edge < _MARGIN_LINES and margins[shape(line)] >= max(2, len(pages) / 3)
            if not recurs and not (from_edge == 0 and _PAGE_NUMBER.fullmatch(line)):
                lines.append(line)
    return lines


def _join(lines: list[str]) -> str:
    """A line that stops short of the usual width ends its paragraph, unless the next goes on in lower case."""
    width = statistics.median(map(len, lines)) if lines else 0
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if re.search(rf"(?:{_BROKEN}|[^\W\d]-)$", line) and following:
            pieces.append(line[:-1] + _BROKEN)
        else:
            pieces.append(line + ("\n\n" if len(line) < _FULL_LINE * width and not following[:1].islower() else " "))
    return "".join(pieces).strip()


def _mend_words(text: str) -> str:
    """Keep a line-end hyphen only in a compound, as far as the document's own words tell."""
    words = set(re.findall(r"\w+(?:-\w+)*", re.sub(rf"\w+{_BROKEN}\w+", " ", text).lower()))

    def mend(found: re.Match[str]) -> str:
        first, second = found.groups()
        halves_are_words = min(len(first), len(second)) > 3 and {first.lower(), second.lower()} <= words
        is_compound = f"{first}-{second}".lower() in words or halves_are_words or not second[0].islower()
        return f"{first}-{second}" if is_compound and (first + second).lower() not in words else first + second

    return re.sub(rf"(\w+){_BROKEN}(\w+)", mend, text).replace(_BROKEN, "-")
