"""Adapt a detector to a user's labelled texts, calibrate it, and measure it on texts that were held out."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pydantic import BaseModel

from lusr_core.calibration.conformal import texts_needed
from lusr_core.detect.calibration import DEFAULT_FALSE_ALARM_RATE
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.errors import InputError
from lusr_core.prepared import PreparedDocument
from lusr_core.signals.fusion import FAST_FOLDER, FusedSignal, NgramSignal
from lusr_core.storage import StoredModel

from ..data.own_labels import Labelled, split_by_group
from .adapting import adapt_experts

FEWEST_HUMAN, FEWEST_MACHINE = 60, 20

# For training, for calibrating, and for measuring.
_SHARES = (0.4, 0.35, 0.25)
_RATES = (DEFAULT_FALSE_ALARM_RATE, 0.02, 0.05, 0.1)

Watch = Callable[[list[PreparedDocument], str], Iterable[PreparedDocument]]


class Flags(BaseModel):
    """Among the held-out texts."""

    human: int
    machine: int


class Finetuned(StoredModel):
    FORMAT = "lusr-finetuning-record"

    started_from: str
    false_alarm_rate: float
    vote: float
    training: int
    calibration: int
    held_out: Flags
    """How many texts of each label."""
    before: Flags
    recalibrated: Flags
    """The first weights, with thresholds from the same texts as the new weights'."""
    after: Flags


def finetune(
    detector: ZeroShotDetector,
    texts: Sequence[Labelled],
    out: Path,
    false_alarm_rate: float | None = None,
    watch: Watch = lambda documents, _: documents,
) -> Finetuned:
    """`out` is the empty folder that `OutputFolder.writing` gives.

    Without a `false_alarm_rate`, it is 1%, or else the lowest that the human texts can support.
    """
    signal = detector.signal
    if not isinstance(signal, FusedSignal | NgramSignal):
        raise InputError("Only a detector with n-gram experts can be adapted. For DeepSVDD, use `lusr train`.")
    training, humans, held_out = _parts(texts)
    rate = _rate(len(humans), false_alarm_rate)
    experts, vote = adapt_experts(signal.experts, training)

    def flags(judge: ZeroShotDetector, stage: str) -> Flags:
        results = judge.score_many(watch([text.document for text in held_out], stage), false_alarm_rate=rate)
        flagged = [text.is_machine for text, result in zip(held_out, results, strict=True) if result.verdict.is_flag]
        return _counted(flagged)

    before = flags(detector, "Measuring before")
    recalibrated = detector.with_calibration(detector.refit(watch(humans, "Calibrating"), (), rate).calibration)
    adapted = ZeroShotDetector(signal=NgramSignal(experts))
    adapted.calibrate(humans, false_alarm_rate=rate)
    if isinstance(signal, FusedSignal):
        # The first detector's cards and records describe other weights.
        signal.save_pretrained(out)
        shutil.rmtree(out / FAST_FOLDER)
        adapted.save_pretrained(out / FAST_FOLDER)
        adapted = ZeroShotDetector(signal=FusedSignal(out, signal.tagger))
        adapted.calibrate(watch(humans, "Calibrating the new weights"), false_alarm_rate=rate)
    adapted.save_pretrained(out)
    return Finetuned(
        started_from=detector.weights_hash,
        false_alarm_rate=rate,
        vote=vote,
        training=len(training),
        calibration=len(humans),
        held_out=_counted([text.is_machine for text in held_out]),
        before=before,
        recalibrated=flags(recalibrated, "Measuring the thresholds"),
        after=flags(adapted, "Measuring after"),
    )


def _counted(is_machine: list[bool]) -> Flags:
    return Flags(human=is_machine.count(False), machine=is_machine.count(True))


def _parts(texts: Sequence[Labelled]) -> tuple[list[Labelled], list[PreparedDocument], list[Labelled]]:
    machines = sum(text.is_machine for text in texts)
    if len(texts) - machines < FEWEST_HUMAN or machines < FEWEST_MACHINE:
        raise InputError(
            f"Adapting needs at least {FEWEST_HUMAN} human and {FEWEST_MACHINE} machine texts that can be scored. "
            f"There are {len(texts) - machines} and {machines}. With human texts alone, use `lusr calibrate`."
        )
    training, calibration, held_out = split_by_group(texts, _SHARES)
    if len({text.is_machine for text in held_out}) < 2:
        raise InputError("Too few writers or groups have each label for texts of both to be held out.")
    # Thresholds need no machine texts, so those train too, unless a calibration text shares their group.
    taken = {text.group for text in calibration if not text.is_machine}
    training += [text for text in calibration if text.group not in taken]
    return training, [text.document for text in calibration if not text.is_machine], held_out


def _rate(humans: int, asked: float | None) -> float:
    rate = asked if asked is not None else next((rate for rate in _RATES if humans >= texts_needed(rate)), _RATES[-1])
    if humans < texts_needed(rate):
        raise InputError(
            f"A false-alarm rate of {100 * rate:g}% needs about {round(texts_needed(rate) / _SHARES[1])} human texts, "
            f"since {texts_needed(rate)} must set the thresholds. Only {humans} could be set aside for that."
        )
    return rate
