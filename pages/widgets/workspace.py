"""What one visitor's tabs share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import gradio as gr

from lusr_core.courses.shelf import Shelf
from lusr_core.documents import Document
from lusr_core.drafts.results import DraftComparison
from lusr_core.examine import Examiner

from ..serving.shelves import visitor_for
from ..serving.work import Values
from .calibration_panel import SettingsPanel
from .ownership import Ownership


@dataclass
class Desk:
    document: Document | None = None
    """The one that was last opened in Detect, Class or Course."""
    comparisons: dict[object, DraftComparison] = field(default_factory=dict)
    _drafts: dict[tuple[str | int, str], Sequence[Document]] = field(default_factory=dict)

    def drafts_of(self, document: Document) -> Sequence[Document]:
        """Those that were added in Detect or Class. They outlast a new check of the same text."""
        return self._drafts.get((document.id, document.text), ())

    def hold_drafts(self, document: Document, drafts: Sequence[Document]) -> None:
        self._drafts[document.id, document.text] = drafts


class Workspace:
    """The settings, the support sets, the open document and the key to the courses. It draws the settings."""

    def __init__(self, examiner: Examiner) -> None:
        self.ownership = Ownership()
        self.browser_key = self.ownership.browser_key
        self.settings = SettingsPanel(examiner)
        self.own_sets = gr.State({})
        self.desk = gr.State(Desk())
        self.hide_names = gr.Checkbox(False, visible=False)

    def shelf(self, values: Values) -> Shelf:
        return Shelf(visitor_for(values[self.browser_key]).folder)
