"""Draw balanced batches of windows, by source and not by row."""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from lusr_core.datasets.corpus import LabelledText
from lusr_core.datasets.rows import grouped
from lusr_core.errors import InputError
from lusr_core.text.windows import cut_windows

from ..settings.recipe import DataSettings
from .cleaning import has_placeholder
from .noise import add_slips
from .split_texts import PreparedText, prepare, read_prepared

_ATTEMPTS = 2000
_LENGTH_TOLERANCE = 0.25
# An edit with this share of new pairs of words counts as wholly human, and as wholly machine.
_LIGHT_EDIT, _FULL_REWRITE = 0.35, 0.75


@dataclass(frozen=True)
class Batch:
    windows: list[str]
    is_machine: list[bool]
    targets: list[float]
    """`is_machine`, but for graded edits."""

    def share(self, process: int, processes: int) -> "Batch":
        size = len(self.windows) // processes
        part = slice(process * size, (process + 1) * size)
        return Batch(self.windows[part], self.is_machine[part], self.targets[part])


class WindowPlace(NamedTuple):
    """A run of one text's sentences."""

    text: int
    first: int
    stop: int


class WindowSampler:
    """A batch depends on the seed and its key alone, so a resumed run needs no sampler state."""

    def __init__(self, rows: Sequence[LabelledText | PreparedText], settings: DataSettings, seed: int) -> None:
        texts = [each for each in rows if isinstance(each, PreparedText)]
        texts += prepare([each for each in rows if isinstance(each, LabelledText)])
        self._texts = [text for text in texts if not is_held_out(text.row, settings)]
        self.sources = Counter(text.row.source for text in self._texts)
        self._seed, self._settings = seed, settings
        self._pools = {label: _pool(self._texts, label, settings) for label in ("human", "machine")}
        machine = (index for index in self._pools["machine"][0] if self._texts[index].row.group)
        self._by_prompt = grouped(machine, self._prompt)

    def _prompt(self, index: int) -> tuple[str, str | None]:
        return self._texts[index].row.source, self._texts[index].row.group

    def batch(self, key: object, size: int, hard: Sequence[WindowPlace] = ()) -> Batch:
        """Human and machine windows in turn, each pair of about one length, so that length gives nothing away.

        The `hard` human windows come first, each with a machine text from its own prompt where there is one.
        """
        generator = random.Random(f"{self._seed}/{key}")
        words = generator.randint(*self._settings.window_words)
        places = []
        for human in hard:
            places += [human, self._partner(human, self._words(human), 1.0, generator)]
        while len(places) < size:
            human = self._draw("human", words, generator)
            places += [human, self._partner(human, words, self._settings.paired, generator)]
        windows = [self.window(place) for place in places]
        windows = [
            add_slips(each, generator) if generator.random() < self._settings.noise else each for each in windows
        ]
        return Batch(windows, [False, True] * (size // 2), [self._target(place) for place in places])

    def human_places(self, key: object, count: int) -> list[WindowPlace]:
        generator = random.Random(f"{self._seed}/{key}")
        lengths = (generator.randint(*self._settings.window_words) for _ in range(count))
        return [self._draw("human", words, generator) for words in lengths]

    def window(self, place: WindowPlace) -> str:
        return " ".join(self._texts[place.text].sentences[place.first : place.stop])

    def _words(self, place: WindowPlace) -> int:
        before = self._texts[place.text].words_before
        return before[place.stop] - before[place.first]

    def _target(self, place: WindowPlace) -> float:
        text = self._texts[place.text]
        if not self._settings.graded_edits or text.novelty is None:
            return float(text.row.label == "machine")
        sentences = range(place.first, place.stop)
        new = sum(text.novelty[at] * self._words(WindowPlace(place.text, at, at + 1)) for at in sentences)
        return min(1.0, max(0.0, (new / self._words(place) - _LIGHT_EDIT) / (_FULL_REWRITE - _LIGHT_EDIT)))

    def _partner(self, human: WindowPlace, words: int, paired: float, generator: random.Random) -> WindowPlace:
        twins = self._by_prompt.get(self._prompt(human.text))
        if twins and generator.random() < paired and (place := self._run(generator.choice(twins), words, generator)):
            return place
        return self._draw("machine", words, generator)

    def _draw(self, label: str, words: int, generator: random.Random) -> WindowPlace:
        indices, cumulative = self._pools[label]
        for _ in range(_ATTEMPTS):
            (index,) = generator.choices(indices, cum_weights=cumulative)
            if place := self._run(index, words, generator):
                return place
        raise InputError(f"The {label} texts yield no windows of about {words} words. Lower data.window_words.")

    def _run(self, index: int, words: int, generator: random.Random) -> WindowPlace | None:
        """Whole sentences from a random one on, if they come near enough to `words`."""
        text = self._texts[index]
        before, shortest = text.words_before, (1 - _LENGTH_TOLERANCE) * words
        if not (starts := bisect_right(before, before[-1] - shortest)):
            return None
        first = generator.randrange(starts)
        beyond = min(bisect_left(before, before[first] + words), len(before) - 1)
        stop = min((beyond - 1, beyond), key=lambda at: abs(before[at] - before[first] - words))
        fits = abs(before[stop] - before[first] - words) <= _LENGTH_TOLERANCE * words
        return WindowPlace(index, first, stop) if fits and text.placeholders.isdisjoint(range(first, stop)) else None


def labelled_samplers(data: Path, settings: DataSettings, seed: int) -> tuple[WindowSampler, WindowSampler]:
    """One for training and one for validation."""
    texts = read_prepared(data / settings.train, [data / path for path in settings.authors])
    named = {*settings.human_weights, *settings.machine_weights, *settings.held_out_sources}
    check_sources(named, {text.row.source for text in texts})
    held_out = read_prepared(data / settings.validation)
    return WindowSampler(texts, settings, seed), WindowSampler(held_out, settings, seed)


def is_held_out(row: LabelledText, settings: DataSettings) -> bool:
    return row.source in settings.held_out_sources or is_by(row, settings.held_out_generators)


def is_by(row: LabelledText, generators: Sequence[str]) -> bool:
    return row.label == "machine" and any(fnmatchcase((row.generator or "").lower(), g.lower()) for g in generators)


def check_sources(weighted: set[str], present: set[str]) -> None:
    if unknown := weighted - present:
        raise InputError(f"The recipe names sources that the corpus lacks: {', '.join(sorted(unknown))}.")


def usable_windows(text: str, words: int, tolerance: float = _LENGTH_TOLERANCE) -> list[str]:
    return [
        window.text
        for window in cut_windows(text, words)
        if abs(window.words - words) <= tolerance * words and not has_placeholder(window.text)
    ]


def _pool(texts: Sequence[PreparedText], label: str, settings: DataSettings) -> tuple[list[int], list[float]]:
    """The indices of the label's texts that may be drawn, and their cumulative weights."""
    source_weights = settings.human_weights if label == "human" else settings.machine_weights
    variant_weights = settings.variant_weights if label == "machine" else {}
    rows = {index: text.row for index, text in enumerate(texts) if text.row.label == label}
    sizes = Counter(row.source for row in rows.values())
    weights = {
        index: sizes[row.source] ** (settings.size_exponent - 1)
        * source_weights.get(row.source, 1)
        * variant_weights.get(row.variant, 1)
        for index, row in rows.items()
    }
    if not (drawn := [index for index, weight in weights.items() if weight]):
        raise InputError(f"The corpus has no {label} texts to draw. Training needs both labels.")
    return drawn, list(accumulate(weights[index] for index in drawn))
