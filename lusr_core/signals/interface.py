"""What a model must offer for a detector to calibrate it and to judge by it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from ..results import SCORE_DECIMALS

if TYPE_CHECKING:
    from ..prepared import PreparedDocument
    from ..text.windows import Window


@dataclass(frozen=True)
class Passage:
    """A scored span of the writer's own words. It can enclose words that were left out, which `words` omits."""

    start: int
    end: int
    text: str = field(repr=False)
    words: int
    score: float
    machine_like: bool = False
    """Above 95% of short human reference texts. It is no verdict: about 1 human passage in 20 is."""


class Signal(Protocol):
    """Scores spans of a writer's own words, on any scale where higher is more machine-like.

    A signal may also have a `back_end` that says what runs it, a `save_pretrained(folder)`, and an `encoder` and a
    `head`. A detector passes these on. One whose passages are `own_sentences` sets `by_sentence` to True, and its
    texts are then marked to the sentence. One that can say why has `phrases(text)`, which gives `(start, end)` of
    the words that raise a text's score, the strongest first.
    """

    @property
    def fingerprint(self) -> str:
        """Differs whenever the scores would. A calibration is bound to it, and it is read for every call."""

    def score(self, documents: Iterable["PreparedDocument"]) -> Iterator[list[Passage]]:
        """For each document in turn, consecutive passages that together hold every one of its own words.

        Each of the `documents` has at least one own word. A signal may read ahead in them, to batch its work. A slow
        one calls `lusr_core.progress.report` between batches, so that it can be watched, paused and cancelled.
        """


def scored_passages(text: str, windows: Sequence["Window"], scores: Iterable[float]) -> list[Passage]:
    """The `windows` of a prepared document's `text`, each with its own of the `scores`."""
    return [
        Passage(window.start, window.end, text[window.start : window.end], window.words, round(score, SCORE_DECIMALS))
        for window, score in zip(windows, scores, strict=True)
    ]
