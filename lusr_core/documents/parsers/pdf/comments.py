"""A marker's comments: balloons that were printed in the margin, and text boxes that were put on the page."""

import re
from collections.abc import Sequence

from ....text.comments import BALLOON
from ....text.lead_ins import is_task
from .lines import Frame, Line, lines_of, usual_points
from .spans import BROKEN, Span

# Word labels its balloons, and other programs put a date and a time in theirs.
_LABEL = re.compile(rf"{BALLOON.pattern}|(?:Deleted|Formatted|Inserted): ")
_TIME = re.compile(r".{0,40}?\d{1,4}[./-]\d\d?[./-]\d{2,4},? \d\d?:\d\d")
_DIRECTIONS = re.compile(r"(?:Directions|Instructions|Prompt|Question|Task)\b")
_WIDEST_MARGIN = 160
_SPANS_A_LABEL = 20
_MOST_CROSSING = 0.04
_FEWEST_WORDS_TO_COMMENT_ON = 50
_LINES_A_TASK = 3


def without_balloons(spans: Sequence[Span], frame: Frame) -> tuple[Sequence[Span], list[str]]:
    """The spans that stand left of a column of labelled balloons, and the balloons' texts."""
    edges = [frame.across(span.box) for span in spans]
    middle, points = sum(frame.across(frame.page)) / 2, usual_points(spans)

    def is_a_label(at: int) -> bool:
        text = "".join(span.text for span in spans[at : at + _SPANS_A_LABEL])
        return bool(_LABEL.match(text) or (spans[at].points < points and _TIME.match(text)))

    labels = [left for at, (left, _) in enumerate(edges) if left > middle and is_a_label(at)]
    for edge in sorted({round(left) - 2 for left in labels}):
        if sum(left < edge < right for left, right in edges) <= _MOST_CROSSING * len(spans):
            margin = lines_of([span for span, (left, _) in zip(spans, edges, strict=True) if left >= edge], frame)
            text = " ".join(line.text for line in margin).replace(BROKEN, "-")
            body = [span for span, (left, _) in zip(spans, edges, strict=True) if left < edge]
            return body, [comment.strip() for comment in BALLOON.split(text) if comment.strip()]
    return spans, []


def is_a_comment(box: Line, printed: Sequence[Line]) -> bool:
    """A text box is the student's answer under a task, or on a page with little else. Beside an essay it is not."""
    words = sum(len(line.text.split()) for line in printed)
    if words < _FEWEST_WORDS_TO_COMMENT_ON or len(box.text.split()) > words:
        return False
    if all(box.left >= line.right - box.points or box.right <= line.left for line in printed):  # in a margin
        return box.right - box.left < _WIDEST_MARGIN
    above = sorted((line for line in printed if line.depth <= box.depth + box.points), key=lambda line: line.depth)
    nearest = [line.text for line in above[-_LINES_A_TASK:]]
    is_asked_for = any(text.endswith(("?", ":", "__")) for text in nearest) or is_task(" ".join(nearest))
    tasks = sum(is_task(line.text) and not line.text[0].islower() for line in printed)
    return not (is_asked_for or tasks > len(printed) / 5 or any(_DIRECTIONS.match(line.text) for line in printed))
