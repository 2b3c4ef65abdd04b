"""Keep a signal's threads busy with the next documents while its caller waits for one."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

_MAX_DOCUMENTS_AHEAD = 64


class Started(Protocol):
    @property
    def jobs(self) -> Sequence[Future[Any]]: ...


SomeStarted = TypeVar("SomeStarted", bound=Started)


def ahead_of_use(source: Iterator[SomeStarted], jobs: int) -> Iterator[SomeStarted]:
    """Keeps this many jobs queued behind the document in hand. If the source fails, what came before is still given."""
    queue: deque[SomeStarted] = deque()
    try:
        for started in source:
            queue.append(started)
            while queue and (
                all(job.done() for job in queue[0].jobs)
                or sum(len(waiting.jobs) for waiting in queue) - len(queue[0].jobs) >= jobs
                or len(queue) > _MAX_DOCUMENTS_AHEAD
            ):
                yield queue.popleft()
    except Exception:
        yield from queue
        raise
    yield from queue
