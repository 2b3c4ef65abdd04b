"""Zero-shot detection: a signal's scores, judged against those of known human texts."""

import copy
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from operator import length_hint
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..calibration.binding import CALIBRATION_FILE, bound_calibration, load_calibration
from ..calibration.conformal import by_population
from ..errors import InputError, WeightsError
from ..locations import SENTENCE_WEIGHTS
from ..models.config import Precision
from ..models.hub import locate
from ..models.publishing import Publishable
from ..models.weight_folders import ACCOUNTS_FILE, ZERO_SHOT_PARTS, weight_folder
from ..prepared import PreparedDocument, Text, Texts, prepare
from ..progress import part, steps
from ..results import NO_VALID_SCORE
from ..signals.interface import Passage, Signal
from ..text.shingles import Phrase
from .calibration import DEFAULT_FALSE_ALARM_RATE, Calibration, excerpts_for_short_bands
from .loading import fast_folder, load_signal
from .phrases import with_phrases
from .reference_texts import ReferenceText
from .results import Detection, Verdict
from .statistics import document_score
from .verdicts import Judge

if TYPE_CHECKING:
    from ..models.pool import Encoder
    from ..models.torch.style_encoder import StyleEncoder
    from ..signals.sphere_head import SphereHead

# A signal never sees the documents that cannot be scored. This bounds how many of them its reading ahead can pile up.
_DOCUMENTS_A_CALL = 256
_SECOND_VERDICTS = {
    Verdict.LIKELY_MACHINE: "they are likely machine-written",
    Verdict.MIXED: "parts of them may be machine-written",
    Verdict.INCONCLUSIVE: "they are inconclusive",
    Verdict.NO_EVIDENCE: "they show no evidence of machine writing",
}


@dataclass(frozen=True)
class Refit:
    """What `ZeroShotDetector.refit` returns."""

    calibration: Calibration
    suspects: tuple[Detection, ...]
    """Reference texts that the earlier calibration flags. They are kept, and raise the new thresholds."""


