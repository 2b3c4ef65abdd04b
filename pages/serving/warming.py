"""The app's models, which load while the page is already served."""

from collections.abc import Callable

import gradio as gr
from gradio.context import LocalContext

from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.examine import Examiner, Model

from .zero_gpu import BorrowingDetector, Lent


class AppExaminer(Examiner):
    """Tells a visitor who has to wait for a model, and borrows a GPU where one is `lent`."""

    lent: Lent | None = None

    def warm(self, text: str) -> None:
        """Load each model, the first tab's first, and use it once: that builds what a back end builds late."""
        self.examine(text, changes=False)
        self.examine(text, detect=False, support={"itself": [text]})

    def _once(self, name: str, load: Callable[[], Model]) -> Model:
        if name not in self._loaded and LocalContext.event_id.get(None):
            gr.Info("LUSR is loading its models, and will then go on. The first start also downloads one.")
        return super()._once(name, load)

    def _load_detector(self) -> ZeroShotDetector:
        detector = super()._load_detector()
        return BorrowingDetector(detector, self.lent) if self.lent else detector
