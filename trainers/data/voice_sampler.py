"""Draw passages by voice: a document's writer, a known author, or a generator.

The voices of a cell share a source and a domain, and its machine passages share the human ones' subjects where
the corpus allows. Neither genre nor topic then tells the voices apart.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lusr_core.datasets.corpus import LabelledText
from lusr_core.errors import InputError

from ..settings.recipe import VoiceSettings
from .cleaning import clean
from .sampler import usable_windows

_VOICES_IN_A_CELL = 4
_ATTEMPTS = 200
_LENGTH_TOLERANCE = 0.5


@dataclass(frozen=True)
class VoiceSample:
    text: str
    voice: str
    is_machine: bool


class _Setting:
    """One source's texts of one domain."""

    def __init__(self, rows: list[LabelledText]) -> None:
        self.source, self.size = rows[0].source, len(rows)
        writers: dict[str, list[LabelledText]] = defaultdict(list)
        generators: dict[str, list[LabelledText]] = defaultdict(list)
        for index, row in enumerate(rows):
            if row.label == "human":
                writers[f"{row.source}/{row.author or (row.domain, index)}"].append(row)
            elif row.generator:
                generators[row.generator].append(row)
        self.writers, self.generators = list(writers.items()), list(generators.items())

    def cell(self, words: int, generator: random.Random) -> list[VoiceSample]:
        """Two passages of each of up to four voices, half of them machines where there are both kinds."""
        machines = min(len(self.generators), _VOICES_IN_A_CELL // 2 if self.writers else _VOICES_IN_A_CELL)
        passages: list[VoiceSample] = []
        groups: list[str | None] = []
        for voice, rows in generator.sample(self.writers, min(len(self.writers), 5 * _VOICES_IN_A_CELL)):
            if len(groups) == _VOICES_IN_A_CELL - machines:
                break
            chosen = generator.sample(rows, min(len(rows), 4))
            if texts := _two_passages(chosen, words, generator):
                passages += [VoiceSample(text, voice, is_machine=False) for text in texts]
                groups.append(chosen[0].group)
        for voice, rows in generator.sample(self.generators, machines):
            on_topic = {row.group: row for row in rows if row.group and row.group in groups}
            others = [row for row in generator.sample(rows, min(len(rows), 4)) if row.group not in on_topic]
            texts = _two_passages([*on_topic.values(), *others], words, generator)
            passages += [VoiceSample(text, voice, is_machine=True) for text in texts]
        return passages


class VoiceSampler:
    """A batch depends on the seed and its key alone."""

    def __init__(self, rows: Iterable[LabelledText], settings: VoiceSettings, seed: int) -> None:
        self._settings, self._seed = settings, seed
        by_setting = defaultdict(list)
        for row in rows:
            if row.is_unedited and settings.source_weights.get(row.source, 1):
                by_setting[row.source, row.domain].append(row)
        self._pools = [_Setting(members) for members in by_setting.values()]
        self.sources = Counter(row.source for members in by_setting.values() for row in members)
        self._weights = [
            pool.size
            * self.sources[pool.source] ** (settings.size_exponent - 1)
            * settings.source_weights.get(pool.source, 1)
            for pool in self._pools
        ]

    def batch(self, key: object) -> list[VoiceSample]:
        generator = random.Random(f"{self._seed}/voices/{key}")
        words = generator.randint(*self._settings.passage_words)
        cells: list[list[VoiceSample]] = []
        for pool in generator.choices(self._pools, self._weights, k=_ATTEMPTS) if self._pools else []:
            if len(cell := pool.cell(words, generator)) > 2:
                cells.append(cell)
            if len(cells) == self._settings.cells:
                return [passage for cell in cells for passage in cell]
        raise InputError(f"Too few voices have two passages of about {words} words. Lower voices.passage_words.")


def _two_passages(rows: list[LabelledText], words: int, generator: random.Random) -> list[str]:
    """From two texts if possible, else from one, else none."""
    found: list[list[str]] = []
    for row in rows:
        if windows := usable_windows(clean(row), words, _LENGTH_TOLERANCE):
            found.append(windows)
        if len(found) == 2:
            return [generator.choice(windows) for windows in found]
    return generator.sample(found[0], 2) if found and len(found[0]) > 1 else []
