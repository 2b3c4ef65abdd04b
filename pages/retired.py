"""The app's parts as the first release named them, kept for programs that embed them. `lusr_core.moved` serves them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import gradio as gr

from lusr_core.changes.detector import StyleChangeDetector
from lusr_core.changes.results import StyleChanges
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.detect.results import Detection
from lusr_core.examine import Examiner
from lusr_core.match.detector import FewShotDetector

from .serving import api
from .serving.warming import AppExaminer
from .tabs import about, changes, classroom, compare, detect, explore, probes
from .widgets.calibration_panel import SettingsPanel
from .widgets.support_panel import KnownTextsPanel


@dataclass(frozen=True)
class Analysis:
    result: StyleChanges
    verdicts: dict[range, Detection]


class Deferred:
    def __init__(self, load: Callable[[], Any], **for_layout: Any) -> None:
        self.loaded, self._for_layout = cache(load), for_layout
        self.laid_out = for_layout.clear

    def __getattr__(self, name: str) -> Any:
        answer = self._for_layout.get(name)
        return getattr(self.loaded(), name) if answer is None else answer


class Models(AppExaminer):
    splitter = AppExaminer.change_detector

    def __init__(self, detector: Any, weights: Path | None, matcher: Any, splitter: Any, **options: Any) -> None:
        super().__init__(detector, style_model=matcher, change_model=splitter, **options)
        self._weights = weights

    @classmethod
    def deferred(
        cls,
        model: str | None = None,
        calibration: Path | None = None,
        device: str | None = None,
        style_model: str | None = None,
        change_model: str | None = None,
    ) -> "Models":
        return cls(model, None, style_model, change_model, calibration=calibration, device=device)

    @property
    def weights(self) -> Path:
        return self._weights or super().weights

    def laid_out(self) -> None:
        pass


class ClassTab(classroom.ClassroomTab):
    def __init__(self, detector: ZeroShotDetector, splitter: StyleChangeDetector) -> None:
        super().__init__(Examiner(detector, change_model=splitter, device=str(splitter.encoder.device)))


class CalibrationPanel(SettingsPanel):
    def __init__(self, detector: ZeroShotDetector, status_id: str = "own-calibration") -> None:
        super().__init__(Examiner(detector), status_id)
        self.detector = lambda own: detector.with_calibration(own) if own else detector


class SupportPanel(KnownTextsPanel):
    def __init__(self, matcher: FewShotDetector) -> None:
        super().__init__(Examiner(style_model=matcher))


def build_about(detector: ZeroShotDetector, weights: Path) -> None:
    about.build_tab(Examiner(detector), weights)


def build_api(detector: ZeroShotDetector, matcher: FewShotDetector, splitter: StyleChangeDetector) -> None:
    api.add_routes(Examiner(detector, style_model=matcher, change_model=splitter))


def build_changes(detector: StyleChangeDetector, scorer: ZeroShotDetector) -> None:
    changes.build_tab(Examiner(scorer, change_model=detector))


def build_compare(matcher: FewShotDetector) -> gr.State:
    return compare.build_tab(Examiner(style_model=matcher))


def build_detect(detector: ZeroShotDetector) -> None:
    detect.build_tab(Examiner(detector))


def build_explore(tab: gr.Tab, matcher: FewShotDetector, detector: ZeroShotDetector, own_sets: gr.State) -> None:
    explore.build_tab(tab, Examiner(detector, style_model=matcher), own_sets)


def build_probes(tab: gr.Tab, matcher: FewShotDetector) -> None:
    probes.build_tab(tab, Examiner(style_model=matcher))
