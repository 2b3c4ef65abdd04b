"""Style change detection: between which sentences does another hand take over?"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
import torch

from ..calibration.binding import CALIBRATION_FILE, bound_calibration, load_calibration
from ..calibration.conformal import by_population
from ..encoder.hardware import Precision
from ..encoder.hub import locate
from ..encoder.pool import EncoderPool
from ..encoder.style_encoder import StyleEncoder
from ..encoder.weights import digest
from ..errors import CalibrationError, WeightsError
from ..locations import CHANGE_WEIGHTS
from ..prepared import PreparedDocument, Text, Texts, prepare
from ..results import NO_VALID_SCORE, SCORE_DECIMALS
from ..text.screening import EMPTY
from ..text.sentences import read_lines
from .calibration import DEFAULT_BOUNDARY_RATE, ChangeCalibration
from .head import CHANGE_CONFIG_FILE, ChangeHead
from .in_context import read_in_context
from .results import StyleChanges
from .sentence_features import read_sentences

ONE_SENTENCE = "The text has only one sentence, so there is no place where its style could change."

# In prose, the gaps this near to a boundary are taken as doubt about its place, not as more boundaries.
_DOUBT = 2


class StyleChangeDetector:
    """Marks the gaps between sentences at which another writer seems to take over.

    Args:
        encoder: Reads the sentences.
        head: Gives each gap its odds of a change.
        calibration: Thresholds for prose. Without it, call `calibrate` first, or detect with `pan`.
    """

    def __init__(self, encoder: StyleEncoder, head: ChangeHead, calibration: ChangeCalibration | None = None) -> None:
        self.encoder = encoder
        self.head = head.to(encoder.device)
        self.calibration = calibration

    @classmethod
    def from_pretrained(
        cls,
        name_or_folder: str | Path | None = None,
        *,
        calibration: str | Path | None = None,
        device: str | None = None,
        precision: Precision | None = None,
        encoders: EncoderPool | None = None,
    ) -> Self:
        """Load a detector.

        Args:
            name_or_folder: A hub name or a folder of weights. By default, the shipped ones.
            calibration: A file to use in place of the weights' own calibration.
            device: "cuda", "mps" or "cpu". By default, the fastest present.
            precision: "fp32", "bf16" or "fp16". By default, the fastest on that device.
            encoders: Shares the encoder with other models. Its device and precision then apply.
        """
        folder = locate(CHANGE_WEIGHTS if name_or_folder is None else name_or_folder)
        if not (folder / CHANGE_CONFIG_FILE).is_file():
            raise WeightsError(
                f"{name_or_folder or folder} has no style-change head. Train one with trainers/cpu/change.toml."
            )
        references = load_calibration(ChangeCalibration, folder, calibration)
        encoder = (encoders or EncoderPool(device, precision)).load(folder)
        return cls(encoder, ChangeHead.load(folder, encoder.dimensions, encoder.weights_hash), references)

    def save_pretrained(self, folder: str | Path) -> None:
        """Write the weights and any calibration to `folder`, for `from_pretrained`."""
        self.encoder.save_pretrained(folder)
        self.head.save(Path(folder), self.encoder.weights_hash)
        if self.calibration:
            self.calibration.save(Path(folder) / CALIBRATION_FILE)

    @property
    def weights_hash(self) -> str:
        """A hash of the encoder and the head as they are now, which a calibration must share."""
        return digest([*self.encoder.parameters(), *self.head.parameters(), *self.head.buffers()])

    def detect(self, text: Text, *, pan: bool = False, false_alarm_rate: float | None = None) -> StyleChanges:
        """The changes in one `text`. `pan` and `false_alarm_rate` are as for `detect_many`."""
        return next(self.detect_many([text], pan=pan, false_alarm_rate=false_alarm_rate))

    def detect_many(
        self,
        texts: Texts,
        *,
        pan: bool = False,
        false_alarm_rate: float | None = None,
        on_batch: Callable[[float], None] | None = None,
    ) -> Iterator[StyleChanges]:
        """One result a text, in order.

        Args:
            texts: Strings or documents, as a list or a stream.
            pan: Take each line as a sentence, and use the threshold that is best for F1 on PAN.
            false_alarm_rate: The share of one-author texts that may get a boundary. By default, the calibration's own.
            on_batch: Gets the share done of the text in hand. It can raise to stop the work.
        """
        if pan and false_alarm_rate is not None:
            raise CalibrationError("PAN's operating point has no false-alarm rate. Give one or the other.")
        measured = (self._measure(document, pan, on_batch)[0] for document in prepare(texts))
        if pan:
            return map(self._at_pan_point, measured)
        calibration = self.checked_calibration(false_alarm_rate)
        return (mark_boundaries(result, calibration, false_alarm_rate) for result in measured)

    def at_rate(self, result: StyleChanges, false_alarm_rate: float | None = None) -> StyleChanges:
        """A `result` for prose with its boundaries marked at another `false_alarm_rate`. The model does not run."""
        return mark_boundaries(result, self.checked_calibration(false_alarm_rate), false_alarm_rate)

    def calibrate(
        self, human: Mapping[str, Texts] | Texts, false_alarm_rate: float = DEFAULT_BOUNDARY_RATE
    ) -> ChangeCalibration:
        """Fit new thresholds, and use them from now on.

        Args:
            human: Texts that have one author each, or a mapping from each population's name to its texts.
            false_alarm_rate: The rate to use when no other is asked for.
        """

        def odds(texts: Texts) -> list[np.ndarray]:
            measured = (self._measure(document, pan=False) for document in prepare(texts))
            return [gaps.numpy() for result, gaps in measured if not result.reason]

        populations = {name: odds(texts) for name, texts in by_population(human).items()}
        self.calibration = ChangeCalibration.fit(self.weights_hash, populations, false_alarm_rate)
        return self.calibration

    def checked_calibration(self, false_alarm_rate: float | None = None) -> ChangeCalibration:
        """The calibration, once it is known to fit these weights and to support `false_alarm_rate`."""
        calibration = bound_calibration(self.calibration, self.weights_hash, "lusr calibrate --changes")
        if false_alarm_rate is not None:
            calibration.threshold(1, false_alarm_rate)
        return calibration

    def _at_pan_point(self, result: StyleChanges) -> StyleChanges:
        if result.reason:
            return result
        threshold = self.head.pan_threshold
        return replace(result, changes=tuple(int(p > threshold) for p in result.probabilities), threshold=threshold)

    def _measure(
        self, document: PreparedDocument, pan: bool, on_batch: Callable[[float], None] | None = None
    ) -> tuple[StyleChanges, torch.Tensor]:
        text, spans = read_lines(document.document.text) if pan else (document.text, document.sentences_with_own_words)
        warnings = document.document.warnings if pan else document.warnings
        result = StyleChanges(id=document.id, author=document.author, text=text, warnings=warnings)
        if reason := document.document.reason if pan else document.language_reason:
            return replace(result, reason=reason), torch.zeros(0)
        if len(spans) < 2:
            return replace(result, sentences=tuple(spans), reason=ONE_SENTENCE if spans else EMPTY), torch.zeros(0)
        read = read_in_context if self.head.in_context else read_sentences
        sentences = read(self.encoder, [text[start:end].replace("\n", " ") for start, end in spans], on_batch)
        (odds,) = self.head.read([sentences], pan)
        if not odds.isfinite().all():
            return replace(result, reason=NO_VALID_SCORE), odds
        probabilities = tuple(round(probability, SCORE_DECIMALS) for probability in odds.double().sigmoid().tolist())
        return replace(result, sentences=tuple(spans), probabilities=probabilities, score=max(probabilities)), odds


def mark_boundaries(
    result: StyleChanges, calibration: ChangeCalibration, false_alarm_rate: float | None
) -> StyleChanges:
    """A `result` for prose with its boundaries marked. The `calibration` must be known to fit the model."""
    if result.reason:
        return result
    rate = calibration.false_alarm_rate if false_alarm_rate is None else false_alarm_rate
    threshold = calibration.threshold(len(result.probabilities), rate)
    changes = mark_peaks(result.probabilities, threshold)
    return replace(result, changes=changes, threshold=threshold, false_alarm_rate=rate)


def mark_peaks(probabilities: Sequence[float], threshold: float) -> tuple[int, ...]:
    """The likeliest gaps first, so that a lower threshold only ever adds boundaries."""
    changes = [0] * len(probabilities)
    for gap in sorted(range(len(probabilities)), key=lambda gap: -probabilities[gap]):
        if probabilities[gap] > threshold and not any(changes[max(0, gap - _DOUBT) : gap + _DOUBT + 1]):
            changes[gap] = 1
    return tuple(changes)
