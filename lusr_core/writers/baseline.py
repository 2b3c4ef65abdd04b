"""Whether a text is unusually far from its writer's known work."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from ..documents.document import Document
from ..errors import CalibrationError, WeightsError
from ..locations import ASSETS, STYLE_WEIGHTS
from ..models.compiled import CompiledEncoder
from ..models.pool import EncoderPool
from ..models.style_vectors import style_vectors
from ..prepared import PreparedDocument, Text, Texts, prepare
from ..progress import part
from ..text.screening import reason_not_scored
from .calibration import WriterCalibration
from .cohort import COHORT_FILE, Cohort, discount, drift
from .letter_habits import LetterHabits
from .traits import UNUSABLE, Traits, phrase_hashes

if TYPE_CHECKING:
    from ..models.torch.style_encoder import StyleEncoder

WRITER_BASELINE = ASSETS / "baseline"
CALIBRATION_FILE, HABITS_FILE = "calibration.json", "habits.safetensors"
SHORTEST_TEXT = 100
FEWEST_KNOWN_WORDS = 300
SMALLEST_CLASS = 8

_SAME_TEXT = 0.5
_DECIMALS = 3


class Standing(StrEnum):
    """How a text stands beside its writer's earlier work. None of these is a flag."""

    UNLIKE = "unlike"
    NOT_UNUSUAL = "not_unusual"
    NOT_COMPARED = "not_compared"


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """How far one text is from its writer's known texts."""

    standing: Standing = Standing.NOT_COMPARED
    reason: str | None = None
    """Why the text was not compared."""
    distance: float | None = None
    """0 is typical of a writer's own texts."""
    threshold: float | None = None
    """With any `class_allowance` added."""
    class_allowance: float = 0
    false_alarm_rate: float | None = None
    known: tuple[str, ...] = ()
    """The ids of the known texts that were used."""
    known_words: int = 0

    def allowing(self, allowance: float) -> "Comparison":
        """This comparison with its threshold raised by `allowance`, and its standing judged again."""
        if self.distance is None or self.threshold is None:
            return self
        threshold = round(self.threshold + allowance, _DECIMALS)
        standing = Standing.UNLIKE if self.distance > threshold else Standing.NOT_UNUSUAL
        return replace(self, standing=standing, threshold=threshold, class_allowance=round(allowance, _DECIMALS))


