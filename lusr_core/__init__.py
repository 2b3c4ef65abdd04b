"""LUSR: judge whether a text is machine-written, whose writing it resembles, and where its style changes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .detectors.calibration import Calibration
    from .detectors.few_shot import FewShotDetector
    from .detectors.results import Detection, Match, StyleChanges, Verdict
    from .detectors.style_change import StyleChangeDetector
    from .detectors.support import SupportSet
    from .detectors.zero_shot import ZeroShotDetector
    from .documents import Document, read_document, read_documents
    from .encoder.style_encoder import StyleEncoder
    from .errors import LusrError

__version__ = "0.1.0"

__all__ = [
    "Calibration",
    "Detection",
    "Document",
    "FewShotDetector",
    "LusrError",
    "Match",
    "StyleChangeDetector",
    "StyleChanges",
    "StyleEncoder",
    "SupportSet",
    "Verdict",
    "ZeroShotDetector",
    "read_document",
    "read_documents",
]

# Imported on first use, so that `lusr --help` does not wait for torch.
_MODULES = {
    "Calibration": ".detectors.calibration",
    "Detection": ".detectors.results",
    "Document": ".documents",
    "FewShotDetector": ".detectors.few_shot",
    "LusrError": ".errors",
    "Match": ".detectors.results",
    "StyleChangeDetector": ".detectors.style_change",
    "StyleChanges": ".detectors.results",
    "StyleEncoder": ".encoder.style_encoder",
    "SupportSet": ".detectors.support",
    "Verdict": ".detectors.results",
    "ZeroShotDetector": ".detectors.zero_shot",
    "read_document": ".documents",
    "read_documents": ".documents",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
