"""The pieces of text that a page draws, each in one font, size and colour."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

from ..look import LEAST_OPACITY, SMALLEST_POINTS, Colour, is_typewriter

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in points from the page's lower left corner."""

# In place of a hyphen and the line break after it.
BROKEN = "\ufffe"
# Words that stand further apart than this many letters' heights are in different cells.
CELL_GAP = 1.8

_PDFIUM_HYPHEN = "\x02"
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
# Of the type's size. The narrowest letters stand further apart.
_OVERPRINT = 0.13
_COPIES_COMPARED = 20
_WIDEST_LETTERS = 0.56


@dataclass
class Span:
    text: str
    """With the spaces after it."""
    box: Box
    origin: tuple[float, float]
    degrees: int
    points: float
    colour: Colour | None
    is_painted: bool = True
    is_typewriter: bool = False
    is_artifact: bool = False
    """The program that wrote the file says that it is no part of the content."""
    is_hidden: bool = False
    width: float = 1


def read_spans(text_page: Any) -> list[Span]:
    characters = _Characters(text_page.raw)
    spans: list[Span] = []
    for line in re.finditer(f"[^\r\n{BROKEN}]+{BROKEN}?", characters.text):
        filled = [index for index in range(*line.span()) if not characters.text[index].isspace()]
        cuts = [0, *characters.cuts(filled, 0, len(filled) - 1)] if filled else []
        for first, stop in zip(cuts, [*cuts[1:], len(filled)], strict=False):
            after = characters.text[filled[stop - 1] + 1 : filled[stop]] if stop < len(filled) else " "
            spans += characters.spans(filled[first], filled[stop - 1], after)
    return _printed_once(spans)


def _printed_once(spans: list[Span]) -> list[Span]:
    """Some programs make bold by printing a text again, a little to one side."""
    kept: list[Span] = []
    places: dict[tuple[str, Colour | None, bool], list[tuple[float, float]]] = defaultdict(list)
    for span in spans:
        earlier = places[span.text.strip(), span.colour, span.is_painted]
        if all(math.dist(span.origin, place) > _OVERPRINT * span.points for place in earlier[-_COPIES_COMPARED:]):
            kept.append(span)
        elif kept[-1].text == span.text.strip():
            kept[-1].text = span.text
        earlier.append(span.origin)
    return kept


class _Characters:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(raw.FPDFText_CountChars(handle)))
        self.text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self.text = self.text.replace(_PDFIUM_HYPHEN, BROKEN)

    def cuts(self, indices: list[int], first: int, last: int) -> Iterator[int]:
        """Where another drawing command takes over. Asking of every character would take several times as long."""
        if first == last or self._address(indices[first]) == self._address(indices[last]):
            return
        if last == first + 1:
            yield last
            return
        middle = (first + last) // 2
        yield from self.cuts(indices, first, middle)
        yield from self.cuts(indices, middle, last)

    def spans(self, first: int, last: int, after: str) -> list[Span]:
        """Several where one command draws a table's whole row."""
        whole = self._span(first, last, after)
        if whole.degrees or whole.box[2] - whole.box[0] <= _WIDEST_LETTERS * whole.points * (last - first + 1):
            return [whole]
        cells, start = [], first
        for gap in re.compile(r"\s+").finditer(self.text, first, last):
            if self._box(gap.end())[0] - self._box(gap.start() - 1)[2] > CELL_GAP * whole.points:
                cells.append(self._span(start, gap.start() - 1, " "))
                start = gap.end()
        return [*cells, self._span(start, last, after)] if cells else [whole]

    def _span(self, first: int, last: int, after: str) -> Span:
        handle, drawn = self._handle, raw.FPDFText_GetTextObject(self._handle, first)
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(handle, first, matrix)
        boxes = self._box(first), self._box(last)
        left, bottom, right, top = zip(*boxes, strict=True)
        points = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        if points < SMALLEST_POINTS:  # a bitmap font can declare any size
            points = max(points, *(self._ink_height(index) for index in range(first, min(last, first + 20) + 1)))
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
        red, green, blue, opacity = channels = [ctypes.c_uint(255) for _ in range(4)]
        read_colour = raw.FPDFText_GetStrokeColor if mode in _OUTLINED else raw.FPDFText_GetFillColor
        has_colour = read_colour(handle, first, *channels) and mode != raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        font = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        return Span(
            self._printed_once(first, last, points) + after,
            (min(left), min(bottom), max(right), max(top)),
            self._origin(first),
            round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360,
            points,
            (red.value, green.value, blue.value) if has_colour else None,
            is_painted=mode not in _UNPAINTED and opacity.value / 255 >= LEAST_OPACITY,
            is_typewriter=is_typewriter(font.value.decode("latin-1")),
            is_artifact=_is_artifact(drawn),
            width=math.hypot(matrix.a, matrix.b) / (math.hypot(matrix.c, matrix.d) or 1),
        )

    def _printed_once(self, first: int, last: int, points: float) -> str:
        """The same for letters within one command. A ligature's letters share one place exactly."""

        def once(pair: re.Match[str]) -> str:
            shift = math.dist(self._origin(first + pair.start()), self._origin(first + pair.end() - 1))
            return pair[1] if 0 < shift < _OVERPRINT * points else pair[0]

        return re.sub(r"(\S)\1", once, self.text[first : last + 1])

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return x.value, y.value

    def _address(self, index: int) -> int | None:
        return ctypes.cast(raw.FPDFText_GetTextObject(self._handle, index), ctypes.c_void_p).value

    def _box(self, index: int) -> Box:
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        return box.left, box.bottom, box.right, box.top

    def _ink_height(self, index: int) -> float:
        *_, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        raw.FPDFText_GetCharBox(self._handle, index, *edges)
        return top.value - bottom.value


def _is_artifact(drawn: Any) -> bool:
    name, length = ctypes.create_string_buffer(64), ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(drawn)):
        mark = raw.FPDFPageObj_GetMark(drawn, index)
        raw.FPDFPageObjMark_GetName(mark, ctypes.cast(name, raw.FPDF_WIDESTRING), len(name), length)
        if name.raw.startswith("Artifact".encode("utf-16-le")):
            return True
    return False
