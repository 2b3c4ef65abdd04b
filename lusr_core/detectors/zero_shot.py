"""Zero-shot detection: how close a text lies to the centre of machine text."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import torch

from ..documents.document import Document
from ..encoder.hardware import Precision
from ..encoder.hub import locate
from ..encoder.style_encoder import StyleEncoder
from ..encoder.weights import digest
from ..errors import CalibrationError, InputError, WeightsError
from ..locations import DETECTOR_WEIGHTS
from ..text.screening import MIN_WORDS
from ..text.windows import count_words, cut_windows
from .calibration import CALIBRATION_FILE, DEFAULT_FALSE_ALARM_RATE, SCORE_DECIMALS, Calibration, document_score
from .intake import Texts, screened_groups
from .results import Detection, Passage, Verdict
from .sphere import HEAD_CONFIG_FILE, SphereHead

# A flagged text is `mixed` when its machine-like passages hold at most this share of its words.
_MIXED_SHARE = 0.6


class ZeroShotDetector:
    def __init__(self, encoder: StyleEncoder, head: SphereHead, calibration: Calibration | None = None) -> None:
        self.encoder = encoder
        self.head = head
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
        """Load a detector, by default the shipped one. `calibration` is a file to use in place of its own."""
        folder = locate(DETECTOR_WEIGHTS if name_or_folder is None else name_or_folder)
        if not (folder / HEAD_CONFIG_FILE).is_file():
            raise WeightsError(
                f"{name_or_folder or folder} has no detector head. To make a detector from a plain encoder, run "
                "`lusr calibrate HUMAN --machine MACHINE --model ENCODER --out FOLDER`."
            )
        if calibration is None and (folder / CALIBRATION_FILE).is_file():
            calibration = folder / CALIBRATION_FILE
        references = None if calibration is None else Calibration.load(calibration)
        encoder = StyleEncoder.from_pretrained(folder, device=device, precision=precision)
        encoder.inference_model()  # built now, so that the first text does not wait for it
        return cls(encoder, SphereHead.load(folder, encoder.dimensions, encoder.weights_hash), references)

    @classmethod
    def from_encoder(cls, encoder: StyleEncoder, human: Texts, machine: Texts) -> Self:
        """An uncalibrated detector on an encoder as it comes: the centre is placed, and nothing is trained."""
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
        return digest([*self.encoder.parameters(), *self.head.state_dict().values()])

    def score(self, text: str | Document, *, false_alarm_rate: float | None = None) -> Detection:
        return next(self.score_many([text], false_alarm_rate=false_alarm_rate))

    def score_many(
        self, texts: Texts, *, false_alarm_rate: float | None = None, on_batch: Callable[[float], None] | None = None
    ) -> Iterator[Detection]:
        """One result a text, in order, each as soon as it is ready."""
        calibration = self.checked_calibration(false_alarm_rate)
        rate = calibration.rate(false_alarm_rate)
        return (_judge(*measured, calibration, rate) for measured in self._measure(texts, on_batch))

    def raw_scores(self, texts: Sequence[str]) -> list[float]:
        """Scores of normalised texts, however short, with no screening and no verdict: for benchmarks."""
        return [document_score(passages) for passages in self._passages(texts)]

    def calibrate(
        self,
        human: Mapping[str, Texts] | Texts,
        machine: Texts = (),
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
    ) -> Calibration:
        """Refit the thresholds on human texts, optionally by population. Machine texts only feed the chart."""

        def passages(texts: Texts) -> list[list[Passage]]:
            return [found for document, found in self._measure(texts) if not document.reason]

        populations = human if isinstance(human, Mapping) else {"human": human}
        scored = {name: passages(texts) for name, texts in populations.items()}
        fitted = Calibration.fit(self.weights_hash, scored, passages(machine), false_alarm_rate)
        self.calibration = fitted.with_machine_scores_of(self.calibration) if self.calibration else fitted
        return self.calibration

    def checked_calibration(self, false_alarm_rate: float | None = None) -> Calibration:
        """The calibration, once it is known to fit these weights and to support the rate."""
        if self.calibration is None:
            raise CalibrationError("These weights have no calibration. Run `lusr calibrate` on human texts first.")
        if self.calibration.weights_hash != self.weights_hash:
            raise CalibrationError(
                f"The calibration was made for other weights ({self.calibration.weights_hash}, not "
                f"{self.weights_hash}), and must be refitted. Run `lusr calibrate` again."
            )
        self.calibration.band(0, false_alarm_rate)
        return self.calibration

    def _measure(
        self, texts: Texts, on_batch: Callable[[float], None] | None = None
    ) -> Iterator[tuple[Document, list[Passage]]]:
        for group in screened_groups(texts, self.encoder, MIN_WORDS):
            scorable = ["" if document.reason else document.text for document in group]
            for document, passages in zip(group, self._passages(scorable, on_batch), strict=True):
                if all(math.isfinite(passage.score) for passage in passages):
                    yield document, passages
                else:
                    yield replace(document, reason="The model gave no valid score for this text."), []

    def _passages(
        self, texts: Sequence[str], on_batch: Callable[[float], None] | None = None
    ) -> Iterator[list[Passage]]:
        cuts = [cut_windows(text) for text in texts]
        pooled = self.encoder.encode_windows([window.text for windows in cuts for window in windows], on_batch)
        with torch.no_grad():
            scores = iter(self.head.closeness(self.head(pooled)).tolist())
        for text, windows in zip(texts, cuts, strict=True):
            yield [
                Passage(w.start, w.end, text[w.start : w.end], w.words, round(score, SCORE_DECIMALS))
                for w, score in zip(windows, islice(scores, len(windows)), strict=True)
            ]


def _judge(document: Document, passages: Sequence[Passage], calibration: Calibration, rate: float) -> Detection:
    words = count_words(document.text)
    result = Detection(id=document.id, author=document.author, reason=document.reason, text=document.text, words=words)
    if document.reason:
        return result
    unusual_passage = calibration.bands[0].unusual
    passages = [replace(passage, machine_like=passage.score > unusual_passage) for passage in passages]
    score = document_score(passages)
    band = calibration.band(words, rate)
    threshold = band.threshold(rate)
    if score > threshold:
        share = sum(passage.words for passage in passages if passage.machine_like) / words
        verdict = Verdict.MIXED if 0 < share <= _MIXED_SHARE else Verdict.LIKELY_MACHINE
    else:
        verdict = Verdict.INCONCLUSIVE if score > band.unusual else Verdict.NO_EVIDENCE
    return replace(
        result,
        score=score,
        verdict=verdict,
        threshold=threshold,
        false_alarm_rate=rate,
        reference_humans=len(band.human),
        reference_humans_as_high=sum(reference >= score for reference in band.human),
        passages=tuple(passages),
    )
