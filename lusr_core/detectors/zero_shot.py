"""Zero-shot detection: how close a text lies to the centre of machine text."""

import copy
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..documents.document import Document, as_documents
from ..encoder.config import ENCODER_FILE, Precision, asked_precision
from ..encoder.hub import locate
from ..errors import CalibrationError, InputError, WeightsError
from ..locations import DETECTOR_WEIGHTS
from ..text.own_words import Phrase
from ..text.screening import MIN_WORDS
from ..text.windows import cut_windows
from .binding import bound_calibration, load_calibration
from .calibration import CALIBRATION_FILE, DEFAULT_FALSE_ALARM_RATE, Calibration, excerpts_for_short_bands
from .compiled import CompiledDetector, prefers_compiled
from .fast_path import FastPath, Item, OnBatch
from .intake import Submission, Texts, encoding_groups, read_submission, screened_groups
from .reference_texts import ReferenceText
from .results import Detection, Passage
from .sphere_weights import HEAD_CONFIG_FILE, DeferredWeights, load_weights, weights_hash
from .statistics import document_score, scored_passages
from .verdicts import Judge

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder
    from .sphere import SphereHead


@dataclass(frozen=True)
class Refit:
    calibration: Calibration
    suspects: tuple[Detection, ...]
    """Reference texts that the earlier calibration flags. They are kept, and raise the new thresholds."""