class ZeroShotDetector(Publishable):
    """Says whether a text reads as machine-written, at a stated false-alarm rate.

    `from_pretrained` loads one. To build one, give a `signal`, or else an `encoder` and a `head`.

    Args:
        encoder: The encoder of a DeepSVDD signal.
        head: The head of a DeepSVDD signal.
        calibration: Scores of human texts from this signal. Without it, call `calibrate` before scoring.
        signal: Any model that scores spans of a text.
    """

    def __init__(
        self,
        encoder: "StyleEncoder | None" = None,
        head: "SphereHead | None" = None,
        calibration: Calibration | None = None,
        *,
        signal: Signal | None = None,
    ) -> None:
        if signal is None and encoder is not None and head is not None:
            signal = _sphere_signal(encoder, head)
        elif signal is None or encoder is not None or head is not None:
            raise InputError("A detector takes either `signal=`, or both an encoder and a head.")
        self.signal, self.calibration = signal, calibration
        self._for_accounts: bytes | None = None  # that calibration is only carried, so that saving keeps it

    @classmethod
    def from_pretrained(
        cls,
        name_or_folder: str | Path | None = None,
        *,
        calibration: str | Path | None = None,
        device: str | None = None,
        precision: Precision | None = None,
        fast: bool = False,
    ) -> Self:
        """Load a detector.

        Args:
            name_or_folder: A hub name or a folder of weights. By default, the shipped ones.
            calibration: A file to use in place of the weights' own calibration. It must have been made with them.
            device: "cuda", "mps" or "cpu". By default, CUDA if present, or else the CPU.
            precision: "fp32" for the exact path, or "bf16" or "fp16". Without one, a CPU uses ONNX Runtime.
            fast: Use the n-gram experts alone, with their own calibration. They catch less.
        """
        folder = locate(SENTENCE_WEIGHTS if name_or_folder is None else name_or_folder)
        folder = fast_folder(folder) if fast else folder
        references = load_calibration(Calibration, folder, calibration)
        detector = cls(signal=load_signal(folder, device, precision), calibration=references)
        if (folder / ACCOUNTS_FILE).is_file():
            detector._for_accounts = (folder / ACCOUNTS_FILE).read_bytes()
        return detector

    @classmethod
    def from_encoder(cls, encoder: "StyleEncoder", human: Texts, machine: Texts) -> Self:
        """An uncalibrated detector on an `encoder` as it comes. The `human` and `machine` texts place its centre."""
        from ..signals.sphere import SphereSignal

        return cls(signal=SphereSignal.from_encoder(encoder, human, machine))

    def save_pretrained(self, folder: str | Path) -> None:
        """Write the weights and any calibration to `folder`, for `from_pretrained`."""
        with weight_folder(folder, *ZERO_SHOT_PARTS).writing() as new:
            self._of_signal("save_pretrained")(new)
            if self.calibration:
                self.calibration.save(new / CALIBRATION_FILE)
            if self._for_accounts:
                (new / ACCOUNTS_FILE).write_bytes(self._for_accounts)

    @property
    def weights_hash(self) -> str:
        """The signal's fingerprint, which a calibration must share."""
        return self.signal.fingerprint

    @property
    def encoder(self) -> "Encoder":
        """The signal's encoder, if it has one."""
        return self._of_signal("encoder")

    @property
    def head(self) -> "SphereHead":
        """The head of a DeepSVDD signal that runs on torch."""
        return self._of_signal("head")

    @property
    def back_end(self) -> str:
        """What does the scoring, such as "ONNX Runtime, cpu, int8"."""
        return getattr(self.signal, "back_end", type(self.signal).__name__)

    def with_calibration(self, calibration: Calibration) -> Self:
        """A detector that shares this one's signal and judges by `calibration`. This one stays as it is."""
        other = copy.copy(self)
        other.calibration = calibration
        return other

    def score(self, text: Text, *, false_alarm_rate: float | None = None, prompt: str | None = None) -> Detection:
        """Judge one text.

        Args:
            text: A string or a document. One that cannot be judged gets `not_scored` and a reason.
            false_alarm_rate: The share of human texts that may be flagged. By default, the calibration's own.
            prompt: The assignment's prompt. Words copied from it are left out.
        """
        return next(self.score_many([text], false_alarm_rate=false_alarm_rate, prompt=prompt))

    def score_many(
        self,
        texts: Texts,
        *,
        false_alarm_rate: float | None = None,
        prompt: str | None = None,
        repeated: Collection[Phrase] = (),
    ) -> Iterator[Detection]:
        """One result a text, in order, each as soon as it is ready.

        Args:
            texts: Strings or documents, as a list or a stream.
            false_alarm_rate: As for `score`.
            prompt: As for `score`.
            repeated: Phrases to leave out, as `ClassCheck` finds them.
        """
        judge = Judge(self.checked_calibration(false_alarm_rate), false_alarm_rate)
        parts = (part for each in prepare(texts, prompt, repeated) for part in (each, each.left_out_prose) if part)
        judged = _judged(self._measure(parts), judge)
        phrases = getattr(self.signal, "phrases", None)
        return (with_phrases(result, phrases) for result in judged) if phrases else judged

    def raw_scores(self, texts: Sequence[str]) -> list[float]:
        """Scores of normalised `texts`, however short, with no screening and no verdict: for benchmarks."""
        return list(map(document_score, self.signal.score(map(PreparedDocument.verbatim, texts))))

    def calibrate(
        self,
        human: Mapping[str, Texts] | Texts,
        machine: Texts = (),
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
    ) -> Calibration:
        """Fit new thresholds, and judge by them from now on.

        Args:
            human: Texts known to be human, or a mapping from each population's name to its texts.
            machine: Machine texts. They only feed the app's chart.
            false_alarm_rate: The rate to judge at when no other is asked for.
        """
        self.calibration = self.refit(human, machine, false_alarm_rate).calibration
        return self.calibration

    def refit(
        self,
        human: Mapping[str, Texts] | Texts,
        machine: Texts = (),
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
        *,
        prompt: str | None = None,
    ) -> Refit:
        """As `calibrate`, but this detector stays as it is, and says which of the human texts look generated.

        Args:
            human: As for `calibrate`.
            machine: As for `calibrate`.
            false_alarm_rate: As for `calibrate`.
            prompt: The prompt that the texts answer. Words copied from it are left out.
        """
        measured = {name: self._references(texts, prompt) for name, texts in by_population(human).items()}
        references = {name: [text for _, text in pairs] for name, pairs in measured.items()}
        charted = [text for _, text in self._references(machine, prompt)]
        by_sentence = getattr(self.signal, "by_sentence", False)
        fitted = Calibration.fit(self.weights_hash, references, charted, false_alarm_rate, by_sentence=by_sentence)
        earlier = self.calibration
        if earlier is None or earlier.weights_hash != self.weights_hash:
            return Refit(fitted, ())
        judge = Judge(earlier)
        judged = (judge.judge(result, text.passages) for pairs in measured.values() for result, text in pairs)
        suspects = tuple(result for result in judged if result.verdict.is_flag)
        return Refit(fitted.with_machine_scores_of(earlier), suspects)

    def checked_calibration(self, false_alarm_rate: float | None = None) -> Calibration:
        """The calibration, once it is known to fit the signal and to support `false_alarm_rate`."""
        calibration = bound_calibration(self.calibration, self.weights_hash)
        calibration.band(0, false_alarm_rate)
        return calibration

    def _measure(
        self, documents: Iterator[PreparedDocument]
    ) -> Iterator[tuple[PreparedDocument, Detection, list[Passage]]]:
        """Each document with its result, as yet without a verdict, and its scores."""
        signal, model = self.signal, self.weights_hash
        for first in documents:
            in_order, offered = tee(chain([first], islice(documents, _DOCUMENTS_A_CALL - 1)))
            scored = iter(signal.score(document for document in offered if not document.reason))
            for document in in_order:
                passages = [] if document.reason else next(scored)
                yield document, _unjudged(document, passages, model), passages
            next(scored, None)  # raises any error that the signal met while it read ahead

    def _references(self, texts: Texts, prompt: str | None) -> list[tuple[Detection, ReferenceText]]:
        """The texts that can be scored. Excerpts get a call of their own, so whole texts are batched as when judged."""
        wholes: list[tuple[Detection, list[Passage], int]] = []
        excerpts: list[str] = []
        with part(0, 0.5):
            for document, result, passages in steps(self._measure(prepare(texts, prompt)), length_hint(texts)):
                if not result.reason:
                    cut = excerpts_for_short_bands(document.own.text)
                    wholes.append((result, passages, len(cut)))
                    excerpts += cut
        with part(0.5, 1):
            scored = iter(list(steps(self.signal.score(map(PreparedDocument.verbatim, excerpts)), len(excerpts))))
        found = [
            (result, ReferenceText(passages, list(islice(scored, count)), result.author))
            for result, passages, count in wholes
        ]
        return [(result, text) for result, text in found if all(map(_are_finite, text.excerpts))]

    def _of_signal(self, name: str) -> Any:
        signal = self.signal
        if not hasattr(signal, name):
            raise WeightsError(f"This detector's signal, a {type(signal).__name__}, has no `{name}`.")
        return getattr(signal, name)


