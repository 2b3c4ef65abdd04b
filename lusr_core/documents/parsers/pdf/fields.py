"""What was typed into a form's fields, text boxes and comments. It is stored beside the page, not on it."""

import ctypes
import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from typing import Any

from pypdfium2 import raw

from ..look import SMALLEST_POINTS, WHITE, Colour, are_alike
from .spans import Box, Span

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_USUAL_POINTS = 11


class Typed(Enum):
    ANSWER = auto()
    COMMENT = auto()
    TEXT_BOX = auto()
    """It can be either."""


def read_fields(page: Any) -> Iterator[tuple[Typed, Span]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = _kind(annotation)
            text = _answer(annotation, page.formenv) if kind is Typed.ANSWER else _value(annotation, b"Contents")
            if kind and text.strip():
                yield kind, _as_span(annotation, re.sub(r"\r\n?", "\n", text.strip()), page.get_bbox())
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _kind(annotation: Any) -> Typed | None:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        has_an_arrow_or_replies = any(raw.FPDFAnnot_HasKey(annotation, key) for key in (b"CL", b"IRT"))
        return Typed.COMMENT if has_an_arrow_or_replies else Typed.TEXT_BOX
    if subtype in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        return None
    return Typed.ANSWER if subtype == raw.FPDF_ANNOT_WIDGET else Typed.COMMENT


def _answer(annotation: Any, form: Any) -> str:
    if not form:
        return _value(annotation, b"V") if _value(annotation, b"FT") == "Tx" else ""
    is_text = raw.FPDFAnnot_GetFormFieldType(form, annotation) == raw.FPDF_FORMFIELD_TEXTFIELD
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation)) if is_text else ""


def _as_span(annotation: Any, text: str, page: Box) -> Span:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
    appearance = _value(annotation, b"DA")
    size = re.search(r"(\d*\.?\d+) Tf", appearance)
    points = (size and float(size[1])) or _USUAL_POINTS  # 0 fits the text to its box
    colour = _colour(appearance)
    has_fill = raw.FPDFAnnot_HasKey(annotation, b"C") or raw.FPDFAnnot_HasKey(annotation, b"MK")
    is_hidden = (
        bool(raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN)
        or min(points, right - left, top - bottom) < SMALLEST_POINTS
        or not (left < page[2] and right > page[0] and bottom < page[3] and top > page[1])
        or (colour is not None and are_alike(colour, WHITE) and not has_fill)
    )
    return Span(text, (left, bottom, right, top), (left, top - points), 0, points, colour, is_hidden=is_hidden)


def _colour(appearance: str) -> Colour | None:
    if not (found := re.search(r"((?:\d*\.?\d+ +){3})rg|(\d*\.?\d+ +)g\b", appearance)):
        return None
    red, green, blue = (round(255 * float(part)) for part in (found[1] or 3 * found[2]).split())
    return red, green, blue


def _value(annotation: Any, key: bytes) -> str:
    return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, key))


def _string(read: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(read(None, 0))
    read(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw.decode("utf-16-le", errors="replace").rstrip("\0")
