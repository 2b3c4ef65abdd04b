"""A document that was opened, and the findings that follow its verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from lusr_core.changes.results import StyleChanges
from lusr_core.detect.calibration import Calibration
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.match.results import Match
from lusr_core.match.support import SupportSet

# Opening a row has no Cancel button.
MOST_WORDS = 20_000

_TOO_LONG = f"the text has more than {MOST_WORDS:,} words"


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

    @property
    def examination(self) -> Examination:
        """What has been found so far, with a sentence on what has not."""
        missing = " and ".join(self._missing)
        if self._is_too_long:
            note = f"Not looked for, because {_TOO_LONG}: {missing}. LUSR's other tabs take longer texts."
        else:
            note = f"Not looked for: {missing}. {self.failure}" if self.failure else f"Not yet looked for: {missing}."
        not_done = (*self.judged.not_done, *[note] * bool(missing))
        return replace(self.judged, changes=self.changes, match=self.match, not_done=not_done)

    @property
    def is_waiting(self) -> bool:
        return bool(self._missing) and not self._is_too_long

    def use(self, sets: tuple[SupportSet, ...]) -> None:
        """A set may be named after a student, so none is used while names are hidden."""
        if sets != self.sets and not self.hides_names:
            self.sets, self.match = sets, None

    def complete(self, examiner: Examiner, on_batch: Callable[[float], None]) -> None:
        sets = self.sets
        support = list(sets) if sets and not self.match else None
        more = examiner.examine(
            self.judged.document, detect=False, changes=not self.changes, support=support, on_batch=on_batch
        )
        self.changes = self.changes or more.changes
        if self.sets is sets:
            self.match = self.match or more.match

    @property
    def _missing(self) -> list[str]:
        if not self.judged.detection or self.judged.detection.reason:
            return []
        return ["style changes"] * (not self.changes) + ["the nearest set"] * bool(self.sets and not self.match)

    @property
    def _is_too_long(self) -> bool:
        return bool(self.judged.detection and self.judged.detection.words > MOST_WORDS)
