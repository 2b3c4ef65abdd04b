"""Everything that the models found in one document."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from .changes.results import StyleChanges
from .detect.calibration_summary import CalibrationSummary
from .detect.results import Detection
from .documents.row_names import named
from .documents.writers import writer_keys
from .drafts.results import DraftComparison
from .match.results import Match
from .overlap.results import Overlap
from .overlap.search import find_overlaps
from .prepared import PreparedDocument
from .text.own_words import Borrowed

if TYPE_CHECKING:
    from .writers.baseline import Comparison
    from .writers.calibration import WriterCalibration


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
        overlap: Which of the texts that were examined with it share passages with it.
        calibration: Names the calibration that gave `detection`.
        baseline_calibration: The one that gave `baseline`.
        not_done: Sentences that name the parts which were wanted, but cancelled or left out.
        allows_polishing: The policy of its assignment, if there is one. It changes only the advice in a report.
        drafts: What it kept, reworded and added, compared with its drafts.
    """

    document: PreparedDocument = field(repr=False)
    detection: Detection | None = None
    changes: StyleChanges | None = None
    match: Match | None = None
    baseline: "Comparison | None" = None
    changes_at: Mapping[float, StyleChanges] = field(default_factory=dict, repr=False)
    segments: Mapping[range, Detection] = field(default_factory=dict, repr=False)
    overlap: Overlap | None = None
    calibration: CalibrationSummary | None = field(default=None, repr=False)
    baseline_calibration: "WriterCalibration | None" = field(default=None, repr=False)
    not_done: tuple[str, ...] = ()
    allows_polishing: bool | None = None
    drafts: DraftComparison | None = None

    def to_dict(self) -> dict[str, Any]:
        """The row of `lusr score`, with the text and an entry for each other finding. One not asked for is None."""
        prepared, read = self.document, self.document.document
        identity = {"id": read.id, "author": read.author, "reason": read.reason, "warnings": prepared.warnings}
        parts = {"changes": self.changes, "match": self.match, "overlap": self.overlap}
        return {
            **(self.detection.to_dict() if self.detection else identity),
            "calibration": self.calibration and self.calibration.hash,
            "text": prepared.text,
            "pages": [{"page": page, "start": start} for start, page in prepared.pages.items()],
            "sha256": read.sha256,
            "file_facts": read.facts and asdict(read.facts),
            **{name: part and _without(part.to_dict(), "text", "id", "author") for name, part in parts.items()},
            "baseline": self.baseline and asdict(self.baseline),
            **({"drafts": self.drafts.to_dict()} if self.drafts else {}),
        }


def with_overlaps(examinations: Sequence[Examination]) -> list[Examination]:
    """The `examinations`, each with the passages that it shares with the others."""
    if len(examinations) < 2:
        return list(examinations)
    documents = [examination.document for examination in examinations]
    found = find_overlaps(documents, writers=writer_keys([each.document for each in documents]))
    return [replace(examination, overlap=overlap) for examination, overlap in zip(examinations, found, strict=True)]


def with_row_names(examinations: Sequence[Examination]) -> list[Examination]:
    """For a report, with each table's row `named`, also where another text shares a passage with it."""
    documents = [examination.document.document for examination in examinations]
    names = {(index, document.id): named(document).id for index, document in enumerate(documents)}

    def renamed(examination: Examination, name: str | int) -> Examination:
        detection, overlap = examination.detection, examination.overlap
        if overlap:
            matches = (replace(each, id=names.get((each.index, each.id), each.id)) for each in overlap.matches)
            overlap = replace(overlap, id=name, matches=tuple(matches))
        return replace(examination, detection=detection and replace(detection, id=name), overlap=overlap)

    return list(map(renamed, examinations, names.values()))


def _without(row: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in row.items() if name not in names}


def own_boundaries(detection: Detection, changes: StyleChanges) -> list[int]:
    """The boundaries' offsets, but not those at a prompt or a quotation, whose style is bound to differ."""
    places = [changes.sentences[boundary][0] for boundary in changes.boundaries]
    borrowed = [span for span in detection.left_out if span.reason is not Borrowed.CITATION]
    return [at for at in places if not any(span.start <= at <= span.end + 1 for span in borrowed)]
