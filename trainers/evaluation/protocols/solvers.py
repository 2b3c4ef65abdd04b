"""What can answer PAN's problems: the contextual model, sentence-pair classifiers, or a folder of solutions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from lusr_core.changes.detector import StyleChangeDetector
from lusr_core.datasets.pan import PanDocument, read_changes
from lusr_core.errors import InputError
from lusr_core.progress import steps

from ...baselines.pair_classifier import PairClassifier, vote

_KINDS = ("changes", "pairs", "solutions")


class Solver(Protocol):
    def solve(self, documents: Sequence[PanDocument]) -> list[Sequence[int]]:
        """Each document's changes."""


class ContextSolver:
    def __init__(self, detector: StyleChangeDetector) -> None:
        self.detector, self.weights_hash = detector, detector.weights_hash

    def solve(self, documents: Sequence[PanDocument]) -> list[Sequence[int]]:
        results = self.detector.detect_many((document.text for document in documents), pan=True)
        return [result.changes for result in steps(results, len(documents))]


class PairSolver:
    def __init__(self, folders: Sequence[str], device: str | None) -> None:
        self.folders, self.device = folders, device

    def solve(self, documents: Sequence[PanDocument]) -> list[Sequence[int]]:
        pairs = [pair for document in documents for pair in document.pairs]
        found = vote([PairClassifier(folder, self.device).probabilities(pairs) for folder in self.folders])
        return [part.tolist() for part in by_document(found, documents)]


class SolutionFolder:
    """Holds `solution-problem-N.json`, in a folder for each level if there are several."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def solve(self, documents: Sequence[PanDocument]) -> list[Sequence[int]]:
        several = len({document.source for document in documents}) > 1
        folders = {
            level: self.folder / level if several or (self.folder / level).is_dir() else self.folder
            for level in {document.source for document in documents}
        }
        return [
            read_changes(_solution(folders[document.source], f"solution-{document.id}.json")) for document in documents
        ]


def _solution(folder: Path, name: str) -> Path:
    """PAN's layout has a folder for the split below each level's."""
    nested = (
        [] if (folder / name).is_file() else [below / name for below in folder.glob("*/") if (below / name).is_file()]
    )
    return nested[0] if len(nested) == 1 else folder / name


def by_document(gaps: np.ndarray, documents: Sequence[PanDocument]) -> list[np.ndarray]:
    return np.split(gaps, np.cumsum([len(document.changes) for document in documents])[:-1])


class SolverLoader:
    def __init__(self, device: str | None = None) -> None:
        self.device = device

    def check(self, spec: str) -> tuple[str, str]:
        kind, _, folders = spec.partition(":")
        if kind not in _KINDS or (kind != "changes" and not folders):
            raise InputError(f"Give changes[:FOLDER], pairs:FOLDER[,FOLDER...] or solutions:FOLDER, not {spec!r}.")
        return kind, folders

    def load(self, spec: str) -> Solver:
        kind, folders = self.check(spec)
        if kind == "pairs":
            return PairSolver(folders.split(","), self.device)
        if kind == "solutions":
            return SolutionFolder(Path(folders))
        return ContextSolver(StyleChangeDetector.from_pretrained(folders or None, device=self.device))
