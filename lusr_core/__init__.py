"""LUSR: judge whether a text is machine-written, whose writing it resembles, and where its style changes."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .accounts.analysis import CorpusAnalyser
    from .changes.detector import StyleChangeDetector
    from .changes.results import StyleChanges
    from .detect.calibration import Calibration
    from .detect.detector import ZeroShotDetector
    from .detect.results import Detection, Verdict
    from .documents import Document, read_document, read_documents
    from .errors import LusrError
    from .examination import Examination
    from .examine import Examiner
    from .match.detector import FewShotDetector
    from .match.results import Match
    from .match.support import SupportSet
    from .models.torch.style_encoder import StyleEncoder
    from .prepared import PreparedDocument
    from .signals.interface import Signal

__version__ = "0.1.0"

# Libraries read these as they are imported, and ONNX Runtime has by then written a device id and queued an event.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

__all__ = [
    "Calibration",
    "CorpusAnalyser",
    "Detection",
    "Document",
    "Examination",
    "Examiner",
    "FewShotDetector",
    "LusrError",
    "Match",
    "PreparedDocument",
    "Signal",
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
    "Calibration": ".detect.calibration",
    "CorpusAnalyser": ".accounts.analysis",
    "Detection": ".detect.results",
    "Document": ".documents",
    "Examination": ".examination",
    "Examiner": ".examine",
    "FewShotDetector": ".match.detector",
    "LusrError": ".errors",
    "Match": ".match.results",
    "PreparedDocument": ".prepared",
    "Signal": ".signals.interface",
    "StyleChangeDetector": ".changes.detector",
    "StyleChanges": ".changes.results",
    "StyleEncoder": ".models.torch.style_encoder",
    "SupportSet": ".match.support",
    "Verdict": ".detect.results",
    "ZeroShotDetector": ".detect.detector",
    "read_document": ".documents",
    "read_documents": ".documents",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
