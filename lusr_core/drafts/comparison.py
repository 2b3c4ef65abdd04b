"""Compare a text with its drafts, and judge each version and each part."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .. import progress
from ..detect.detector import ZeroShotDetector
from ..prepared import PreparedDocument
from .results import DraftComparison, DraftSpan, Kind
from .summary import summary
from .tracing import DraftTracer
from .versions import SUGGESTIONS


def compare_drafts(
    versions: Sequence[PreparedDocument], tracer: DraftTracer, detector: ZeroShotDetector, rate: float | None
) -> DraftComparison:
    """The last of the `versions` is the final text."""
    *drafts, final = versions
    with progress.part(0, 0.4):
        spans = tracer.trace(drafts, final)
    kinds = [kind for kind in Kind if any(span.kind is kind for span in spans)]
    # Read apart from their neighbours, whose style would otherwise colour their scores.
    texts = [*versions, *(_part(final, spans, kind) for kind in kinds if len(kinds) > 1)]
    with progress.part(0.4, 1):
        judged = list(progress.steps((detector.score(text, false_alarm_rate=rate) for text in texts), len(texts)))
    found = DraftComparison(
        versions=tuple(judged[: len(versions)]),
        spans=tuple(spans),
        parts=dict(zip(kinds, judged[-len(kinds) :], strict=True)),
        warnings=tuple(_warnings(drafts, final)),
    )
    return replace(found, summary=summary(found))


def _part(final: PreparedDocument, spans: Sequence[DraftSpan], kind: Kind) -> PreparedDocument:
    """The writer's own words in the sentences of one kind."""
    starts = [span.start for span in spans]
    placed = zip(final.own.text.split(), final.own.spans, strict=True)
    words = [word for word, (start, _) in placed if spans[bisect_right(starts, start) - 1].kind is kind]
    return PreparedDocument.verbatim(" ".join(words))


def _warnings(drafts: Sequence[PreparedDocument], final: PreparedDocument) -> Iterator[str]:
    if final.language_reason:
        yield "Rewordings are followed only in English, so some of the added sentences may be reworded ones."
    yield from (warning for warning in final.document.warnings if warning == SUGGESTIONS)
    for number, draft in enumerate(drafts, start=1):
        yield from (f"Draft {number}: {warning}" for warning in draft.warnings)
        if draft.text.split() == final.text.split():
            yield f"Draft {number} is the same as the final text, so it shows nothing of how the text was made."
        elif "" < _saved(final) < _saved(draft):
            yield f"The file of draft {number} says that it was saved after the final text. Check the order."


def _saved(version: PreparedDocument) -> str:
    """The day alone, since files record their times in different zones."""
    return ((version.document.facts and version.document.facts.modified) or "")[:10]
