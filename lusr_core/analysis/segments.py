"""What a reader can check on the two sides of a boundary."""

import re
from collections.abc import Callable, Iterable

from ..detectors.results import Detection, StyleChanges
from ..detectors.zero_shot import ZeroShotDetector
from ..documents.document import Document
from ..text.markers import MARKERS
from ..text.windows import count_words

_PUNCTUATION = {
    "Commas": re.compile(r",(?!\d)"),
    "Semicolons and colons": re.compile(r"[;:](?![\d/])"),
    "Dashes": re.compile(" - |--|[\u2013\u2014](?!\\d)"),
    "Brackets": re.compile(r"[(\[]"),
    "Apostrophes": re.compile(r"\w'\w"),
    "Question marks": MARKERS["question"],
    "Exclamation marks": MARKERS["exclamation"],
    "Quotation marks": MARKERS["quotation"],
    "Ellipses": MARKERS["ellipsis"],
    "Words in capitals": MARKERS["capitals"],
}


def segment_habits(result: StyleChanges, segment: range) -> dict[str, float]:
    """The sentences' length, and each mark's count in 100 words."""
    text = result.text_of(segment)
    words = count_words(text)
    rates = {name: 100 * len(pattern.findall(text)) / max(words, 1) for name, pattern in _PUNCTUATION.items()}
    return {"Words a sentence": words / len(segment)} | rates


def segment_verdicts(
    detector: ZeroShotDetector, markings: Iterable[StyleChanges], on_batch: Callable[[float], None] | None = None
) -> dict[range, Detection]:
    """For every segment that one text has under any of several thresholds."""
    segments = {segment: Document(each.id, each.text_of(segment)) for each in markings for segment in each.segments}
    return dict(zip(segments, detector.score_many(segments.values(), on_batch=on_batch), strict=True))
