"""Everything that the models found in one document."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .changes.results import StyleChanges
from .detect.results import Detection
from .match.results import Match
from .prepared import PreparedDocument

if TYPE_CHECKING:
    from .writers.baseline import Comparison


@dataclass(frozen=True)
class Examination:
    """What `Examiner.examine` returns. A part that was not asked for is None or empty.

    Args:
        document: The text as every model read it. All offsets are into its `text`.
        detection: Whether it reads as machine-written.
        changes: Where its style changes.
        match: Which support set it resembles most.
        baseline: Whether it is unlike its writer's earlier work.
        changes_at: `changes` as it would be at each of the `boundary_rates` that were asked for.
        segments: A verdict for every segment in `changes_at`, by the indices of its sentences.
    """

    document: PreparedDocument = field(repr=False)
    detection: Detection | None = None
    changes: StyleChanges | None = None
    match: Match | None = None
    baseline: "Comparison | None" = None
    changes_at: Mapping[float, StyleChanges] = field(default_factory=dict, repr=False)
    segments: Mapping[range, Detection] = field(default_factory=dict, repr=False)


def own_boundaries(detection: Detection, changes: StyleChanges) -> list[int]:
    """The boundaries' offsets, but not those at a prompt or a quotation, whose style is bound to differ."""
    places = [changes.sentences[boundary][0] for boundary in changes.boundaries]
    return [at for at in places if not any(span.start <= at <= span.end + 1 for span in detection.left_out)]