class ZeroShotDetector:
    _fast: FastPath | None = None

    def __init__(self, encoder: "StyleEncoder", head: "SphereHead", calibration: Calibration | None = None) -> None:
        self._weights: tuple[StyleEncoder, SphereHead] | DeferredWeights = encoder, head
        self.calibration = calibration

    @classmethod
    def from_pretrained(
        cls,
        name_or_folder: str | Path | None = None,
        *,
        calibration: str | Path | None = None,
        device: str | None = None,
        precision: Precision | None = None,
    ) -> Self:
        """Load a detector, by default the shipped one. `calibration` is a file to use in place of its own.

        On a CPU it scores through ONNX Runtime where it can. Any `precision` runs torch: "fp32" is the exact path.
        """
        folder = locate(DETECTOR_WEIGHTS if name_or_folder is None else name_or_folder)
        if not (folder / HEAD_CONFIG_FILE).is_file():
            raise WeightsError(
                f"{name_or_folder or folder} has no detector head. To make a detector from a plain encoder, run "
                "`lusr calibrate HUMAN --machine MACHINE --model ENCODER --out FOLDER`."
            )
        references = load_calibration(Calibration, folder, calibration)
        precision = asked_precision(precision)
        if prefers_compiled(device, precision) and (fast := _open_fast_path(folder.resolve())):
            detector = cls.__new__(cls)  # the constructor takes weights that torch has loaded
            detector._weights = DeferredWeights(folder.resolve(), device, fast.model.weights_hash)
            detector._fast, detector.calibration, detector.weights_hash = fast, references, fast.model.weights_hash
            return detector
        encoder, head = load_weights(folder, device, precision)
        encoder.inference_model()  # built now, so that the first text does not wait for it
        return cls(encoder, head, references)

    @classmethod
    def from_encoder(cls, encoder: "StyleEncoder", human: Texts, machine: Texts) -> Self:
        """An uncalibrated detector on an encoder as it comes: the centre is placed, and nothing is trained."""
        import torch

        from .sphere import SphereHead

        pooled = []
        for label, texts in (("human", human), ("machine", machine)):
            documents = [document for group in screened_groups(texts, encoder, MIN_WORDS) for document in group]
            windows = [window.text for each in documents if not each.reason for window in cut_windows(each.text)]
            if not windows:
                raise InputError(f"Placing the centre needs {label} texts of at least {MIN_WORDS} words.")
            pooled.append(encoder.encode_windows(windows))
        head = SphereHead(encoder.dimensions, projection=None)
        head.place_centre(torch.cat(pooled), torch.arange(sum(map(len, pooled))) >= len(pooled[0]))
        return cls(encoder, head)

    def save_pretrained(self, folder: str | Path) -> None:
        self.encoder.save_pretrained(folder)
        self.head.save(Path(folder), self.encoder.weights_hash)
        if self.calibration:
            self.calibration.save(Path(folder) / CALIBRATION_FILE)

    @cached_property
    def weights_hash(self) -> str:
        return weights_hash(self.encoder, self.head)

    @property
    def encoder(self) -> "StyleEncoder":
        """On the fast path, this and `head` load torch when first read. Changing either ends the fast path."""
        return self._in_torch()[0]

    @encoder.setter
    def encoder(self, encoder: "StyleEncoder") -> None:
        self._weights = encoder, self.head

    @property
    def head(self) -> "SphereHead":
        return self._in_torch()[1]

    @head.setter
    def head(self, head: "SphereHead") -> None:
        self._weights = self.encoder, head

    @property
    def fast_path(self) -> FastPath | None:
        """None where torch does the scoring."""
        return self._fast if isinstance(self._weights, DeferredWeights) and not self._weights.changed else None

    @property
    def back_end(self) -> str:
        """What does the scoring, such as "ONNX Runtime, cpu, int8"."""
        if fast := self.fast_path:
            return f"ONNX Runtime, cpu, {fast.model.precision}"
        return f"torch, {self.encoder.device}, {self.encoder.precision}"

    def with_calibration(self, calibration: Calibration) -> Self:
        """A detector that shares these weights, and leaves this one's calibration as it is."""
        other = copy.copy(self)
        other.calibration = calibration
        return other

    def score(
        self, text: str | Document, *, false_alarm_rate: float | None = None, prompt: str | None = None
    ) -> Detection:
        return next(self.score_many([text], false_alarm_rate=false_alarm_rate, prompt=prompt))

    def score_many(
        self,
        texts: Texts,
        *,
        false_alarm_rate: float | None = None,
        prompt: str | None = None,
        repeated: Collection[Phrase] = (),
        on_batch: OnBatch = None,
    ) -> Iterator[Detection]:
        """One result a text, in order, each as soon as it is ready.

        Words copied from `prompt` are left out, and so are the `repeated` phrases that `ClassCheck` finds.
        """
        if not isinstance(prompt, str | None):
            raise InputError(f"The prompt must be text, not {type(prompt).__name__}.")
        judge = Judge(self.checked_calibration(false_alarm_rate), false_alarm_rate)
        measured = self._measure(texts, prompt, on_batch, repeated=repeated)
        return (result if result.reason else judge.judge(result, text.passages) for result, text in measured)

    def raw_scores(self, texts: Sequence[str]) -> list[float]:
        """Scores of normalised texts, however short, with no screening and no verdict: for benchmarks."""
        return [document_score(passages) for _, (passages,) in self._read((None, [text]) for text in texts)]

    def calibrate(
        self,
        human: Mapping[str, Texts] | Texts,
        machine: Texts = (),
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
    ) -> Calibration:
        """Refit the thresholds on human texts, optionally by population. Machine texts only feed the chart."""
        self.calibration = self.refit(human, machine, false_alarm_rate).calibration
        return self.calibration

    def refit(
        self,
        human: Mapping[str, Texts] | Texts,
        machine: Texts = (),
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
        *,
        prompt: str | None = None,
        on_batch: OnBatch = None,
    ) -> Refit:
        """As `calibrate`, but this detector stays as it is, and says which of the human texts look generated."""

        def measure(texts: Texts) -> list[tuple[Detection, ReferenceText]]:
            return [pair for pair in self._measure(texts, prompt, on_batch, with_excerpts=True) if not pair[0].reason]

        populations = human if isinstance(human, Mapping) else {"human": human}
        measured = {name: measure(texts) for name, texts in populations.items()}
        references = {name: [text for _, text in pairs] for name, pairs in measured.items()}
        charted = [text for _, text in measure(machine)]
        fitted = Calibration.fit(self.weights_hash, references, charted, false_alarm_rate)
        earlier = self.calibration
        if earlier is None or earlier.weights_hash != self.weights_hash:
            return Refit(fitted, ())
        judge = Judge(earlier)
        judged = (judge.judge(result, text.passages) for pairs in measured.values() for result, text in pairs)
        return Refit(fitted.with_machine_scores_of(earlier), tuple(each for each in judged if each.verdict.is_flag))

    def checked_calibration(self, false_alarm_rate: float | None = None) -> Calibration:
        """The calibration, once it is known to fit these weights and to support the rate."""
        calibration = bound_calibration(self.calibration, self.weights_hash)
        calibration.band(0, false_alarm_rate)
        return calibration

    def _measure(
        self,
        texts: Texts,
        prompt: str | None,
        on_batch: OnBatch,
        with_excerpts: bool = False,
        repeated: Collection[Phrase] = (),
    ) -> Iterator[tuple[Detection, ReferenceText]]:
        """Each text's result, as yet without a verdict, and its scores."""

        def to_read(document: Document) -> tuple[Submission, list[str]]:
            submission = read_submission(document, prompt, repeated)
            whole = "" if submission.document.reason else submission.own.text
            return submission, [whole, *(excerpts_for_short_bands(whole) if with_excerpts else [])]

        # A stream that comes with `on_batch` may count its progress by the texts that were taken from it.
        ahead = on_batch is None or isinstance(texts, Collection)
        for submission, (passages, *excerpts) in self._read(map(to_read, as_documents(texts)), on_batch, ahead):
            result = _unjudged(submission)
            if not all(math.isfinite(each.score) for part in (passages, *excerpts) for each in part):
                result = replace(result, reason="The model gave no valid score for this text.")
            yield result, ReferenceText(_placed(passages, submission), excerpts, submission.document.author)

    def _read(
        self, items: Iterable[tuple[Item, Sequence[str]]], on_batch: OnBatch = None, ahead: bool = True
    ) -> Iterator[tuple[Item, list[list[Passage]]]]:
        """Each item with the passages of its texts: a whole text, and then any excerpts."""
        if fast := self.fast_path:
            yield from fast.read(items, on_batch, ahead)
            return
        for group in encoding_groups(iter(items), self.encoder):
            # Apart from their excerpts, the texts are batched just as they are when they are judged.
            wholes = self._passages([texts[0] for _, texts in group], on_batch)
            excerpts = self._passages([excerpt for _, texts in group for excerpt in texts[1:]])
            for (item, texts), passages in zip(group, wholes, strict=True):
                yield item, [passages, *islice(excerpts, len(texts) - 1)]

    def _passages(self, texts: Sequence[str], on_batch: OnBatch = None) -> Iterator[list[Passage]]:
        cuts = [cut_windows(text) for text in texts]
        read = [window.text for windows in cuts for window in windows]
        scores = iter(self._window_scores(read, on_batch) if read else [])
        for text, windows in zip(texts, cuts, strict=True):
            yield scored_passages(text, windows, islice(scores, len(windows)))

    def _window_scores(self, windows: Sequence[str], on_batch: OnBatch = None) -> list[float]:
        return self.head.closeness(self.head(self.encoder.encode_windows(windows, on_batch))).tolist()

    def _in_torch(self) -> tuple["StyleEncoder", "SphereHead"]:
        return self._weights.get() if isinstance(self._weights, DeferredWeights) else self._weights


def _open_fast_path(folder: Path) -> FastPath | None:
    """Weights without a calibration of their own stay on torch: nothing says which of their scores are close calls."""
    with suppress(CalibrationError):
        own = load_calibration(Calibration, folder, None)
        if own and (folder / ENCODER_FILE).is_file() and (model := CompiledDetector.open(folder)):
            return FastPath(model, bound_calibration(own, model.weights_hash))
    return None


def _placed(passages: Sequence[Passage], submission: Submission) -> list[Passage]:
    """Passages of the writer's own words, with their places in the whole text."""
    placed, first = [], 0
    for passage in passages:
        start, end = submission.own.spans[first][0], submission.own.spans[first + passage.words - 1][1]
        placed.append(replace(passage, start=start, end=end, text=submission.document.text[start:end]))
        first += passage.words
    return placed


def _unjudged(submission: Submission) -> Detection:
    document, own = submission.document, submission.own
    return Detection(
        id=document.id,
        author=document.author,
        reason=document.reason,
        text=document.text,
        words=len(own.spans),
        left_out=own.left_out,
        wholly_quoted=own.wholly_quoted,
        hidden_characters=submission.hidden_characters,
        look_alike_letters=submission.look_alike_letters,
    )
