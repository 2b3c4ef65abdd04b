"""PDF: the words that show on each page, rejoined into paragraphs, without headers, line numbers or watermarks."""

import re

import pypdfium2

from ....errors import InputError
from ....text.blocks import Block, BlockKind
from ....text.warnings import mended_letters, named_pages
from ...facts import FileFacts
from ...limits import MAX_PAGES
from ...reading import Reading
from ..properties import pdf_facts
from .footnotes import mark_footnotes
from .furniture import drop_furniture
from .pages import Page, read_page
from .paragraphs import paragraphs_of
from .words import WordMender

# Poor OCR reads letters as symbols, in mid-word.
_GARBLED = re.compile(r"(?=.{5})\S*?[A-Za-z][*^&;\u00a3\u00ab\u00bb]+[a-z]|\S*\ufffd")
_MAX_GARBLED = 0.03
_FEWEST_WORDS_BESIDE_PICTURES = 50


def read(data: bytes) -> Reading:
    pages, facts = _pages_and_facts(data)
    drop_furniture(pages)
    mark_footnotes(pages)
    paragraphs = paragraphs_of(pages)
    mender = WordMender(" ".join(paragraph.text for paragraph in paragraphs))
    blocks = [Block(each.kind, mender.mend(each.text), each.page) for each in paragraphs]
    _check_text(Reading(blocks).text.split(), pages)
    hidden = [Block(BlockKind.HIDDEN, page.hidden, page.number) for page in pages if page.hidden]
    comments = [Block(BlockKind.COMMENT, comment, page.number) for page in pages for comment in page.comments]
    warnings = [*_about_pictures(pages), *mended_letters(mender.ligatures)]
    return Reading([*blocks, *hidden, *comments], warnings, facts=facts)


def _pages_and_facts(data: bytes) -> tuple[list[Page], FileFacts]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("The PDF is locked with a password. Ask for an unlocked copy.") from error
        raise
    with document:
        if len(document) > MAX_PAGES:
            raise InputError(f"The PDF has more than {MAX_PAGES} pages. Split it.")
        document.init_forms()
        return [read_page(document, index) for index in range(len(document))], pdf_facts(document)


def _check_text(tokens: list[str], pages: list[Page]) -> None:
    pictures = [page for page in pages if page.is_picture]
    typed = sum(len(line.text.split()) for page in pages if not page.is_picture for line in page.lines)
    if (pictures and typed < _FEWEST_WORDS_BESIDE_PICTURES) or not (tokens or any(page.hidden for page in pages)):
        raise InputError("The PDF is a scan: it has pictures of pages, and almost no text. Ask for the original file.")
    if sum(_GARBLED.match(token) is not None for token in tokens) > _MAX_GARBLED * len(tokens):
        raise InputError("The PDF's text is garbled, as after a poor scan. Ask for the original file.")


def _about_pictures(pages: list[Page]) -> list[str]:
    warnings = []
    if unread := named_pages(page.number for page in pages if page.is_picture):
        warnings.append(f"Words in pictures are not read, and there is little else on {unread} of {len(pages)}.")
    if recognised := named_pages(page.number for page in pages if page.is_recognised):
        warnings.append(f"The words on {recognised} were recognised from a scan (OCR), and may hold errors.")
    return warnings
