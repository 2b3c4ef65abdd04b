"""Stand-ins for the models, so that the page can be laid out and served while they load."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import gradio as gr
from gradio.context import LocalContext

from lusr_core.calibration.binding import load_calibration
from lusr_core.changes.calibration import ChangeCalibration
from lusr_core.changes.detector import StyleChangeDetector
from lusr_core.detect.calibration import Calibration
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.encoder.hub import locate
from lusr_core.locations import CHANGE_WEIGHTS, DETECTOR_WEIGHTS, STYLE_WEIGHTS
from lusr_core.match.detector import FewShotDetector
from lusr_core.match.reference_humans import REFERENCE_FILE

# One model at a time: transformers changes torch's global state while it loads.
_LOADING = threading.RLock()


class Deferred:
    """Passes every attribute on to a model, which is loaded when it is first needed.

    `for_layout` answers for it, from small files, until `laid_out`. So no visitor's result can rest on those answers.
    """

    def __init__(self, load: Callable[[], Any], **for_layout: Any) -> None:
        self._load = load
        self._for_layout = {name: value for name, value in for_layout.items() if value is not None}
        self._model: Any = None

    def __getattr__(self, name: str) -> Any:
        return self._for_layout[name] if name in self._for_layout else getattr(self.loaded(), name)

    def laid_out(self) -> None:
        self._for_layout = {}

    def loaded(self) -> Any:
        if self._model is None:
            if LocalContext.event_id.get(None):
                gr.Info("LUSR is loading its models, and will then go on. The first start also downloads one.")
            with _LOADING:
                if self._model is None:
                    self._model = self._load()
        return self._model


@dataclass(frozen=True)
class Models:
    detector: ZeroShotDetector
    weights: Path
    matcher: FewShotDetector
    splitter: StyleChangeDetector

    @classmethod
    def deferred(
        cls,
        model: str | None = None,
        calibration: Path | None = None,
        device: str | None = None,
        style_model: str | None = None,
        change_model: str | None = None,
    ) -> "Models":
        weights = locate(model or DETECTOR_WEIGHTS)
        detector = Deferred(
            lambda: _checked(ZeroShotDetector.from_pretrained(model, calibration=calibration, device=device)),
            checked_calibration=_answer(load_calibration(Calibration, weights, calibration)),
        )
        splitter = Deferred(
            lambda: _checked(StyleChangeDetector.from_pretrained(change_model, device=device)),
            checked_calibration=_answer(
                load_calibration(ChangeCalibration, locate(change_model or CHANGE_WEIGHTS), None)
            ),
        )
        if model and not style_model:  # a detector of the user's own compares as `lusr match --model` does
            matcher = Deferred(lambda: FewShotDetector(detector.encoder), reference=False)
        else:
            matcher = Deferred(
                lambda: FewShotDetector.from_pretrained(style_model, device=device),
                reference=(locate(style_model or STYLE_WEIGHTS) / REFERENCE_FILE).is_file(),
            )
        return cls(cast(Any, detector), weights, cast(Any, matcher), cast(Any, splitter))

    def laid_out(self) -> None:
        for each in self._stand_ins:
            each.laid_out()

    def warm(self, text: str) -> None:
        """Load each model, the first tab's first, and use it once: that builds what a back end builds late."""
        self.detector.score(text)
        self.matcher.match(text, {"itself": [text]})
        self.splitter.detect(text)

    @property
    def _stand_ins(self) -> list[Deferred]:
        return cast(list[Deferred], [self.detector, self.matcher, self.splitter])


def _answer(calibration: object) -> Callable[[], object] | None:
    """Without a calibration, the model is loaded at once, and says what is wrong."""
    return None if calibration is None else lambda: calibration


def _checked(model: Any) -> Any:
    model.checked_calibration()
    return model
