"""Style change detection: between which sentences does another hand take over?"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ..calibration.binding import CALIBRATION_FILE, bound_calibration, load_calibration
from ..calibration.conformal import by_population
from ..errors import CalibrationError, InputError, WeightsError
from ..locations import CHANGE_WEIGHTS
from ..models.config import Precision
from ..models.hub import locate
from ..models.pool import LOADING, EncoderPool
from ..models.publishing import Publishable
from ..models.weight_folders import CHANGE_PARTS, weight_folder
from ..prepared import PreparedDocument, Text, Texts, prepare
from ..progress import part
from ..results import NO_VALID_SCORE, SCORE_DECIMALS
from ..text.screening import EMPTY
from ..text.sentences import read_lines
from .calibration import DEFAULT_BOUNDARY_RATE, ChangeCalibration
from .compiled import CompiledChanges
from .layout import CHANGE_CONFIG_FILE
from .loading import load_model
from .results import StyleChanges
from .second_stage import SecondStage
from .stretch_readers import StretchReaders

if TYPE_CHECKING:
    from ..models.torch.style_encoder import StyleEncoder
    from .head import ChangeHead
    from .torch_model import TorchChanges

ONE_SENTENCE = "The text has only one sentence, so there is no place where its style could change."

# In prose, the gaps this near to a boundary are taken as doubt about its place, not as more boundaries.
_DOUBT = 2
# The share of a text's time that the second stage takes.
_SECOND_STAGE_SHARE = 0.5
# In log-odds. A text whose boundaries could move within this of its threshold is read again, in fp32.
_INT8_MARGIN = 0.5


class StyleChangeDetector(Publishable):
    """Marks the gaps between sentences at which another writer seems to take over.

    Args:
        encoder: Reads the sentences.
        head: Gives each gap its odds of a change.
        calibration: Thresholds for prose. Without it, call `calibrate` first, or detect with `pan`.
        compiled: In place of those two, the model on ONNX Runtime. `from_pretrained` gives it.
        encoders: Loads the second stage's encoder, if the head has one. By default, as `encoder` was loaded.
    """

    def __init__(
        self,
        encoder: "StyleEncoder | None" = None,
        head: "ChangeHead | None" = None,
        calibration: ChangeCalibration | None = None,
        *,
        compiled: CompiledChanges | None = None,
        encoders: EncoderPool | None = None,
    ) -> None:
        self.calibration = calibration
        self._encoders = encoders or (EncoderPool(str(encoder.device), encoder.precision) if encoder else EncoderPool())
        self._readers: StretchReaders | None = None
        self._model = compiled or _on_torch(encoder, head)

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
            device: "cuda", "mps" or "cpu". By default, CUDA if present, or else the CPU.
            precision: "fp32", "bf16" or "fp16". By default, the fastest on that device.
            encoders: Shares the encoder with other models. Its device and precision then apply.
        """
        folder = locate(CHANGE_WEIGHTS if name_or_folder is None else name_or_folder)
        if not (folder / CHANGE_CONFIG_FILE).is_file():
            raise WeightsError(
                f"{name_or_folder or folder} has no style-change head. Train one with trainers/cpu/change.toml."
            )
        references = load_calibration(ChangeCalibration, folder, calibration)
        pool = encoders or EncoderPool(device, precision)
        model = load_model(folder.resolve(), pool)
        if isinstance(model, CompiledChanges):
            return cls(calibration=references, compiled=model, encoders=pool)
        return cls(model.encoder, model.head, references, encoders=pool)

    @property
    def encoder(self) -> "StyleEncoder":
        """The encoder of a detector that runs on torch."""
        return self._in_torch().encoder

    @property
    def head(self) -> "ChangeHead":
        """The network on top of `encoder`."""
        return self._in_torch().head

    def _in_torch(self) -> "TorchChanges":
        if isinstance(self._model, CompiledChanges):
            raise WeightsError('This detector runs on ONNX Runtime. Load it with precision="fp32" to get its parts.')
        return self._model

    def _second_stage(self) -> SecondStage | None:
        if (weights := self._model.stretches) is None:
            return None
        if self._readers is None:
            with LOADING:
                self._readers = self._readers or StretchReaders(self._encoders)
        return SecondStage(weights, self._readers)

    def save_pretrained(self, folder: str | Path) -> None:
        """Write the weights and any calibration to `folder`, for `from_pretrained`."""
        with weight_folder(folder, *CHANGE_PARTS).writing() as new:
            self._model.save(new)
            if self.calibration:
                self.calibration.save(new / CALIBRATION_FILE)

    @property
    def weights_hash(self) -> str:
        """A hash of the encoder and the head as they are now, which a calibration must share."""
        return self._model.weights_hash

    def detect(self, text: Text, *, pan: bool = False, false_alarm_rate: float | None = None) -> StyleChanges:
        """The changes in one `text`. `pan` and `false_alarm_rate` are as for `detect_many`."""
        return next(self.detect_many([text], pan=pan, false_alarm_rate=false_alarm_rate))

    def detect_many(
        self,
        texts: Texts,
        *,
        pan: bool = False,
        false_alarm_rate: float | None = None,
    ) -> Iterator[StyleChanges]:
        """One result a text, in order.

        Args:
            texts: Strings or documents, as a list or a stream.
            pan: Take each line as a sentence, and use the threshold that is best for F1 on PAN.
            false_alarm_rate: The share of one-author texts that may get a boundary. By default, the calibration's own.
        """
        if pan and false_alarm_rate is not None:
            raise CalibrationError("PAN's operating point has no false-alarm rate. Give one or the other.")
        measured = (self._measure(document, pan, false_alarm_rate)[0] for document in prepare(texts))
        if pan:
            return map(self._at_pan_point, measured)
        calibration = self.checked_calibration(false_alarm_rate)
        return (self._grouped(mark_boundaries(result, calibration, false_alarm_rate)) for result in measured)

    def at_rate(self, result: StyleChanges, false_alarm_rate: float | None = None) -> StyleChanges:
        """A `result` for prose with its boundaries marked at another `false_alarm_rate`. The model does not run."""
        marked = mark_boundaries(result, self.checked_calibration(false_alarm_rate), false_alarm_rate)
        return marked if marked.hands else self._grouped(marked)

    def _grouped(self, result: StyleChanges) -> StyleChanges:
        if result.reason or not (stage := self._second_stage()):
            return result
        return replace(result, hands=stage.hands([result.text_of(own).replace("\n", " ") for own in result.segments]))

    def head_odds(self, sentences: Sequence[str]) -> np.ndarray:
        """The head's log-odds between `sentences` of prose, before any second stage."""
        return self._model.odds(sentences, False)

    def calibrate(
        self, human: Mapping[str, Texts] | Texts, false_alarm_rate: float = DEFAULT_BOUNDARY_RATE, *, long: Texts = ()
    ) -> ChangeCalibration:
        """Fit new thresholds, and use them from now on.

        Args:
            human: Texts that have one author each, or a mapping from each population's name to its texts.
            false_alarm_rate: The rate to use when no other is asked for.
            long: Long texts that have one author each. They can raise the thresholds of long texts alone.
        """

        def odds(texts: Texts) -> list[np.ndarray]:
            measured = (self._measure(document, pan=False) for document in prepare(texts))
            return [gaps for result, gaps in measured if not result.reason]

        populations = {name: odds(texts) for name, texts in by_population(human).items()}
        self.calibration = ChangeCalibration.fit(self.weights_hash, populations, false_alarm_rate, odds(long))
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
        threshold = self._model.pan_threshold
        return replace(result, changes=tuple(int(p > threshold) for p in result.probabilities), threshold=threshold)

    def _measure(
        self,
        document: PreparedDocument,
        pan: bool,
        rate: float | None = None,
    ) -> tuple[StyleChanges, np.ndarray]:
        text, spans = read_lines(document.document.text) if pan else (document.text, document.sentences_with_own_words)
        warnings = document.document.warnings if pan else document.warnings
        result = StyleChanges(id=document.id, author=document.author, text=text, warnings=warnings)
        if reason := document.document.reason if pan else document.language_reason:
            return replace(result, reason=reason), np.zeros(0)
        if len(spans) < 2:
            return replace(result, sentences=tuple(spans), reason=ONE_SENTENCE if spans else EMPTY), np.zeros(0)
        odds = self._odds([text[start:end].replace("\n", " ") for start, end in spans], pan, rate)
        if not np.isfinite(odds).all():
            return replace(result, reason=NO_VALID_SCORE), odds
        probabilities = tuple(round(probability, SCORE_DECIMALS) for probability in _probabilities(odds))
        return replace(result, sentences=tuple(spans), probabilities=probabilities, score=max(probabilities)), odds

    def _odds(self, sentences: list[str], pan: bool, rate: float | None) -> np.ndarray:
        model, stage = self._model, None if pan else self._second_stage()
        share = _SECOND_STAGE_SHARE if stage else 0
        with part(0, share):
            revised = stage.reviser(sentences) if stage else np.asarray
        with part(share, 1):
            if not isinstance(model, CompiledChanges):
                return revised(model.odds(sentences, pan))
            # Nearly every PAN document has a gap near PAN's threshold.
            if pan or model.precision == "fp32":
                return revised(model.odds(sentences, pan, "fp32"))
            odds = revised(model.odds(sentences, pan, "int8"))
        with suppress(CalibrationError), part(1, 1):
            calibration = self.checked_calibration(rate)
            if _is_close_call(odds, calibration.threshold(len(odds), rate or calibration.false_alarm_rate)):
                return revised(model.odds(sentences, pan, "fp32"))
        return odds


