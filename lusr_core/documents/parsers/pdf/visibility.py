"""Which of a page's text shows. The page is drawn and looked at, which finds covered and clipped text too."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from pypdfium2 import raw

from ..look import Look, are_alike
from .spans import Box, Span

_LONGEST_SIDE_PIXELS = 1200
_LEAST_INK = 12
# A scan's recognised words far outnumber any that were typed over it.
_RECOGNISED_TO_TYPED = 4


class Canvas:
    """A page as it is shown."""

    def __init__(self, page: Any) -> None:
        self.box: Box = page.get_bbox()
        self._scale = min(1.0, _LONGEST_SIDE_PIXELS / max(1.0, *page.get_size()))
        self._bitmap = page.render(self._scale, draw_annots=False, may_draw_forms=False, rev_byteorder=True)
        self._pixels = self._bitmap.to_numpy()[:, :, :3]

    def has_ink(self, box: Box) -> bool:
        pixels = self._within(box)
        return bool(pixels.size) and any(np.ptp(pixels[:, :, channel]) > _LEAST_INK for channel in range(3))

    def shows(self, span: Span) -> bool:
        look = Look(points=span.points, width=span.width, is_transparent=not span.is_painted)
        if look.is_hidden or not (pixels := self._within(span.box)).size:
            return False
        # A stop is too small to be sure of, and a rare script may have no font here.
        if re.search("[A-Za-z]{2}", span.text) and not self.has_ink(span.box):
            return False
        if span.colour is None or max(span.colour) < 100 < pixels.mean():
            return True
        red, green, blue = np.median(pixels.reshape(-1, 3), axis=0).astype(int).tolist()
        return not are_alike(span.colour, (red, green, blue)) or _is_bold_on_a_fill(span, pixels)

    def _within(self, box: Box) -> np.ndarray:
        left, right = ((edge - self.box[0]) * self._scale for edge in (box[0], box[2]))
        top, bottom = ((self.box[3] - edge) * self._scale for edge in (box[3], box[1]))
        rows, columns = (
            slice(max(0, int(low)), max(0, math.ceil(high))) for low, high in ((top, bottom), (left, right))
        )
        return np.asarray(self._pixels[rows, columns])


def _is_bold_on_a_fill(span: Span, pixels: np.ndarray) -> bool:
    """Heavy letters can cover most of their box. What is left of it then has another colour, and much of it."""
    unlike = np.abs(pixels.astype(int) - np.array(span.colour)).max(axis=2) > 128
    return bool(unlike.mean() > 0.3)


def pictures_of(page: Any) -> list[Box]:
    """Each picture's place. One inside a group is given the group's, since its own is in other units."""
    boxes, outermost = [], None
    for found in page.get_objects():
        outermost = found if found.level == 0 else outermost
        if found.type == raw.FPDF_PAGEOBJ_IMAGE and outermost is not None:
            boxes.append(outermost.get_bounds())
    return list(dict.fromkeys(boxes))


def mark_hidden(spans: Sequence[Span], canvas: Canvas, pictures: Sequence[Box]) -> bool:
    """Whether the page has a scan's recognised words. They are unpainted too, but the picture shows them."""
    for span in spans:
        span.is_hidden = not canvas.shows(span)
    scanned = [span for span in spans if any(lies_in(span, picture) for picture in pictures)]
    unpainted = [span for span in scanned if not span.is_painted]
    inked = [span for span in unpainted if canvas.has_ink(span.box)]
    typed = [span for span in scanned if not span.is_hidden]
    if _length(inked) <= max(_RECOGNISED_TO_TYPED * _length(typed), _length(unpainted) / 2):
        return False
    for span in unpainted:
        span.is_hidden = len(span.text.split()) > 2 and not canvas.has_ink(span.box)
    return True


def lies_in(span: Span, box: Box) -> bool:
    return box[0] - 2 <= span.origin[0] <= box[2] and box[1] - 2 <= span.origin[1] <= box[3]


def _length(spans: Sequence[Span]) -> int:
    return sum(len(span.text) for span in spans)
