"""A document that was opened, and the findings that follow its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from threading import Lock

from lusr_core.changes.results import StyleChanges
from lusr_core.detect.calibration import Calibration
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.match.results import Match
from lusr_core.match.support import SupportSet

# Opening a row has no Cancel button.
_MOST_WORDS = 20_000
_TOO_LONG = (
    f"was left out, because the text has more than {_MOST_WORDS:,} words. "
    "The Style changes and Compare tabs take longer texts."
)


@dataclass(eq=False)
class Case:
    """The verdict is there at once. Style changes and the nearest set need other models."""

    judged: Examination
    calibration: Calibration | None = None
    wrapper: str = "{}"
    hides_names: bool = False
    sets: tuple[SupportSet, ...] = ()
    """Those that `match` is among, or will be."""
    changes: StyleChanges | None = None
    match: Match | None = None
    failure: str = ""
    searching: Lock = field(default_factory=Lock)
    """Held during a search, so that coming back to the tab does not start it twice."""

    @property
    def examination(self) -> Examination:
        """What has been found so far, with a sentence on what has not."""
        outcome = _TOO_LONG if self._is_too_long else f"failed. {self.failure}" if self.failure else "has not finished."
        note = f"The search for {' and '.join(self._missing)} {outcome}"
        not_done = (*self.judged.not_done, *[note] * bool(self._missing))
        return replace(self.judged, changes=self.changes, match=self.match, not_done=not_done)

    @property
    def is_waiting(self) -> bool:
        return bool(self._missing) and not self._is_too_long

    def use(self, sets: Mapping[str, SupportSet]) -> None:
        """A set may be named after a student, so none is used while names are hidden."""
        if tuple(sets.values()) != self.sets and not self.hides_names:
            self.sets, self.match = tuple(sets.values()), None

    def complete(self, examiner: Examiner) -> None:
        support = list(self.sets) if self.sets and not self.match else None
        more = examiner.examine(self.judged.document, detect=False, changes=not self.changes, support=support)
        self.changes, self.match = self.changes or more.changes, self.match or more.match

    @property
    def _missing(self) -> list[str]:
        if not self.judged.detection or self.judged.detection.reason:
            return []
        return ["style changes"] * (not self.changes) + ["the nearest set"] * bool(self.sets and not self.match)

    @property
    def _is_too_long(self) -> bool:
        return bool(self.judged.detection and self.judged.detection.words > _MOST_WORDS)
