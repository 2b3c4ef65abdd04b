"""Draw balanced batches of windows, by source and not by row."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ..errors import InputError
from ..evaluation.corpus import LabelledText, read_corpus
from ..text.windows import cut_windows
from .cleaning import clean, has_placeholder
from .recipe import DataSettings

_ATTEMPTS = 2000
_LENGTH_TOLERANCE = 0.25


@dataclass(frozen=True)
class Batch:
    windows: list[str]
    is_machine: list[bool]

    def share(self, process: int, processes: int) -> "Batch":
        size = len(self.windows) // processes
        part = slice(process * size, (process + 1) * size)
        return Batch(self.windows[part], self.is_machine[part])


class WindowSampler:
    """A batch depends on the seed and its key alone, so a resumed run needs no sampler state."""

    def __init__(self, rows: list[LabelledText], settings: DataSettings, seed: int) -> None:
        self.sources = Counter(row.source for row in rows)
        self._seed = seed
        self._window_words = settings.window_words
        self._pools = {label: _pool(rows, label, settings) for label in ("human", "machine")}

    def batch(self, key: object, size: int) -> Batch:
        """Human and machine windows in turn, all of about one length, so that length gives nothing away."""
        generator = random.Random(f"{self._seed}/{key}")
        words = generator.randint(*self._window_words)
        labels = ["human", "machine"] * (size // 2)
        windows = [self._draw(label, words, generator) for label in labels]
        return Batch(windows, [label == "machine" for label in labels])

    def _draw(self, label: str, words: int, generator: random.Random) -> str:
        rows, cumulative = self._pools[label]
        for _ in range(_ATTEMPTS):
            (row,) = generator.choices(rows, cum_weights=cumulative)
            if usable := usable_windows(clean(row), words):
                return generator.choice(usable)
        raise InputError(f"The {label} texts yield no windows of about {words} words. Lower data.window_words.")


def labelled_samplers(data: Path, settings: DataSettings, seed: int) -> tuple[WindowSampler, WindowSampler]:
    """One for training and one for validation."""
    rows = read_corpus([data / settings.train])
    check_sources(settings.human_weights.keys() | settings.machine_weights.keys(), {row.source for row in rows})
    return WindowSampler(rows, settings, seed), WindowSampler(read_corpus([data / settings.validation]), settings, seed)


def check_sources(weighted: set[str], present: set[str]) -> None:
    if unknown := weighted - present:
        raise InputError(f"The recipe weights sources that the corpus lacks: {', '.join(sorted(unknown))}.")


def usable_windows(text: str, words: int, tolerance: float = _LENGTH_TOLERANCE) -> list[str]:
    return [
        window.text
        for window in cut_windows(text, words)
        if abs(window.words - words) <= tolerance * words and not has_placeholder(window.text)
    ]


def _pool(rows: list[LabelledText], label: str, settings: DataSettings) -> tuple[list[LabelledText], list[float]]:
    """The label's rows and their cumulative weights."""
    source_weights = settings.human_weights if label == "human" else settings.machine_weights
    variant_weights = settings.variant_weights if label == "machine" else {}
    rows = [row for row in rows if row.label == label]
    sizes = Counter(row.source for row in rows)
    weights = [
        sizes[row.source] ** (settings.size_exponent - 1)
        * source_weights.get(row.source, 1)
        * variant_weights.get(row.variant, 1)
        for row in rows
    ]
    if not any(weights):
        raise InputError(f"The corpus has no {label} texts to draw. Training needs both labels.")
    return rows, list(accumulate(weights))
