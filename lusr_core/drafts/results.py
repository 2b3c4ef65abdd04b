"""What comparing a text with its drafts returns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from ..detect.results import Detection
from ..text.sentences import Span


class Kind(StrEnum):
    """What a sentence of the final text owes to the drafts."""

    KEPT = "kept"
    REWORDED = "reworded"
    ADDED = "added"


@dataclass(frozen=True)
class DraftSpan:
    """A sentence of the final text. Offsets are into the `text` of each version."""

    start: int
    end: int
    words: int
    kind: Kind
    draft: int | None = None
    """The index in `versions` of the first draft that has it so. None if it was added."""
    sources: tuple[Span, ...] = ()
    """The sentences of that draft from which it came."""


@dataclass(frozen=True, kw_only=True)
class DraftComparison:
    """A final text beside its drafts. `kept`, `reworded` and `added` are shares of the final text's words."""

    versions: tuple[Detection, ...]
    """The verdict on each, from the first draft to the final text."""
    spans: tuple[DraftSpan, ...] = field(repr=False)
    parts: Mapping[Kind, Detection] = field(repr=False)
    """The verdict on each kind that the final text has, with its sentences read together as one text."""
    summary: str = ""
    """The findings in plain words."""
    warnings: tuple[str, ...] = ()

    @property
    def kept(self) -> float:
        return self.share(Kind.KEPT)

    @property
    def reworded(self) -> float:
        return self.share(Kind.REWORDED)

    @property
    def added(self) -> float:
        return self.share(Kind.ADDED)

    def words(self, kind: Kind) -> int:
        """How many of the final text's words are of this `kind`."""
        return sum(span.words for span in self.spans if span.kind is kind)

    def share(self, kind: Kind) -> float:
        """The share of the final text's words that are of this `kind`."""
        return self.words(kind) / sum(span.words for span in self.spans)

    def to_dict(self) -> dict[str, Any]:
        """The row of `lusr drafts --json`."""
        final = self.versions[-1]
        return {
            "id": final.id,
            **{kind.value: self.share(kind) for kind in Kind},
            "summary": self.summary,
            "warnings": self.warnings,
            "spans": [asdict(span) | {"text": final.text[span.start : span.end]} for span in self.spans],
            "parts": {kind.value: _verdict_row(part) for kind, part in self.parts.items()},
            "versions": [{"id": each.id, **_verdict_row(each), "text": each.text} for each in self.versions],
            "false_alarm_rate": next(filter(None, (each.false_alarm_rate for each in self.versions)), None),
            "model": final.model,
        }


def _verdict_row(result: Detection) -> dict[str, Any]:
    return {name: getattr(result, name) for name in ("verdict", "score", "threshold", "words", "reason", "warnings")}
