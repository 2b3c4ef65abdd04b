"""Zero-shot detection: how close a text lies to the centre of machine text."""

import copy
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import torch

from ..documents.document import Document, as_documents
from ..encoder.hardware import Precision
from ..encoder.hub import locate
from ..encoder.style_encoder import StyleEncoder
from ..encoder.weights import digest
from ..errors import InputError, WeightsError
from ..locations import DETECTOR_WEIGHTS
from ..text.own_words import Phrase
from ..text.screening import MIN_WORDS
from ..text.windows import cut_windows
from .binding import bound_calibration, load_calibration
from .calibration import CALIBRATION_FILE, DEFAULT_FALSE_ALARM_RATE, Calibration, excerpts_for_short_bands
from .intake import Submission, Texts, encoding_groups, read_submission, screened_groups
from .reference_texts import ReferenceText
from .results import Detection, Passage
from .sphere import HEAD_CONFIG_FILE, SphereHead
from .statistics import SCORE_DECIMALS, document_score
from .verdicts import Judge

OnBatch = Callable[[float], None] | None


@dataclass(frozen=True)
class Refit:
    calibration: Calibration
    suspects: tuple[Detection, ...]
    """Reference texts that the earlier calibration flags. They are kept, and raise the new thresholds."""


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
        references = load_calibration(Calibration, folder, calibration)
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
        return [document_score(passages) for passages in self._passages(texts)]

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
        submissions = (read_submission(document, prompt, repeated) for document in as_documents(texts))
        for group in encoding_groups(submissions, self.encoder):
            whole = ["" if each.document.reason else each.own.text for each in group]
            cuts = [excerpts_for_short_bands(text) if with_excerpts else [] for text in whole]
            # Apart from their excerpts, the texts are batched just as they are when they are judged.
            excerpts = self._passages([excerpt for own in cuts for excerpt in own])
            for submission, passages, own in zip(group, self._passages(whole, on_batch), cuts, strict=True):
                text = ReferenceText(
                    _placed(passages, submission), list(islice(excerpts, len(own))), submission.document.author
                )
                result = _unjudged(submission)
                if not all(math.isfinite(each.score) for part in (passages, *text.excerpts) for each in part):
                    result = replace(result, reason="The model gave no valid score for this text.")
                yield result, text

    def _passages(self, texts: Sequence[str], on_batch: OnBatch = None) -> Iterator[list[Passage]]:
        cuts = [cut_windows(text) for text in texts]
        read = [window.text for windows in cuts for window in windows]
        scores = iter(self._window_scores(read, on_batch) if read else [])
        for text, windows in zip(texts, cuts, strict=True):
            yield [
                Passage(w.start, w.end, text[w.start : w.end], w.words, round(score, SCORE_DECIMALS))
                for w, score in zip(windows, islice(scores, len(windows)), strict=True)
            ]

    def _window_scores(self, windows: Sequence[str], on_batch: OnBatch = None) -> list[float]:
        pooled = self.encoder.encode_windows(windows, on_batch)
        with torch.no_grad():
            return self.head.closeness(self.head(pooled)).tolist()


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
