"""A document that was opened, and the findings that follow its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from threading import Lock

from lusr_core.changes.results import StyleChanges
from lusr_core.detect.calibration import Calibration
from lusr_core.drafts.results import DraftComparison
from lusr_core.errors import LusrError
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.match.results import Match
from lusr_core.match.support import SupportSet

from .case_drafts import Drafts

# Opening a row has no Cancel button.
_MOST_WORDS = 20_000
_TOO_LONG = (
    f"was left out, because the text has more than {_MOST_WORDS:,} words. "
    "The Style changes and Compare tabs take longer texts."
)
_COMPARING = "The comparison with drafts has not finished."
_PRESS_COMPARE = "This long text has drafts. To see them, open Compare with a draft, and press Compare."


@dataclass(eq=False)
class Case:
    """The verdict is there at once. Style changes, the nearest set and the drafts need other models."""

    judged: Examination
    drafts: Drafts
    calibration: Calibration | None = None
    wrapper: str = "{}"
    hides_names: bool = False
    sets: tuple[SupportSet, ...] = ()
    """Those that `match` is among, or will be."""
    changes: StyleChanges | None = None
    match: Match | None = None
    failure: str = ""
    comparison: DraftComparison | None = None
    drafts_note: str = ""
    """Why drafts that exist have no `comparison`."""
    searching: Lock = field(default_factory=Lock)
    """Held during a search, so that coming back to the tab does not start it twice."""

    def __post_init__(self) -> None:
        self.follow_drafts()

    def follow_drafts(self) -> None:
        note = _PRESS_COMPARE if self._is_too_long else _COMPARING
        self.comparison = self.drafts.ready
        self.drafts_note = note * (not self.comparison and self.drafts.exist)

    @property
    def examination(self) -> Examination:
        """What has been found so far, with a sentence on what has not."""
        outcome = _TOO_LONG if self._is_too_long else f"failed. {self.failure}" if self.failure else "has not finished."
        note = f"The search for {' and '.join(self._missing)} {outcome}"
        not_done = (*self.judged.not_done, *[note] * bool(self._missing), *filter(None, [self.drafts_note]))
        return replace(self.judged, changes=self.changes, match=self.match, not_done=not_done, drafts=self.comparison)

    @property
    def is_waiting(self) -> bool:
        return (bool(self._missing) and not self._is_too_long) or self.drafts_note == _COMPARING

    def use(self, sets: Mapping[str, SupportSet]) -> None:
        """A set may be named after a student, so none is used while names are hidden."""
        if tuple(sets.values()) != self.sets and not self.hides_names:
            self.sets, self.match = tuple(sets.values()), None

    def complete(self, examiner: Examiner, calibration: Calibration | None) -> None:
        if self.drafts_note == _COMPARING:
            try:
                self.drafts.compare(examiner, calibration, self.drafts.read())
                self.follow_drafts()
            except LusrError as error:
                self.drafts_note = "The comparison with drafts failed. " + str(error) * (not self.hides_names)
        if not self._missing:
            return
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
