"""Score texts on every core in int8, and read again in fp32 any text whose verdict the rounding could change."""

import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..encoder.host import thread_count
from ..errors import WeightsError
from ..prepared import PreparedDocument
from ..signals.compiled import CompiledDetector
from ..signals.interface import OnBatch, Passage, scored_passages
from ..signals.reading_ahead import ahead_of_use
from ..signals.sphere_weights import DeferredWeights
from .calibration import Calibration
from .results import Detection, Verdict
from .statistics import LONGEST_RUN
from .verdicts import Judge

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder
    from ..signals.sphere import SphereSignal
    from ..signals.sphere_head import SphereHead

# At these only the flag is guarded: which of the two flags it is would take most of the second looks.
GUARDED_RATES = (0.05, 0.02, 0.005)

# In errors of the sample's windows, for a text of one window. A text's errors partly cancel, as the fourth root.
# It is wide because windows in the middle of the scale move further: up to 12 such errors, among 426 for validation.
_MARGIN = 12


@dataclass(frozen=True)
class _Started:
    document: PreparedDocument
    jobs: list[Future[float]]


class FastPath:
    """The DeepSVDD signal on ONNX Runtime.

    Args:
        model: The compiled weights.
        own_calibration: The weights' own. It tells the close calls whichever one then judges, so a text has one score.
        originals: The same weights for torch, which `encoder` and `head` load. Once edited, they do the scoring.
    """

    def __init__(
        self, model: CompiledDetector, own_calibration: Calibration, originals: DeferredWeights | None = None
    ) -> None:
        self.model, self._originals = model, originals
        self._judge = Judge(own_calibration)
        self._other_judges = [Judge(own_calibration, rate) for rate in filter(own_calibration.supports, GUARDED_RATES)]

    @property
    def is_current(self) -> bool:
        """Whether the compiled weights still stand for the originals."""
        return not (self._originals and self._originals.changed)

    @property
    def fingerprint(self) -> str:
        return self.model.weights_hash if self.is_current else self._in_torch().fingerprint

    @property
    def back_end(self) -> str:
        return f"ONNX Runtime, cpu, {self.model.precision}" if self.is_current else self._in_torch().back_end

    @property
    def encoder(self) -> "StyleEncoder":
        return self._in_torch().encoder

    @property
    def head(self) -> "SphereHead":
        return self._in_torch().head

    def save_pretrained(self, folder: Path) -> None:
        self._in_torch().save_pretrained(folder)

    def score(self, documents: Iterable[PreparedDocument], on_batch: OnBatch = None) -> Iterator[list[Passage]]:
        """The next documents are prepared while it runs.

        Each call has its own threads, so that one caller's long document never queues before another's essay.
        """
        if not self.is_current:
            yield from self._in_torch().score(documents, on_batch)
            return
        threads = thread_count()
        pool = ThreadPoolExecutor(threads)
        try:
            started = (_Started(document, self._submit(pool, document, self.model.precision)) for document in documents)
            for in_hand in ahead_of_use(started, 2 * threads):
                yield self._finish(pool, in_hand, on_batch)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def is_close_call(self, passages: Sequence[Passage]) -> bool:
        if self.model.int8_error is None or not passages:
            return False
        if not all(math.isfinite(each.score) for each in passages):
            return True
        margin = _MARGIN * self.model.int8_error / min(len(passages), LONGEST_RUN) ** 0.25
        moved = [[replace(each, score=each.score + shift) for each in passages] for shift in (-margin, 0, margin)]

        def verdicts(judge: Judge) -> set[Verdict]:
            return {judge.judge(Detection(id=""), each).verdict for each in moved}

        return len(verdicts(self._judge)) > 1 or any(
            len({verdict.is_flag for verdict in verdicts(judge)}) > 1 for judge in self._other_judges
        )

    def _submit(self, pool: Executor, document: PreparedDocument, precision: str) -> list[Future[float]]:
        return [pool.submit(self.model.score, window.text, precision) for window in document.own_windows]

    def _finish(self, pool: Executor, started: _Started, on_batch: OnBatch) -> list[Passage]:
        document = started.document

        def wait(scores: Sequence[Future[float]], is_second_look: bool) -> list[Passage]:
            for done, future in enumerate(scores, start=1):
                future.result()
                if on_batch:
                    on_batch(1 if is_second_look else done / len(scores))
            return scored_passages(document.text, document.own_windows, map(Future.result, scores))

        passages = wait(started.jobs, False)
        return wait(self._submit(pool, document, "fp32"), True) if self.is_close_call(passages) else passages

    def _in_torch(self) -> "SphereSignal":
        if self._originals is None:
            raise WeightsError("This compiled signal was made without its original weights.")
        return self._originals.signal()
