"""What is done to each batch. A task holds settings only, so that it can be sent to another process."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ..documents import Document
from ..locations import STYLE_WEIGHTS
from ..prepared import prepare
from ..text.screening import EMPTY
from .source import DocumentBatch, Position

if TYPE_CHECKING:
    from ..detect.detector import ZeroShotDetector

Settings = dict[str, str | float | None]


@dataclass(frozen=True)
class Embedding:
    id: str | int
    author: str | None
    reason: str | None
    vector: np.ndarray = field(repr=False)
    """NaN where there is a reason."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class BatchResults:
    results: list[Any]
    end: Position
    settings: Settings
    """All that decides a result, as the worker found it."""

    def differences(self, other: Settings) -> str:
        """The names of the settings that differ, or nothing."""
        return " and ".join(name for name, value in self.settings.items() if other.get(name) != value)


@dataclass(frozen=True)
class Worker:
    work: Callable[[Iterable[Document]], Iterator[Any]]
    settings: Settings

    def run(self, batch: DocumentBatch) -> BatchResults:
        return BatchResults(list(self.work(batch.documents)), batch.end, self.settings)


class Task(Protocol):
    @property
    def device(self) -> str | None: ...

    def load(self) -> Worker: ...


Batches = Callable[[], Iterator[DocumentBatch]]
Engine = Callable[[Task, Batches], Generator[BatchResults, None, None]]
"""Gives one outcome a batch, in order."""


def in_this_process(task: Task, batches: Batches) -> Generator[BatchResults, None, None]:
    yield from map(task.load().run, batches())


@dataclass(frozen=True)
class Scoring:
    model: str | None = None
    calibration: Path | None = None
    device: str | None = None
    false_alarm_rate: float | None = None
    prompt: str | None = None
    fast: bool = False

    def detector(self) -> "ZeroShotDetector":
        from ..detect.detector import ZeroShotDetector

        return ZeroShotDetector.from_pretrained(
            self.model, calibration=self.calibration, device=self.device, fast=self.fast
        )

    def load(self) -> Worker:
        detector = self.detector()
        calibration = detector.checked_calibration(self.false_alarm_rate)
        rate = calibration.rate(self.false_alarm_rate)
        settings = task_settings("score", detector.weights_hash, detector.back_end) | {
            "calibration": calibration.hash,
            "false-alarm rate": rate,
            "prompt": _digest(self.prompt) if self.prompt else None,
        }
        return Worker(lambda texts: detector.score_many(texts, false_alarm_rate=rate, prompt=self.prompt), settings)


@dataclass(frozen=True)
class EmbeddingTask:
    model: str | None = None
    device: str | None = None

    def load(self) -> Worker:
        from ..models.batching import encoding_groups
        from ..models.pool import EncoderPool

        encoder = EncoderPool(self.device).fastest(self.model or STYLE_WEIGHTS)
        missing = np.full(encoder.dimensions, np.nan, np.float32)

        def embed(documents: Iterable[Document]) -> Iterator[Embedding]:
            screened = (
                (prepared, prepared.document.reason or (None if prepared.text else EMPTY))
                for prepared in prepare(documents)
            )
            for group in encoding_groups(screened, encoder):
                vectors = iter(encoder.encode([prepared for prepared, reason in group if not reason]))
                for prepared, reason in group:
                    vector = missing if reason else next(vectors)
                    yield Embedding(prepared.id, prepared.author, reason, vector, prepared.document.warnings)

        return Worker(embed, task_settings("embed", encoder.weights_hash, encoder.precision))


def task_settings(command: str, weights_hash: str, precision: str) -> Settings:
    from .. import __version__

    return {"command": command, "version of LUSR": __version__, "model": weights_hash, "precision": precision}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