def _sphere_signal(encoder: "StyleEncoder", head: "SphereHead") -> Signal:
    from ..signals.sphere import SphereSignal

    return SphereSignal(encoder, head)


def _judged(measured: Iterator[tuple[PreparedDocument, Detection, list[Passage]]], judge: Judge) -> Iterator[Detection]:
    """A document's `left_out_prose` is measured right after it, and becomes its second verdict."""
    judged = ((each, result if result.reason else judge.judge(result, passages)) for each, result, passages in measured)
    for document, result in judged:
        if document.left_out_prose and not (second := next(judged)[1]).reason:
            note = (
                f"The {second.words:,} words that were left out as quotations, tables or references read as prose. "
                f"Judged apart, {_SECOND_VERDICTS[second.verdict]}. Check whose words they are."
            )
            result = replace(
                result, left_out_verdict=second.verdict, left_out_score=second.score, warnings=(*result.warnings, note)
            )
        yield result


def _are_finite(passages: Sequence[Passage]) -> bool:
    return all(math.isfinite(passage.score) for passage in passages)


def _unjudged(document: PreparedDocument, passages: Sequence[Passage], model: str) -> Detection:
    return Detection(
        id=document.id,
        author=document.author,
        reason=document.reason or (None if passages and _are_finite(passages) else NO_VALID_SCORE),
        text=document.text,
        warnings=document.warnings,
        set_apart=document.set_apart,
        words=len(document.own.spans),
        left_out=document.own.left_out,
        wholly_quoted=document.own.wholly_quoted,
        hidden_characters=document.hidden_characters,
        look_alike_letters=document.look_alike_letters,
        model=model,
    )