def _on_torch(encoder: "StyleEncoder | None", head: "ChangeHead | None") -> "TorchChanges":
    if encoder is None or head is None:
        raise InputError("A style-change detector needs both an encoder and a head.")
    from .torch_model import TorchChanges

    return TorchChanges(encoder, head.to(encoder.device))


def _probabilities(odds: np.ndarray) -> list[float]:
    return list(((1 + np.tanh(odds.astype(float) / 2)) / 2).tolist())


def _is_close_call(odds: np.ndarray, threshold: float) -> bool:
    """Whether small errors in the odds could add a boundary, remove one, or move one to a neighbouring gap."""
    fewest, most = (mark_peaks(_probabilities(odds + shift), threshold) for shift in (-_INT8_MARGIN, _INT8_MARGIN))
    near = (np.sort(odds[max(0, gap - _DOUBT) : gap + _DOUBT + 1]) for gap, marked in enumerate(most) if marked)
    return fewest != most or any(len(own) > 1 and own[-1] - own[-2] < _INT8_MARGIN for own in near)


def mark_boundaries(
    result: StyleChanges, calibration: ChangeCalibration, false_alarm_rate: float | None
) -> StyleChanges:
    """A `result` for prose with its boundaries marked. The `calibration` must be known to fit the model."""
    if result.reason:
        return result
    rate = calibration.false_alarm_rate if false_alarm_rate is None else false_alarm_rate
    threshold = calibration.threshold(len(result.probabilities), rate)
    changes = mark_peaks(result.probabilities, threshold)
    hands = result.hands if changes == result.changes else ()
    return replace(result, changes=changes, hands=hands, threshold=threshold, false_alarm_rate=rate)


def mark_peaks(probabilities: Sequence[float], threshold: float) -> tuple[int, ...]:
    """The likeliest gaps first, so that a lower threshold only ever adds boundaries."""
    changes = [0] * len(probabilities)
    for gap in sorted(range(len(probabilities)), key=lambda gap: -probabilities[gap]):
        if probabilities[gap] > threshold and not any(changes[max(0, gap - _DOUBT) : gap + _DOUBT + 1]):
            changes[gap] = 1
    return tuple(changes)
