"""Draw pairs of windows by one writer, beside other writers of the same source and subject."""

import random
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from lusr_core.datasets.rows import grouped
from lusr_core.errors import InputError
from lusr_core.signals.families import HUMAN

from ..settings.encoder import WriterSettings
from .sentence_mix import SentenceText
from .tagger_windows import DrawnWindow, window_of

# A source is drawn in proportion to its writers to this power.
_SIZE_EXPONENT = 0.5


class WriterSampler:
    def __init__(self, texts: Iterable[SentenceText], settings: WriterSettings) -> None:
        self._settings = settings
        # Some corpora also hold their writers' attempts at disguise.
        own = (text for text in texts if text.author and text.generator is None and text.variant == "original")
        self._texts = {name: texts for name, texts in grouped(own, _writer).items() if len(texts) > 1}
        subjects = grouped((text for texts in self._texts.values() for text in texts), _subject)
        cells = {subject: list(grouped(texts, _writer).values()) for subject, texts in subjects.items()}
        small = grouped((own for key in cells if len(cells[key]) < settings.size for own in cells[key]), _source)
        # Writers whose subject has too few others meet those of their source.
        merged = ([*grouped((text for own in rest for text in own), _writer).values()] for rest in small.values())
        self._cells = [cell for cell in (*cells.values(), *merged) if len(cell) >= settings.size]
        if not self._cells:
            raise InputError(f"The contrast between writers needs {settings.size} of one source with two texts each.")
        writers = Counter(source for source, _ in self._texts)
        places = Counter(_source(own) for cell in self._cells for own in cell)
        shares = (
            len(cell) / places[_source(cell[0])] * writers[_source(cell[0])] ** _SIZE_EXPONENT for cell in self._cells
        )
        self._shares = list(accumulate(shares))

    def draw(self, generator: random.Random) -> list[DrawnWindow]:
        """Windows 0 and 1 are by one writer, as are 2 and 3. The second is on another subject, where there is one."""
        cells = generator.choices(self._cells, cum_weights=self._shares, k=self._settings.cells)
        firsts = (generator.choice(own) for cell in cells for own in generator.sample(cell, self._settings.size))
        windows = []
        for writer, first in {_writer(text): text for text in firsts}.items():
            others = [text for text in self._texts[writer] if text is not first]
            second = generator.choice([text for text in others if text.topic != first.topic] or others)
            for text in (first, second):
                windows.append(window_of(text, HUMAN, generator.randint(*self._settings.words), generator))
        return windows


def _writer(text: SentenceText) -> tuple[str, str | None]:
    return text.source, text.author


def _subject(text: SentenceText) -> tuple[str, str, str | None]:
    return text.source, text.domain, text.topic


def _source(texts: list[SentenceText]) -> str:
    return texts[0].source
