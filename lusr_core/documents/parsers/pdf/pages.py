"""One page: the lines that show, the words that do not, and whether it is a picture."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

from .comments import is_a_comment, without_balloons
from .fields import Typed, read_fields
from .line_numbers import without_margin_numbers, without_typed_numbers
from .lines import Frame, Line, lines_of, usual_points
from .spans import BROKEN, Box, Span, read_spans
from .visibility import Canvas, lies_in, mark_hidden, pictures_of

_MOST_SKEW = 8
_WATERMARK_SIZE = 2.4
_MARGIN_POINTS = 36
_MOST_BULLETS = 100
_PALE = 110
_PICTURE_SHARE = 0.25
_MOST_WORDS_ON_A_PICTURE = 50


@dataclass
class Page:
    number: int
    height: float
    lines: list[Line]
    hidden: str
    hidden_in_margins: str
    is_picture: bool
    is_recognised: bool
    comments: list[str]


def read_page(document: Any, index: int) -> Page:
    with closing(document[index]) as page:
        page.set_rotation(0)
        with closing(page.get_textpage()) as text_page:
            spans = read_spans(text_page)
        canvas, pictures, typed = Canvas(page), pictures_of(page), list(read_fields(page))
        fields = [field for kind, field in typed if kind is not Typed.COMMENT]
        dots = _dots(page)
        is_recognised = mark_hidden(spans, canvas, pictures)
        is_picture = not is_recognised and _is_picture([*spans, *fields], pictures, canvas)
    shown = [span for span in spans if not span.is_hidden]
    frame = Frame(canvas.box, _usual_direction(shown))
    body, comments = without_balloons(_without_watermarks(shown, frame), frame)
    lines = lines_of(without_margin_numbers(body, frame), frame)
    lines = without_typed_numbers(lines)
    for dot in dots:
        _add_bullet(dot, lines, frame)
    printed = list(lines)
    for kind, field in typed:
        line = Line(field.text, *frame.across(field.box), frame.depth(field.origin), field.points, is_field=True)
        if kind is Typed.COMMENT or (kind is Typed.TEXT_BOX and not field.is_hidden and is_a_comment(line, printed)):
            comments.append(field.text)
        elif not field.is_hidden:
            _insert(line, lines)
    inner = [span for span in (*spans, *fields) if not _is_in_margin(span, canvas.box)]
    outer = [span for span in (*spans, *fields) if _is_in_margin(span, canvas.box)]
    return Page(index + 1, frame.height, lines, _hidden(inner), _hidden(outer), is_picture, is_recognised, comments)


def _is_in_margin(span: Span, page: Box) -> bool:
    x, y = span.origin
    return 0 < min(x - page[0], page[2] - x, y - page[1], page[3] - y) < _MARGIN_POINTS


def _usual_direction(spans: Sequence[Span]) -> int:
    directions: Counter[int] = Counter()
    for span in spans:
        directions[round(span.degrees / 90) % 4 * 90] += len(span.text)
    return directions.most_common(1)[0][0] if directions else 0


def _without_watermarks(spans: Sequence[Span], frame: Frame) -> list[Span]:
    """A watermark or a stamp runs across the lines, or is large and pale."""
    large = _WATERMARK_SIZE * usual_points(spans)
    return [
        span
        for span in spans
        if abs((span.degrees - frame.degrees + 180) % 360 - 180) <= _MOST_SKEW
        and not (span.points > large and (span.is_artifact or max(span.colour or (0,)) > _PALE) and len(span.text) > 3)
    ]


def _dots(page: Any) -> list[Box]:
    """A browser draws a list's bullets as shapes. A chart has far more."""
    boxes = (shape.get_bounds() for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1))
    dots = [box for box in boxes if 2 < box[2] - box[0] < 8 and 2 < box[3] - box[1] < 8]
    return dots if len(dots) <= _MOST_BULLETS else []


def _add_bullet(dot: Box, lines: Sequence[Line], frame: Frame) -> None:
    """Without it, an item would pass for an indented quotation."""
    left, depth = frame.across(dot)[0], frame.depth(dot[:2])
    for line in lines:
        if 0 < line.left - left < 2 * line.points and -2 < line.depth - depth < line.points / 2:
            line.text, line.left = f"\u2022 {line.text}", left


def _insert(field: Line, lines: list[Line]) -> None:
    """After the last line that stands above it or beside it."""
    above = [index for index, line in enumerate(lines) if line.depth <= field.depth + field.points / 2]
    lines.insert(max(above, key=lambda index: (lines[index].depth, index), default=-1) + 1, field)


def _is_picture(spans: Sequence[Span], pictures: Sequence[Box], canvas: Canvas) -> bool:
    """Handwriting, and text that was turned into outlines, are ink without any picture."""
    shown = [span for span in spans if not span.is_hidden]
    if not shown:
        return canvas.has_ink(canvas.box)
    words = sum(len(span.text.split()) for span in shown)
    written_on = [
        picture for picture in pictures if sum(len(s.text.split()) for s in shown if lies_in(s, picture)) > 20
    ]
    share = sum(_area(picture) for picture in pictures if picture not in written_on) / max(1, _area(canvas.box))
    return share > _PICTURE_SHARE and words < _MOST_WORDS_ON_A_PICTURE


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _hidden(spans: Sequence[Span]) -> str:
    return " ".join("".join(span.text if span.is_hidden else " " for span in spans).replace(BROKEN, "").split())
