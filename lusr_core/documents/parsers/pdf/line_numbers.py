"""Line numbers, as manuscripts and legal papers have them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from .lines import Frame, Line
from .spans import Span

_NUMBERED = re.compile(r"(\d{1,5})(?:\s+|$)")
_FEWEST = 3
_LONG_LINE = 20
_MOST_LINES = 0.8
# A title or a header can reach across two columns.
_MOST_CROSSING = 0.04


def without_margin_numbers(spans: Sequence[Span], frame: Frame) -> Sequence[Span]:
    """Numbers that count on, in a strip of the page that has no text: a margin, or the room between two columns."""
    words = [frame.across(span.box) for span in spans if not span.text.strip().isdecimal()]
    strips: list[list[Span]] = []
    for number in sorted((span for span in spans if _NUMBERED.fullmatch(span.text)), key=lambda s: frame.across(s.box)):
        left, right = frame.across(number.box)
        if sum(start < right and left < end for start, end in words) > len(words) * _MOST_CROSSING:
            continue
        if not strips or left > frame.across(strips[-1][-1].box)[1]:
            strips.append([])
        strips[-1].append(number)
    dropped = {id(span) for strip in strips if _are_line_numbers(strip, spans, frame) for span in strip}
    return [span for span in spans if id(span) not in dropped]


def without_typed_numbers(lines: list[Line]) -> list[Line]:
    """Numbers that were drawn with their lines. Unlike a list's, they come in the middle of sentences."""
    found = {index: match for index, line in enumerate(lines) if (match := _NUMBERED.match(line.text))}
    rests = {index: lines[index].text[match.end() :] for index, match in found.items()}
    in_sentences = any(rest[:1].islower() and len(rest.split()) > 5 for rest in rests.values())
    is_every_line = len(found) >= _MOST_LINES * len(lines)
    if not (is_every_line and in_sentences and _count_on([int(match[1]) for match in found.values()])):
        return lines
    return [
        replace(line, text=rests.get(index, line.text)) for index, line in enumerate(lines) if rests.get(index, True)
    ]


def _are_line_numbers(numbers: Sequence[Span], spans: Sequence[Span], frame: Frame) -> bool:
    values = [int(span.text) for span in sorted(numbers, key=lambda span: frame.depth(span.origin))]
    # Unlike a table's first column or a number in a sentence, they stand clear of long lines.
    beside = {round(frame.depth(span.origin)) for span in numbers}
    if sum(len(span.text) for span in spans if round(frame.depth(span.origin)) in beside) < _LONG_LINE * len(numbers):
        return False
    # On a short page there may be only one or two, counted in fives.
    return _count_on(values) or (all(value % 5 == 0 for value in values) and _are_outermost(numbers, spans, frame))


def _are_outermost(numbers: Sequence[Span], spans: Sequence[Span], frame: Frame) -> bool:
    right = max(frame.across(number.box)[1] for number in numbers)
    return all(frame.across(span.box)[0] > right for span in spans if not span.text.strip().isdecimal())


def _count_on(values: Sequence[int]) -> bool:
    """Empty lines can be counted and not shown, and a page's own number can be among them."""
    steps = [later - earlier for earlier, later in pairwise(values)]
    return len(values) >= _FEWEST and sum(0 < step <= 10 for step in steps) >= max(2, 0.75 * len(steps))
