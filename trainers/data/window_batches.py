"""Windows as token ids, with each token's sentence, made ahead of the steps that read them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from torch.utils.data import DataLoader, Dataset

from lusr_core.models.torch.style_encoder import StyleEncoder

from .tagger_windows import CLASSES, DrawnWindow

# Only a run-on sentence makes a window longer, and it would fill a step.
_MOST_TOKENS = 192


@dataclass(frozen=True)
class WindowBatch:
    rows: list[list[int]]
    places: list[list[int]]
    """Each token's sentence, counted from 1 over the whole batch. 0 is for special tokens."""
    classes: list[int]
    windows: list[int]
    """Of each sentence."""
    generators: list[str | None]
    """Of each window: None for a person, and "" where no single generator wrote it."""
    paired: int
    """The first so many windows are pairs by one writer."""

    @classmethod
    def of(cls, encoder: StyleEncoder, paired: Sequence[DrawnWindow], others: Sequence[DrawnWindow]) -> "WindowBatch":
        drawn = [*paired, *others]
        spaced = [" " * (place > 0) + text for own in drawn for place, (text, _) in enumerate(own.sentences)]
        encoded, room = iter(encoder.token_ids(spaced)), min(_MOST_TOKENS, encoder.max_tokens) - 1
        opening, closing = encoder.tokenizer("")["input_ids"]
        batch = cls([], [], [], [], list(map(_generator, drawn)), len(paired))
        for number, window in enumerate(drawn):
            row, places = [opening], [0]
            for tokens, (_, label) in zip(islice(encoded, len(window.sentences)), window.sentences, strict=True):
                if kept := tokens[: room - len(row)]:
                    batch.classes.append(CLASSES[label])
                    batch.windows.append(number)
                    row += kept
                    places += [len(batch.classes)] * len(kept)
            batch.rows.append([*row, closing])
            batch.places.append([*places, 0])
        return batch


def _generator(window: DrawnWindow) -> str | None:
    text = window.text
    return text.generator if text and (text.is_generated or text.generator is None) else ""


class BatchesAhead(Dataset[WindowBatch]):
    """`make` must depend on a batch's number alone. Each process asks for every `stride`th number in turn."""

    def __init__(self, make: Callable[[int], WindowBatch], stride: int, workers: int) -> None:
        self._make, self._stride, self._workers = make, stride, workers
        self._coming: Iterator[Any] | None = None

    def __getitem__(self, number: int) -> WindowBatch:
        return self._make(number)

    def take(self, number: int) -> WindowBatch:
        if not self._workers:
            return self[number]
        if self._coming is None:
            numbers = count(number, self._stride)
            self._coming = iter(DataLoader(self, None, sampler=numbers, num_workers=self._workers))
        return next(self._coming)