class WriterBaseline:
    """Says whether a text is unusually far from its writer's known work.

    Args:
        encoder: Gives style vectors.
        habits: Gives letter habits.
        calibration: The thresholds, which must have been fitted for the other three.
        cohort: Other writers' style vectors and their projection, if the calibration was fitted with them.
    """

    def __init__(
        self,
        encoder: "StyleEncoder | CompiledEncoder",
        habits: LetterHabits,
        calibration: WriterCalibration,
        cohort: Cohort | None = None,
    ) -> None:
        if calibration.style_weights_hash != encoder.weights_hash:
            raise CalibrationError(
                "The writer baseline was calibrated for other style weights. "
                "Fit it again with benchmarks/writer_baseline.py."
            )
        if calibration.habits_hash != habits.hash:
            raise WeightsError("The writer baseline's letter habits are not those that it was calibrated with.")
        if calibration.cohort_hash:
            cohort = cohort or Cohort.load(WRITER_BASELINE / COHORT_FILE)
        if calibration.cohort_hash != (cohort and cohort.hash):
            raise WeightsError("The writer baseline's cohort is not the one that it was calibrated with.")
        self.encoder, self.habits, self.calibration, self.cohort = encoder, habits, calibration, cohort

    @classmethod
    def from_pretrained(
        cls,
        folder: str | Path | None = None,
        *,
        encoder: "StyleEncoder | CompiledEncoder | None" = None,
        device: str | None = None,
    ) -> Self:
        """Load a baseline.

        Args:
            folder: Holds its calibration and letter habits. By default, the shipped one.
            encoder: The style weights that it was calibrated for. Without them, the shipped ones are loaded.
            device: Where to load those. By default, CUDA if present, or else the CPU.
        """
        folder = Path(folder or WRITER_BASELINE)
        calibration, habits = WriterCalibration.load(folder / CALIBRATION_FILE), LetterHabits.load(folder / HABITS_FILE)
        encoder = encoder or EncoderPool(device).fastest(STYLE_WEIGHTS)
        cohort = Cohort.load(folder / COHORT_FILE) if calibration.cohort_hash else None
        return cls(encoder, habits, calibration, cohort)

    def compare(self, text: Text, known: Texts) -> Comparison:
        """Compare a `text` with `known`, its writer's own work. Quotations and reference lists are left out of both."""
        return next(self.compare_many([text], known))

    def compare_many(self, texts: Texts, known: Texts) -> Iterator[Comparison]:
        """`compare` for each of the `texts` in turn. The `known` texts are embedded once."""
        given = list(prepare(known))
        measured = cache(lambda: [(each.id, self.measure(each)) for each in given])

        def compared(new: PreparedDocument) -> Comparison:
            if reason := comparable(new).reason:
                return Comparison(reason=reason)
            with part(0, 0):  # it reads several texts
                return self.compare_traits(self.measure(new), measured())

        return map(compared, prepare(texts))

    def compare_prepared(
        self, new: Document, known: Sequence[Document], style: Callable[[str], np.ndarray]
    ) -> Comparison:
        """`compare` for documents that come from `comparable`.

        Args:
            new: The text in question.
            known: The writer's earlier texts.
            style: Gives a text's style vector, so that a caller can keep the vectors.
        """
        if new.reason:
            return Comparison(reason=new.reason)
        return self.compare_traits(self._traits(new, style), [(each.id, self._traits(each, style)) for each in known])

    def measure(self, text: PreparedDocument) -> Traits:
        """All that a comparison reads of a `text`."""
        return self._traits(comparable(text), lambda _: style_vectors(self.encoder, [text.own_alone])[0])

    def _traits(self, document: Document, style: Callable[[str], np.ndarray]) -> Traits:
        if document.reason:
            return UNUSABLE
        counts = self.habits.count([document.text]).toarray()[0]
        return Traits(len(document.text.split()), phrase_hashes(document.text), style(document.text), counts)

    def compare_traits(self, new: Traits, known: Sequence[tuple[str | int, Traits]]) -> Comparison:
        """`compare` from the traits of a usable `new` text, and those of the `known` texts, each with its id."""
        used = [known[index] for index in _distinct(new.phrases, [traits.phrases for _, traits in known])]
        texts = [new, *(traits for _, traits in used)]
        words = np.array([text.words for text in texts])
        result = Comparison(known=tuple(str(name) for name, _ in used), known_words=int(words[1:].sum()))
        if result.known_words < FEWEST_KNOWN_WORDS:
            return replace(result, reason=_too_little(result.known_words, len(known) - len(used)))
        habits = self.habits.of_counts(sparse.csr_matrix(np.stack([text.counts for text in texts])))
        distance = self.distance(np.stack([text.style for text in texts]), habits, words)
        return replace(
            result,
            distance=round(distance, _DECIMALS),
            threshold=self.calibration.threshold(len(used)),
            false_alarm_rate=self.calibration.false_alarm_rate,
        ).allowing(0)

    def project(self, style: np.ndarray) -> np.ndarray:
        """The rows of `style`, in the space in which writers are compared."""
        return self.cohort.project(style) if self.cohort else style

    def without_genre(self, habits: np.ndarray) -> np.ndarray:
        """The rows of `habits`, less what tells genres apart."""
        return self.cohort.without_genre(habits) if self.cohort else habits

    def commonness(self, style: np.ndarray) -> np.ndarray:
        """For each row of `style`, how much of a similarity its kind of writing would give between strangers."""
        return self.calibration.style_share * self.cohort.commonness(style) if self.cohort else np.zeros(len(style))

    def leaning(self, style: np.ndarray) -> np.ndarray:
        """For each row of `style`, how far it lies toward machine text, in units of similarity."""
        return style @ self.cohort.machine_axis if self.cohort else np.zeros(len(style))

    def distance(self, style: np.ndarray, habits: np.ndarray, words: np.ndarray) -> float:
        """Of the first text from the others. `style`, `habits` and `words` each have one row a text."""
        share, habits = self.calibration.style_share, self.without_genre(habits)
        similarity = share * likeness(self.project(style), words) + (1 - share) * likeness(habits, words)
        similarity -= discount(self.commonness(style[:1]), self.commonness(style[1:])) + drift(self.leaning(style))
        return float(
            self.calibration.scale.distances(np.array([similarity]), np.array([[words[0], words[1:].sum()]]))[0]
        )


def comparable(document: Text) -> Document:
    """The writer's own words, with a reason if they cannot be compared."""
    prepared = next(prepare(document))
    text, original = prepared.own.text, prepared.document
    return replace(original, text=text, reason=original.reason or reason_not_scored(text, SHORTEST_TEXT))


def likeness(vectors: np.ndarray, words: np.ndarray) -> float:
    """The cosine of the first unit vector to the others' mean, in which a longer text counts for more."""
    centre = np.sqrt(words[1:]) @ vectors[1:]
    return float(vectors[0] @ centre / np.linalg.norm(centre))


def class_allowance(distances: Sequence[float]) -> float:
    """A new kind of assignment moves everyone. The thresholds rise by the median student's distance, and never fall."""
    return max(0.0, float(np.median(distances))) if len(distances) >= SMALLEST_CLASS else 0.0


def distinct_from(new: Document, known: Sequence[Document]) -> list[Document]:
    """The usable known texts. A draft of the new text would vouch for it, and a second attempt would count twice."""
    phrases = [phrase_hashes("" if document.reason else document.text) for document in known]
    return [known[index] for index in _distinct(phrase_hashes(new.text), phrases)]


def _distinct(new: np.ndarray, known: Sequence[np.ndarray]) -> list[int]:
    seen, kept = set(new.tolist()), []
    for index, hashes in enumerate(known):
        phrases = set(hashes.tolist())
        if phrases and len(phrases & seen) <= _SAME_TEXT * len(phrases):
            kept.append(index)
            seen |= phrases
    return kept


def _too_little(words: int, unused: int) -> str:
    reason = f"There is too little earlier work: {words} of the {FEWEST_KNOWN_WORDS} words needed."
    if unused:
        reason += f" Left out as unreadable, under {SHORTEST_TEXT} words or a copy: {unused} of the earlier texts."
    return reason
