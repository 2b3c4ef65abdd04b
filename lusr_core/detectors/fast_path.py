"""Score texts on every core in int8, and read again in fp32 any text whose verdict the rounding could change."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from ..encoder.host import thread_count
from ..text.windows import Window, cut_windows
from .calibration import Calibration
from .compiled import CompiledDetector
from .results import Detection, Passage, Verdict
from .statistics import LONGEST_RUN, scored_passages
from .verdicts import Judge

Item = TypeVar("Item")
OnBatch = Callable[[float], None] | None

# At these only the flag is guarded: which of the two flags it is would take most of the second looks.
GUARDED_RATES = (0.05, 0.02, 0.005)

# In errors of the sample's windows, for a text of one window. A text's errors partly cancel, as the fourth root.
# It is wide because windows in the middle of the scale move three times as far as the sample's.
_MARGIN = 6
_MAX_ITEMS_AHEAD = 64


@dataclass(frozen=True)
class _Started(Generic[Item]):
    item: Item
    texts: Sequence[str]
    windows: list[list[Window]]
    scores: list[list[Future[float]]]

    @property
    def size(self) -> int:
        return sum(map(len, self.windows))


class FastPath:
    """Close calls are told by the weights' own calibration, whichever one then judges: a text has one score."""

    def __init__(self, model: CompiledDetector, own_calibration: Calibration) -> None:
        self.model = model
        self._judge = Judge(own_calibration)
        self._other_judges = [Judge(own_calibration, rate) for rate in filter(own_calibration.supports, GUARDED_RATES)]

    def read(
        self, items: Iterable[tuple[Item, Sequence[str]]], on_batch: OnBatch = None, ahead: bool = True
    ) -> Iterator[tuple[Item, list[list[Passage]]]]:
        """Each item with the passages of its texts, in order. With `ahead`, the next are prepared while it runs.

        Each call has its own threads, so that one caller's long document never queues before another's essay.
        """
        threads = thread_count()
        pool = ThreadPoolExecutor(threads)
        try:
            started = (self._start(pool, item, texts) for item, texts in items)
            for each in _ahead_of_use(started, 2 * threads) if ahead else started:
                yield each.item, self._finish(pool, each, on_batch)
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

    def _start(self, pool: Executor, item: Item, texts: Sequence[str]) -> _Started[Item]:
        windows = [cut_windows(text) for text in texts]
        return _Started(item, texts, windows, [self._submit(pool, each, self.model.precision) for each in windows])

    def _submit(self, pool: Executor, windows: Sequence[Window], precision: str) -> list[Future[float]]:
        return [pool.submit(self.model.score, window.text, precision) for window in windows]

    def _finish(self, pool: Executor, started: _Started[Item], on_batch: OnBatch) -> list[list[Passage]]:
        done, size = 0, started.size

        def wait(scores: Sequence[Future[float]], step: int) -> Iterator[float]:
            nonlocal done
            for future in scores:
                score = future.result()
                done += step
                if on_batch:
                    on_batch(done / size)
                yield score

        found = []
        for text, windows, scores in zip(started.texts, started.windows, started.scores, strict=True):
            passages = scored_passages(text, windows, wait(scores, step=1))
            if self.is_close_call(passages):
                passages = scored_passages(text, windows, wait(self._submit(pool, windows, "fp32"), step=0))
            found.append(passages)
        return found


def _ahead_of_use(source: Iterator[_Started[Item]], windows: int) -> Iterator[_Started[Item]]:
    """Keeps this many windows queued behind the one in hand. If the source fails, what came before is still given."""
    queue: deque[_Started[Item]] = deque()
    try:
        for started in source:
            queue.append(started)
            while queue and (
                all(score.done() for scores in queue[0].scores for score in scores)
                or sum(each.size for each in queue) - queue[0].size >= windows
                or len(queue) > _MAX_ITEMS_AHEAD
            ):
                yield queue.popleft()
    except Exception:
        yield from queue
        raise
    yield from queue
