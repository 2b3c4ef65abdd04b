"""What one visitor's tabs share."""

from dataclasses import dataclass

import gradio as gr

from lusr_core.courses.shelf import Shelf
from lusr_core.documents import Document
from lusr_core.examine import Examiner

from ..serving.shelves import visitor_for
from ..serving.work import Values
from .calibration_panel import SettingsPanel
from .ownership import Ownership


@dataclass
class Desk:
    document: Document | None = None
    """The one that was last opened in Detect, Class or Course."""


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
