"""Results that need more than one model."""

from collections.abc import Callable, Iterable

from .changes.results import StyleChanges
from .detect.detector import ZeroShotDetector
from .detect.results import Detection
from .documents.document import Document


def segment_verdicts(
    detector: ZeroShotDetector, markings: Iterable[StyleChanges], on_batch: Callable[[float], None] | None = None
) -> dict[range, Detection]:
    """For every segment that one text has under any of several thresholds."""
    segments = {segment: Document(each.id, each.text_of(segment)) for each in markings for segment in each.segments}
    return dict(zip(segments, detector.score_many(segments.values(), on_batch=on_batch), strict=True))
